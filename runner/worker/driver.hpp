#pragma once

#include "runner/worker/opencl.hpp"

namespace clobber::worker {

/// A device that is ready for jobs.
struct Device {
  cl_device_id id = nullptr;
  Context context;
  Queue queue;
  bool has_sub_groups = false;
};

// A process may call one of these, once. Both throw Failure.

protocol::Inventory survey(const protocol::Survey& request);
Device open_device(const protocol::Open& request);

}  // namespace clobber::worker
