cmake_minimum_required(VERSION 3.25)
project(Clobber VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Most code waits on drivers, so it is built for a short compile; the evaluator asks for more.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

option(CLOBBER_WERROR "Treat compiler warnings as errors" ON)
option(CLOBBER_TESTS "Build the tests" ON)
option(CLOBBER_SANITIZE "Build under AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLOBBER_FUZZERS "Build the libFuzzer harnesses of tests/fuzz, which need Clang" OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${CLOBBER_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Sets `out` to the C++ sources of the given folders, so that a new file needs no entry here.
function(clobber_sources out)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

foreach(part corpus generator runner oracle reducer db tools)
  add_subdirectory(${part})
endforeach()

include(cmake/install.cmake)
include(cmake/package.cmake)

if(CLOBBER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CLOBBER_SANITIZE)
  include(cmake/sanitize.cmake)
endif()
