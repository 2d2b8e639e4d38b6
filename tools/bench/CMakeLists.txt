add_executable(generator-strength generator_strength.cpp)
target_link_libraries(generator-strength PRIVATE generator oracle)
add_dependencies(generator-strength clobber-analyser)
