clobber_sources(sources .)
add_library(corpus STATIC ${sources})
target_link_libraries(corpus PUBLIC fmt::fmt Boost::headers)
