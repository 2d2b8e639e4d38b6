#pragma once

#include "runner/worker/driver.hpp"

namespace clobber::worker {

/// One argument of a kernel, with the device's objects for it. Everything here throws Failure.
class BoundArgument {
 public:
  /// Sets the kernel's argument. `argument` must outlive this.
  BoundArgument(const Device& device, cl_kernel kernel, cl_uint index, const Argument& argument);

  /// What the kernel left there.
  ArgumentOutput read_back() const;

 private:
  void make_buffer();
  void make_image();
  void make_sampler();
  ArgumentOutput read_buffer() const;
  ArgumentOutput read_image() const;
  Bytes contents() const;

  const Device* device_;
  const Argument* argument_;
  /// A buffer is a sub-buffer of this one, with `guard_size_` guard bytes on either side.
  Memory guarded_;
  size_t guard_size_ = 0;
  Memory memory_;
  SamplerHandle sampler_;
};

}  // namespace clobber::worker
