#pragma once

#include "runner/worker/driver.hpp"

namespace clobber::worker {

struct Compilation {
  Program program;
  cl_int status = CL_SUCCESS;
};

/// Reports nothing. Throws Failure, but not for a failed build.
Compilation compile(const Device& device, const std::string& source, const std::string& options);

/// Builds and launches, reporting each stage and result. Throws Failure.
void run_job(const Device& device, const protocol::Job& job);

}  // namespace clobber::worker
