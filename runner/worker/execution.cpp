#include "runner/worker/execution.hpp"

#include "runner/worker/report.hpp"

namespace clobber::worker {
namespace {

/// With a queue of its own, as rusticl fails whatever follows a failed command on the old one.
bool context_works(const Device& device) {
  constexpr size_t half = 4;
  cl_int status = CL_SUCCESS;
  const Queue queue(clCreateCommandQueue(device.context.get(), device.id, 0, &status));
  if (status != CL_SUCCESS) return false;
  const Memory buffer(clCreateBuffer(device.context.get(), CL_MEM_READ_WRITE, 2 * half, nullptr, &status));
  return status == CL_SUCCESS &&
         clEnqueueCopyBuffer(queue.get(), buffer.get(), buffer.get(), 0, half, half, 0, nullptr, nullptr) ==
             CL_SUCCESS &&
         clFinish(queue.get()) == CL_SUCCESS;
}

}  // namespace

void check_execution(const Device& device, cl_int status, const char* call) {
  if (status == CL_OUT_OF_RESOURCES) {
    protocol::Done loss = describe_status(status, call);
    loss.ending = Ending::DeviceLost;
    report(protocol::Failing{loss});
    if (!context_works(device)) throw Failure{loss};
  }
  check(status, call);
}

}  // namespace clobber::worker
