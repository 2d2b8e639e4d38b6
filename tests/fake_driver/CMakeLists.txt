find_package(OpenCL REQUIRED)
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind REQUIRED)

clobber_sources(sources .)
add_library(fake_driver MODULE ${sources})
target_include_directories(fake_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(fake_driver PRIVATE OCLGRIND_DRIVER="${OCLGRIND_DRIVER}")
target_compile_options(fake_driver PRIVATE -UNDEBUG)
file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fake.icd CONTENT "$<TARGET_FILE:fake_driver>\n")
