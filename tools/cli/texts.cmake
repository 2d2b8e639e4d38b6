# Builds the man page's frame and the completion scripts into the commands that print them, as string literals.
set(texts_folder ${CMAKE_CURRENT_BINARY_DIR}/texts)
foreach(file clobber.1.in completion/clobber.bash completion/clobber.zsh completion/clobber.fish)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${file})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} text)
  string(REPLACE "@PROJECT_VERSION@" ${PROJECT_VERSION} text "${text}")
  cmake_path(GET file FILENAME name)
  file(CONFIGURE OUTPUT ${texts_folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endforeach()
set_source_files_properties(commands/completion.cpp commands/manual.cpp PROPERTIES INCLUDE_DIRECTORIES ${texts_folder})

add_custom_command(TARGET clobber POST_BUILD COMMAND clobber manual > ${PROJECT_BINARY_DIR}/clobber.1
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/clobber.1 VERBATIM)
