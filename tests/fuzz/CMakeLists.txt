if(NOT CLOBBER_FUZZERS)
  return()
endif()

# The parsers are compiled again, with coverage, and nothing else is.
clobber_sources(sources ../../corpus)
file(GLOB signature_sources CONFIGURE_DEPENDS ../../oracle/signature*.cpp)
set(sanitizers address,undefined)
add_library(fuzzed_parsers STATIC ${sources} ${signature_sources})
target_compile_options(fuzzed_parsers PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers}
                                             -fno-sanitize-recover=all)
target_compile_definitions(fuzzed_parsers PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION _GLIBCXX_ASSERTIONS
                           PRIVATE CLOBBER_HELPERS_FROM_BIN=".")
target_link_libraries(fuzzed_parsers PUBLIC fmt::fmt Boost::headers)

add_custom_target(fuzzers)
foreach(parser case log message sim)
  add_executable(fuzz_${parser} ${parser}_fuzzer.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed_parsers)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer,${sanitizers})
  add_dependencies(fuzzers fuzz_${parser})
endforeach()
