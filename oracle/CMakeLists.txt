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

set(CLOBBER_LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "Where Clang's and LLVM's headers and libraries are")
file(GLOB clang_headers LIST_DIRECTORIES true ${CLOBBER_LLVM_ROOT}/lib/clang/[0-9][0-9]/include)
if(NOT EXISTS ${CLOBBER_LLVM_ROOT}/include/clang/AST/AST.h OR NOT clang_headers)
  message(FATAL_ERROR "Clang's headers are not in ${CLOBBER_LLVM_ROOT}; run tools/install-packages")
endif()

# The front end's archives, not libclang-cpp: loading that and all of libLLVM takes longer than most checks.
file(GLOB clang_archives ${CLOBBER_LLVM_ROOT}/lib/libclang[A-Z]*.a)
list(FILTER clang_archives EXCLUDE REGEX "Tidy|Daemon")
file(GLOB llvm_archives ${CLOBBER_LLVM_ROOT}/lib/libLLVM*.a)

clobber_sources(sources frontend lower process)
add_executable(clobber-analyser ${sources})
target_include_directories(clobber-analyser SYSTEM PRIVATE ${CLOBBER_LLVM_ROOT}/include)
target_compile_definitions(clobber-analyser PRIVATE CLOBBER_CLANG_HEADERS="${clang_headers}")
# GCC sees null `this` pointers in Clang's inline functions that cannot occur.
target_compile_options(clobber-analyser PRIVATE -Wno-nonnull)
target_link_libraries(clobber-analyser PRIVATE oracle_machine oracle
                      "$<LINK_GROUP:RESCAN,${clang_archives};${llvm_archives}>" z zstd Threads::Threads)
target_link_options(clobber-analyser PRIVATE -no-pie -Wl,--gc-sections)
