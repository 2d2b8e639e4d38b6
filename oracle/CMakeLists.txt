# What callers link. It has no Clang in it.
clobber_sources(sources .)
add_library(oracle STATIC ${sources})
target_link_libraries(oracle PUBLIC runner corpus)

clobber_sources(sources machine)
add_library(oracle_machine STATIC ${sources})
target_link_libraries(oracle_machine PUBLIC corpus)
# The machine models each rounding, so the host compiler must not fuse any. Vector loads of what was just
# stored in pieces would stall the interpreter.
target_compile_options(oracle_machine PRIVATE $<$<CONFIG:Release>:-O2> -ffp-contract=off -fno-tree-vectorize)

include(${PROJECT_SOURCE_DIR}/cmake/find_clang.cmake)

clobber_sources(sources frontend lower process)
add_executable(clobber-analyser ${sources})
target_include_directories(clobber-analyser SYSTEM PRIVATE ${clang_include})
target_compile_definitions(clobber-analyser PRIVATE CLOBBER_CLANG_HEADERS="${clang_headers}")
set_source_files_properties(frontend/builtin_headers.cpp PROPERTIES
                            OBJECT_DEPENDS "${clang_headers}/opencl-c-base.h;${clang_headers}/opencl-c.h")
# GCC sees null `this` pointers in Clang's inline functions that cannot occur.
target_compile_options(clobber-analyser PRIVATE -Wno-nonnull)
target_link_libraries(clobber-analyser PRIVATE oracle_machine oracle ${clang_libraries} Threads::Threads)
target_link_options(clobber-analyser PRIVATE -no-pie -Wl,--gc-sections)
