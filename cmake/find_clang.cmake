# Finds Clang's static libraries. Sets clang_include, clang_headers (its own, for OpenCL) and clang_libraries.
set(CLOBBER_LLVM_ROOT "" CACHE PATH "The prefix of Clang and LLVM, 19 or later (default: 19, or else the newest)")

if(CLOBBER_LLVM_ROOT)
  set(roots ${CLOBBER_LLVM_ROOT})
else()
  file(GLOB roots /usr/lib/llvm-[2-9][0-9])
  list(SORT roots ORDER DESCENDING)
  list(PREPEND roots /usr/lib/llvm-19)
endif()

foreach(root ${roots})
  file(GLOB base_header ${root}/lib/clang/19/include/opencl-c-base.h
                        ${root}/lib/clang/[2-9][0-9]/include/opencl-c-base.h)
  if(base_header AND EXISTS ${root}/lib/libclangSema.a AND EXISTS ${root}/lib/libLLVMSupport.a)
    set(llvm_root ${root})
    break()
  endif()
endforeach()
if(NOT llvm_root)
  list(JOIN roots " or " roots)
  message(FATAL_ERROR "The headers and static libraries of Clang 19 or later are not in ${roots}; "
                      "run `tools/install-packages run`, or name their prefix with -DCLOBBER_LLVM_ROOT=DIR")
endif()
message(STATUS "Clang: ${llvm_root}")

set(clang_include ${llvm_root}/include)
list(GET base_header -1 base_header)
cmake_path(GET base_header PARENT_PATH clang_headers)

# The front end's archives, not libclang-cpp: loading that and all of libLLVM takes longer than most checks.
file(GLOB clang_archives ${llvm_root}/lib/libclang[A-Z]*.a)
list(FILTER clang_archives EXCLUDE REGEX "Tidy|Daemon")
file(GLOB llvm_archives ${llvm_root}/lib/libLLVM*.a)
set(clang_libraries "$<LINK_GROUP:RESCAN,${clang_archives};${llvm_archives}>" z zstd)
