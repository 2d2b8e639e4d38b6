#pragma once

#include "runner/worker/opencl.hpp"

namespace clobber::worker {

struct Device {
  cl_device_id id = nullptr;
  Context context;
  /// Null until `make_queue`.
  Queue queue;
  bool has_sub_groups = false;
};

// A process may call one of these, once. Both throw Failure.

protocol::Inventory survey(const protocol::Survey& request);
Device open_device(const protocol::Open& request);

/// A step of its own, as drivers start threads for a queue. Throws Failure.
void make_queue(Device& device);

}  // namespace clobber::worker
