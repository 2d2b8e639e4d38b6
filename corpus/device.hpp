#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/case.hpp"

namespace clobber {

/// What a device claims to support. The generator keeps within it and the evaluator models it.
struct DeviceProfile {
  /// The device's OpenCL version, as 120 or 300.
  unsigned version = 300;
  /// The OpenCL C versions that `-cl-std` may ask for.
  std::vector<unsigned> language_versions;
  /// Extensions (`cl_khr_fp64`) and OpenCL C 3.0 features (`__opencl_c_images`). A 1.x or 2.x device lists
  /// the features that its version and its image support imply.
  std::vector<std::string> features;
  unsigned address_bits = 64;
  uint64_t max_group_size = 0;
  Size3 max_item_sizes{};
  uint64_t local_memory = 0;
  uint64_t constant_memory = 0;
  /// Whether single precision keeps denormals.
  bool denormals = false;

  bool has(std::string_view feature) const;
  bool has_language(unsigned language_version) const;
  bool operator==(const DeviceProfile&) const = default;
};

/// A 64-bit device with every optional feature that the evaluator knows, and no limits to speak of.
const DeviceProfile& generic_device();

}  // namespace clobber
