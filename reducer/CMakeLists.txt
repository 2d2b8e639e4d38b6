clobber_sources(sources . passes)
add_library(reducer STATIC ${sources})
target_link_libraries(reducer PUBLIC oracle Threads::Threads)
