find_package(SQLiteCpp REQUIRED)

clobber_sources(sources .)
add_library(db STATIC ${sources})
target_link_libraries(db PUBLIC corpus PRIVATE SQLiteCpp)
