#pragma once

#include <optional>
#include <string_view>

#include "oracle/machine/floating.hpp"

namespace clobber::machine {

/// How a function passes on its operands' latitude.
enum class Shape : uint8_t {
  Monotonic,  ///< In each operand, on each side of zero.
  Wave,       ///< Its slope is at most pi.
  Irregular,  ///< It has poles or jumps: only exact operands give a bounded result.
};

struct MathBuiltin {
  std::string_view name;
  Real (*value)(const Reals&);
  /// The error allowed, in ULPs: the largest that the specification gives for float, double or half.
  double ulps = 0;
  Shape shape = Shape::Monotonic;
  std::optional<Doubt> (*outside_domain)(const Reals&) = nullptr;
  /// Past this size of the first operand, no accuracy is promised.
  double reach = __builtin_inf();
};

/// A math or common function with a floating-point result; null for any other name.
const MathBuiltin* find_in_math_table(std::string_view name);

}  // namespace clobber::machine
