#pragma once

#include "runner/worker/driver.hpp"

namespace clobber::worker {

/// As `check`, for a call that waits for a kernel that the device has accepted. CL_OUT_OF_RESOURCES there is
/// how NVIDIA, Intel and Mesa all report a reset or a fault, so it is a shortage only if the context still
/// works.
void check_execution(const Device& device, cl_int status, const char* call);

}  // namespace clobber::worker
