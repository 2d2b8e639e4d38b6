clobber_sources(sources .)
add_library(runner STATIC ${sources})
target_link_libraries(runner PUBLIC corpus Threads::Threads)
