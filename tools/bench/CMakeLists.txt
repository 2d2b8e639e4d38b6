add_executable(generator-strength generator_strength.cpp)
target_link_libraries(generator-strength PRIVATE generator oracle)
add_dependencies(generator-strength clobber-analyser)

add_executable(cpu-time cpu_time.cpp)
target_link_libraries(cpu-time PRIVATE corpus)
