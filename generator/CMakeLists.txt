clobber_sources(sources . core features litmus damage)
add_library(generator STATIC ${sources})
target_link_libraries(generator PUBLIC corpus)
