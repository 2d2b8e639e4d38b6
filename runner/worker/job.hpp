#pragma once

#include "runner/worker/driver.hpp"

namespace clobber::worker {

/// Builds and launches, reporting each stage and result. Throws Failure.
void run_job(const Device& device, const protocol::Job& job);

}  // namespace clobber::worker
