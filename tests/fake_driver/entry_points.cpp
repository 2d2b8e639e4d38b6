// Loads Oclgrind and replaces some entries of its dispatch table. faults.hpp says how to use the result.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "tests/fake_driver/faults.hpp"

namespace fake {
namespace {

/// Oclgrind's own entry points.
cl_icd_dispatch& real() {
  static cl_icd_dispatch table;
  return table;
}

bool& kernel_in_flight() {
  static bool only = false;
  return only;
}

cl_int answer(const char* text, size_t room, void* value, size_t* size) {
  const size_t needed = std::strlen(text) + 1;
  if (size != nullptr) *size = needed;
  if (value != nullptr && room < needed) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, text, needed);
  return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* value, size_t* size) {
  if (name == CL_PLATFORM_NAME) return answer("Fake", room, value, size);
  return real().clGetPlatformInfo(platform, name, room, value, size);
}

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  const char* version = std::getenv("FAKE_DRIVER_VERSION");
  if (name == CL_DRIVER_VERSION) return answer(version == nullptr ? "1.0" : version, room, value, size);
  const char* gpu = std::getenv("FAKE_DRIVER_GPU");
  if (gpu != nullptr && name == CL_DEVICE_NAME) return answer(gpu, room, value, size);
  const cl_int status = real().clGetDeviceInfo(device, name, room, value, size);
  if (gpu != nullptr && name == CL_DEVICE_TYPE && status == CL_SUCCESS && value != nullptr)
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  return status;
}

cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* data,
                          cl_int* status) {
  *status = misbehave("context");
  return *status != CL_SUCCESS ? nullptr
                               : real().clCreateContext(properties, count, devices, notify, data, status);
}

cl_program create_program(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                          cl_int* status) {
  begin_program(sizes == nullptr ? std::string(texts[0]) : std::string(texts[0], sizes[0]));
  return real().clCreateProgramWithSource(context, count, texts, sizes, status);
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
  add_options(options == nullptr ? "" : options);
  const cl_int status = misbehave("build");
  return status != CL_SUCCESS ? status
                              : real().clBuildProgram(program, count, devices, options, notify, data);
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  *status = misbehave("kernel");
  return *status != CL_SUCCESS ? nullptr : real().clCreateKernel(program, name, status);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* awaited,
              cl_event* event) {
  const cl_int status = misbehave("launch");
  if (status != CL_SUCCESS) return status;
  kernel_in_flight() = true;
  return real().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, awaited,
                                       event);
}

/// Only the first after a launch misbehaves afresh, as a kernel is what goes wrong there.
cl_int finish(cl_command_queue queue) {
  const cl_int status = misbehave(std::exchange(kernel_in_flight(), false) ? "finish" : "idle");
  return status != CL_SUCCESS ? status : real().clFinish(queue);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                   void* destination, cl_uint waits, const cl_event* awaited, cl_event* event) {
  if (const cl_int status = misbehave("read"); status != CL_SUCCESS) return status;
  const cl_int status =
      real().clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, destination, waits, awaited, event);
  auto* bytes = static_cast<unsigned char*>(destination);
  if (is_requested("wrong", "read")) bytes[size / 2] ^= 1;
  if (is_requested("scribble", "read")) bytes[size - 1] ^= 1;
  return status;
}

cl_int release_program(cl_program program) {
  misbehave("release");
  return real().clReleaseProgram(program);
}

cl_platform_id wrap_oclgrind() {
  void* library = ::dlopen(OCLGRIND_DRIVER, RTLD_NOW);
  const auto list =
      reinterpret_cast<decltype(&clIcdGetPlatformIDsKHR)>(::dlsym(library, "clIcdGetPlatformIDsKHR"));
  cl_platform_id platform = nullptr;
  if (library == nullptr || list == nullptr || list(1, &platform, nullptr) != CL_SUCCESS) return nullptr;
  // Every object of an installable driver starts with a pointer to the driver's one table.
  cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
  const auto replace = [&](auto entry, auto wrapper) {
    real().*entry = table.*entry;
    table.*entry = wrapper;
  };
  replace(&cl_icd_dispatch::clGetPlatformInfo, platform_info);
  replace(&cl_icd_dispatch::clGetDeviceInfo, device_info);
  replace(&cl_icd_dispatch::clCreateContext, create_context);
  replace(&cl_icd_dispatch::clCreateProgramWithSource, create_program);
  replace(&cl_icd_dispatch::clBuildProgram, build_program);
  replace(&cl_icd_dispatch::clCreateKernel, create_kernel);
  replace(&cl_icd_dispatch::clEnqueueNDRangeKernel, launch);
  replace(&cl_icd_dispatch::clFinish, finish);
  replace(&cl_icd_dispatch::clEnqueueReadBuffer, read_buffer);
  replace(&cl_icd_dispatch::clReleaseProgram, release_program);
  return platform;
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  static const auto platform = misbehave("load") == CL_SUCCESS ? wrap_oclgrind() : nullptr;
  if (platform == nullptr) return CL_PLATFORM_NOT_FOUND_KHR;
  if (count != nullptr) *count = 1;
  if (platforms != nullptr && room != 0) platforms[0] = platform;
  return CL_SUCCESS;
}

}  // namespace
}  // namespace fake

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return reinterpret_cast<void*>(fake::list_platforms);
  return std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void*>(fake::platform_info) : nullptr;
}
