# The installed tree. It may be moved as a whole, for `clobber` finds its helpers relative to itself.
set(CMAKE_INSTALL_DOCDIR share/doc/clobber CACHE PATH "The manual's folder")
include(GNUInstallDirs)

file(RELATIVE_PATH helpers_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/clobber)
set_property(SOURCE corpus/files.cpp TARGET_DIRECTORY corpus APPEND
             PROPERTY COMPILE_DEFINITIONS CLOBBER_HELPERS_FROM_BIN="${helpers_from_bin}")

install(TARGETS clobber)
install(TARGETS clobber-worker clobber-analyser DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/clobber)
install(PROGRAMS tools/install-drivers TYPE BIN RENAME clobber-install-drivers)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY corpus/cases DESTINATION ${CMAKE_INSTALL_DATADIR}/clobber)
install(FILES ${PROJECT_BINARY_DIR}/clobber.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(script tools/cli/completion/clobber)
install(FILES ${script}.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME clobber)
install(FILES ${script}.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _clobber)
install(FILES ${script}.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
