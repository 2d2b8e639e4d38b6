#include "runner/worker/opencl.hpp"

#include <algorithm>

#include "runner/worker/report.hpp"

namespace clobber::worker {
namespace {

struct Status {
  cl_int code;
  const char* name;
  Ending ending = Ending::Refused;
};

#define REFUSAL(code) \
  Status { code, #code }
#define SHORTAGE(code) \
  Status { code, #code, Ending::OutOfResources }
constexpr std::array statuses = {
    Status{CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE", Ending::DeviceLost},
    // Ours is valid. NVIDIA says this once a fault or its watchdog has ended the context.
    Status{CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE", Ending::DeviceLost},
    Status{protocol::nvidia_illegal_access, "-9999", Ending::DeviceLost},
    // Event::executionAbortedDueToGpuHang in Intel's compute-runtime.
    Status{-777, "-777", Ending::DeviceLost},
    SHORTAGE(CL_COMPILER_NOT_AVAILABLE),
    SHORTAGE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    SHORTAGE(CL_OUT_OF_RESOURCES),
    SHORTAGE(CL_OUT_OF_HOST_MEMORY),
    SHORTAGE(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    SHORTAGE(CL_INVALID_IMAGE_SIZE),
    SHORTAGE(CL_INVALID_BUFFER_SIZE),
    REFUSAL(CL_DEVICE_NOT_FOUND),
    REFUSAL(CL_BUILD_PROGRAM_FAILURE),
    REFUSAL(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    REFUSAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    REFUSAL(CL_COMPILE_PROGRAM_FAILURE),
    REFUSAL(CL_LINK_PROGRAM_FAILURE),
    REFUSAL(CL_INVALID_VALUE),
    REFUSAL(CL_INVALID_PLATFORM),
    REFUSAL(CL_INVALID_DEVICE),
    REFUSAL(CL_INVALID_CONTEXT),
    REFUSAL(CL_INVALID_MEM_OBJECT),
    REFUSAL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    REFUSAL(CL_INVALID_SAMPLER),
    REFUSAL(CL_INVALID_BINARY),
    REFUSAL(CL_INVALID_BUILD_OPTIONS),
    REFUSAL(CL_INVALID_PROGRAM),
    REFUSAL(CL_INVALID_PROGRAM_EXECUTABLE),
    REFUSAL(CL_INVALID_KERNEL_NAME),
    REFUSAL(CL_INVALID_KERNEL_DEFINITION),
    REFUSAL(CL_INVALID_KERNEL),
    REFUSAL(CL_INVALID_ARG_INDEX),
    REFUSAL(CL_INVALID_ARG_VALUE),
    REFUSAL(CL_INVALID_ARG_SIZE),
    REFUSAL(CL_INVALID_KERNEL_ARGS),
    REFUSAL(CL_INVALID_WORK_DIMENSION),
    REFUSAL(CL_INVALID_WORK_GROUP_SIZE),
    REFUSAL(CL_INVALID_WORK_ITEM_SIZE),
    REFUSAL(CL_INVALID_GLOBAL_OFFSET),
    REFUSAL(CL_INVALID_OPERATION),
    REFUSAL(CL_INVALID_GLOBAL_WORK_SIZE),
    REFUSAL(CL_INVALID_COMPILER_OPTIONS),
};
#undef REFUSAL
#undef SHORTAGE

}  // namespace

protocol::Done describe_status(cl_int status, const char* call) {
  const std::string start = std::string(call) + " returned ";
  const auto* known = std::ranges::find(statuses, status, &Status::code);
  if (known == statuses.end()) return {Ending::Refused, status, start + std::to_string(status)};
  return {known->ending, status, start + known->name};
}

void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  const protocol::Done done = describe_status(status, call);
  if (done.ending != Ending::Refused) report(protocol::Failing{done});
  throw Failure{done};
}

void out_of_resources(std::string detail) { throw Failure{{Ending::OutOfResources, 0, std::move(detail)}}; }

}  // namespace clobber::worker
