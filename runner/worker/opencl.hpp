#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <vector>

#include "runner/protocol.hpp"

namespace clobber::worker {

/// Ends a request early, with the answer to send.
struct Failure {
  protocol::Done done;
};

/// What it means that `call` returned this error.
protocol::Done describe_status(cl_int status, const char* call);
/// Throws Failure unless `status`, which `call` returned, is CL_SUCCESS.
void check(cl_int status, const char* call);
[[noreturn]] void out_of_resources(std::string detail);

template <auto release>
struct Release {
  template <class Object>
  void operator()(Object* object) const {
    release(object);
  }
};
template <class Pointer, auto release>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Release<release>>;

using Context = Handle<cl_context, clReleaseContext>;
using Queue = Handle<cl_command_queue, clReleaseCommandQueue>;
using Program = Handle<cl_program, clReleaseProgram>;
using Kernel = Handle<cl_kernel, clReleaseKernel>;
using Memory = Handle<cl_mem, clReleaseMemObject>;
using SamplerHandle = Handle<cl_sampler, clReleaseSampler>;
using EventHandle = Handle<cl_event, clReleaseEvent>;

/// Calls a clCreate function, whose last parameter receives the status.
template <class Owner, class Function, class... Arguments>
Owner create(const char* call, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* object = function(arguments..., &status);
  check(status, call);
  return Owner(object);
}

// Each of these calls a clGet...Info function with the given first arguments. A failed query gives 0 or
// nothing.

template <class Value, class Function, class... Arguments>
Value query(Function function, Arguments... arguments) {
  Value value{};
  return function(arguments..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Element, class Function, class... Arguments>
std::vector<Element> query_list(Function function, Arguments... arguments) {
  size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<Element> list((size + sizeof(Element) - 1) / sizeof(Element));
  if (size != 0 && function(arguments..., size, list.data(), nullptr) != CL_SUCCESS) return {};
  return list;
}

template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  auto characters = query_list<char>(function, arguments...);
  characters.push_back('\0');
  return characters.data();
}

}  // namespace clobber::worker
