find_package(CLI11 REQUIRED)

clobber_sources(sources cli core campaign cluster triage regress report)
add_library(tools STATIC ${sources})
target_link_libraries(tools PUBLIC reducer oracle generator db runner corpus Threads::Threads
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(tools PRIVATE CLOBBER_VERSION="${PROJECT_VERSION}")

# The built-in switches, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS triage/switches.toml)
file(READ triage/switches.toml switches)
file(CONFIGURE OUTPUT switches.toml.inc CONTENT "R\"toml(@switches@)toml\"\n" @ONLY)
target_include_directories(tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
find_package(tomlplusplus REQUIRED)
target_link_libraries(tools PRIVATE tomlplusplus::tomlplusplus)

include(report/templates.cmake)

clobber_sources(commands commands)
add_executable(clobber main.cpp ${commands})
target_link_libraries(clobber PRIVATE tools)
add_dependencies(clobber clobber-worker clobber-analyser)
include(cli/texts.cmake)

add_subdirectory(bench)
