# CPack runs this on the staged files, for what Debian wants otherwise than `cmake --install` has it.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
# Debian's zsh reads site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/clobber.1 COMMAND_ERROR_IS_FATAL ANY)
