find_package(OpenCL REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
find_library(SECCOMP_ARCHIVE libseccomp.a REQUIRED)

# Any shared library in the worker may clash with a driver's own copy, so it has only libc and the ICD loader.
clobber_sources(worker_sources worker)
add_executable(clobber-worker ${worker_sources} declarations.cpp ${PROJECT_SOURCE_DIR}/corpus/image.cpp)
target_link_libraries(clobber-worker PRIVATE Boost::headers OpenCL::OpenCL ${SECCOMP_ARCHIVE})
target_link_options(clobber-worker PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)
foreach(interposed open pthread_create pthread_barrier_wait)
  target_link_options(clobber-worker PRIVATE -Wl,--export-dynamic-symbol=${interposed})
endforeach()

clobber_sources(sources .)
add_library(runner STATIC ${sources})
target_link_libraries(runner PUBLIC corpus Threads::Threads
                      PRIVATE tomlplusplus::tomlplusplus ${DW_LIBRARY} ${ELF_LIBRARY})
