find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
add_compile_options(-O0)

clobber_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC corpus GTest::gmock GTest::gtest_main ${RAPIDCHECK_LIBRARY}
                      PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE CLOBBER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Builds the calling folder's sources as the test program `<part>_tests`.
# LINK names libraries; RUNS names the programs that the tests start. CTest runs it in SHARDS parts at once.
function(clobber_test part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARDS" "LINK;RUNS")
  clobber_sources(sources .)
  add_executable(${part}_tests ${sources})
  target_link_libraries(${part}_tests PRIVATE ${arg_LINK} test_support)
  if(arg_RUNS)
    add_dependencies(${part}_tests ${arg_RUNS})
  endif()
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  math(EXPR last "${arg_SHARDS} - 1")
  foreach(shard RANGE ${last})
    add_test(NAME ${part}.${shard} COMMAND ${part}_tests)
    set_tests_properties(${part}.${shard} PROPERTIES TIMEOUT 1200 ENVIRONMENT
                         "RC_PARAMS=seed=1;GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
