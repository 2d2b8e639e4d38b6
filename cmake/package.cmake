# The Debian package, which `cpack` makes in the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME clobber)
set(CPACK_PACKAGE_CONTACT "The Clobber project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler fuzzer and crash triager for OpenCL C")
set(CPACK_PACKAGE_DESCRIPTION
    "Clobber generates kernels free of races and undefined behaviour, runs them on
every OpenCL device in sandboxed processes, compares the outputs with its own
reference evaluator, reduces what fails and tracks the bugs in SQLite.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd, mesa-opencl-icd, oclgrind")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, intel-opencl-icd, slurm-client")
include(CPack)
