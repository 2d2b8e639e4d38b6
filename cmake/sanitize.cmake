# Builds the project under AddressSanitizer and UndefinedBehaviorSanitizer. Include it after every target.

# Drivers load into the worker and the fake driver loads a real one; ASan's runtime would change what they do.
set(uninstrumented clobber-worker fake_driver)

function(clobber_sanitize folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets ${uninstrumented})
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "EXECUTABLE|STATIC_LIBRARY")
      continue()
    endif()
    # Optimising instrumented code is what takes the time, and only the evaluator needs it.
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize=vptr
                           -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -Wno-error
                           $<IF:$<STREQUAL:${target},oracle_machine>,-O1,-O0>)
    if(type STREQUAL "EXECUTABLE")
      target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/sanitizer_options.cpp)
      target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    clobber_sanitize(${child})
  endforeach()
endfunction()

clobber_sanitize(${PROJECT_SOURCE_DIR})
