// OpenCL C, "Geometric Functions". Each is computed at its operands' own values; the bound adds what their
// latitude can move it by to the error that "Relative Error as ULPs" allows.

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

struct Vectors {
  Format format;
  size_t lanes;
  std::array<Real, 4> a{};
  std::array<Real, 4> b{};
  /// The largest magnitude, and the sum of the operands' latitudes.
  Real largest = 0;
  Real distance = 0;
  /// What the `fast_` forms add.
  double extra_ulps = 0;

  Real epsilon() const { return format.type == Scalar::Half ? 0x1p-10 : 0x1p-23; }
  Real length() const { return std::hypot(std::hypot(a[0], a[1]), std::hypot(a[2], a[3])); }
  /// For a sum of `terms` products.
  double product_error(size_t terms) const {
    const Real underflow = largest == 0 ? 0 : 2 * terms * format.smallest_normal();
    return static_cast<double>(largest * largest * (2 * terms - 1) * epsilon() * terms +
                               2 * (largest + distance) * distance + underflow);
  }
  Word result(Real value, Accuracy accuracy) const {
    // Sums of squares and products may overflow or underflow on the way.
    const bool extreme = !(largest * largest * 4 < format.largest()) ||
                         (extra_ulps != 0 && largest * largest < format.smallest_normal());
    accuracy.ulps += extreme ? HUGE_VAL : extra_ulps;
    const Samples only(value);
    return approximate(format, {&only, 1}, [](const Reals& v) { return v[0]; }, accuracy);
  }
};

void dot(const Vectors& v, Word* out) {
  Real sum = 0;
  for (size_t i = 0; i < v.lanes; ++i) sum += v.a[i] * v.b[i];
  out[0] = v.result(sum, {.ulps = 1, .absolute = v.product_error(v.lanes)});
}

void cross(const Vectors& v, Word* out) {
  for (size_t i = 0; i < 3; ++i) {
    const size_t j = (i + 1) % 3;
    const size_t k = (i + 2) % 3;
    out[i] = v.result(v.a[j] * v.b[k] - v.a[k] * v.b[j], {.ulps = 1, .absolute = v.product_error(2)});
  }
  if (v.lanes == 4) out[3] = {};
}

/// Of `a - b`, which for `length` is `a`.
void distance(const Vectors& v, Word* out) {
  Vectors difference = v;
  for (size_t i = 0; i < v.lanes; ++i) difference.a[i] -= v.b[i];
  out[0] = v.result(difference.length(), {.ulps = 5.5 + 2.0 * static_cast<double>(v.lanes),
                                          .absolute = static_cast<double>(v.distance)});
}

void normalize(const Vectors& v, Word* out) {
  const Real length = v.length();
  const double moved = v.distance == 0           ? 0
                       : 2 * v.distance < length ? static_cast<double>(4 * v.distance / length)
                                                 : HUGE_VAL;
  for (size_t i = 0; i < v.lanes; ++i) {
    out[i] = v.result(length == 0 ? v.a[i] : v.a[i] / length,
                      {.ulps = 4.5 + static_cast<double>(v.lanes), .absolute = moved});
  }
}

}  // namespace

RoutineBody find_geometric_builtin(const Overload& overload) {
  static const std::map<std::string_view, void (*)(const Vectors&, Word*)> functions = {
      {"dot", dot}, {"cross", cross}, {"length", distance}, {"distance", distance}, {"normalize", normalize}};
  const bool fast = overload.name.starts_with("fast_");
  const auto found = functions.find(std::string_view(overload.name).substr(fast ? 5 : 0));
  if (found == functions.end() || !is_floating(overload.parameters[0].scalar)) return {};
  const ElementType type = overload.parameters[0];
  const Vectors empty{
      .format = Format(type.scalar, overload.rules), .lanes = type.lanes, .extra_ulps = fast ? 8192.0 : 0.0};
  return [function = found->second, empty, results = overload.result->lanes](const Invocation& call) {
    if (const auto doubt = first_doubt(call.in)) {
      std::fill_n(call.out, results, *doubt);
      return;
    }
    Vectors vectors = empty;
    for (size_t i = 0; i < call.in.size(); ++i) {
      const Samples samples(empty.format, call.in[i]);
      const Real value = (i < empty.lanes ? vectors.a : vectors.b)[i % empty.lanes] = samples.points()[0];
      vectors.largest = std::isfinite(value) && !samples.unbounded()
                            ? std::max(vectors.largest, std::fabs(value))
                            : HUGE_VALL;
      if (std::isfinite(vectors.largest)) vectors.distance += samples.high() - samples.low();
    }
    function(vectors, call.out);
  };
}

}  // namespace clobber::machine
