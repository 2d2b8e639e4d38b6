#pragma once

// The meanings of OpenCL C's built-in functions. Each family is a table in a file of its own; a `find_`
// function returns an empty function for a name that is not in its family.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/machine/floating.hpp"
#include "oracle/machine/program.hpp"

namespace clobber::machine {

/// The overload that a call names. Pointers, images, samplers and events count as scalar integers.
struct Overload {
  std::string name;
  std::vector<ElementType> parameters;
  /// What the first pointer parameter points to.
  ElementType pointee;
  /// Unset for `void`.
  std::optional<ElementType> result;
  FloatRules rules;
  /// The caller does something with the result.
  bool result_used = true;
};

// Lane by lane. One that also writes through a pointer has a second entry, "name*", for what it writes.
LaneFunction find_integer_builtin(const Overload& overload);
LaneFunction find_math_builtin(const Overload& overload);
LaneFunction find_relational_builtin(const Overload& overload);

/// `a / b`, and `mask ? b : a` with the rules of `select(a, b, mask)`.
LaneFunction float_division(Scalar type, const FloatRules& rules);
LaneFunction selection(Scalar mask, bool vector);

struct Conversion {
  Scalar from = Scalar::Int;
  Scalar to = Scalar::Int;
  /// Unset for the default: towards zero for an integer result, else to nearest.
  std::optional<Rounding> rounding;
  bool saturate = false;
};
LaneFunction conversion(const Conversion& wanted, const FloatRules& rules);
/// Reads the `_rte` that may end a built-in's name.
std::optional<Rounding> rounding_in(std::string_view name);

// On whole vectors or on memory.
RoutineBody find_vector_builtin(const Overload& overload);
RoutineBody find_geometric_builtin(const Overload& overload);
RoutineBody find_atomic_builtin(const Overload& overload);
RoutineBody find_image_builtin(const Overload& overload);

/// `literals` has the text of each argument that is a string literal, the format first. It is given the lanes
/// of the arguments after the format.
RoutineBody printing(const Overload& overload, const std::vector<std::optional<std::string>>& literals);

/// Barriers, work-group and sub-group functions, and asynchronous copies. Its operands are left empty.
std::optional<Gathering> find_collective_builtin(const Overload& overload);

/// A sampler as OpenCL C's CLK_* constants spell it.
uint64_t sampler_bits(const Sampler& sampler);

}  // namespace clobber::machine
