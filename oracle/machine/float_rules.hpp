#pragma once

#include "corpus/device.hpp"

namespace clobber::machine {

/// The freedom that a device and the build options give to floating-point arithmetic.
struct FloatRules {
  bool flush_half = true;
  bool flush_float = true;
  bool flush_double = false;
  /// -cl-fp32-correctly-rounded-divide-sqrt.
  bool exact_division = false;
  /// Options such as -cl-fast-relaxed-math let the compiler rearrange sums, so that no bound holds.
  bool relaxed = false;

  static FloatRules of(const Case& test_case, const DeviceProfile& device);
  bool flushes(Scalar type) const {
    return type == Scalar::Float ? flush_float : type == Scalar::Half ? flush_half : flush_double;
  }
};

}  // namespace clobber::machine
