// OpenCL C, "Math Functions", "Common Functions" and "Edge Case Behavior".

#include "oracle/machine/math_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clobber::machine {
namespace {

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr double unbounded = HUGE_VAL;
const Real not_a_number = std::nanl("");

/// Reduced exactly first, so that whole numbers give zeros.
Real sinpi(Real x) {
  const Real turn = std::remainder(x, 2.0L);
  const Real folded = std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0L, x) : std::sin(pi * folded);
}

Real cospi(Real x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0L)))); }

Real rootn(Real x, Real n) {
  const bool odd = std::fmod(n, 2.0L) != 0;
  if (n == 0 || (x < 0 && !odd)) return not_a_number;
  const Real root = std::pow(std::fabs(x), 1 / n);
  return odd ? std::copysign(root, x) : root;
}

Real powr(Real x, Real y) {
  const bool indeterminate = ((x == 0 || std::isinf(x)) && y == 0) || (x == 1 && std::isinf(y));
  return x < 0 || indeterminate || std::isnan(x) || std::isnan(y) ? not_a_number : std::pow(std::fabs(x), y);
}

Real by_magnitude(Real x, Real y, bool larger) {
  if (std::fabs(x) > std::fabs(y)) return larger ? x : y;
  if (std::fabs(y) > std::fabs(x)) return larger ? y : x;
  return larger ? std::fmax(x, y) : std::fmin(x, y);
}

Real smoothstep(const Reals& v) {
  const Real t = std::clamp((v[2] - v[0]) / (v[1] - v[0]), 0.0L, 1.0L);
  return t * t * (3 - 2 * t);
}

std::optional<Doubt> doubt_if(bool outside, Doubt doubt) {
  return outside ? std::optional(doubt) : std::nullopt;
}
std::optional<Doubt> check_finite(const Reals& v) {
  return doubt_if(!std::isfinite(v[0]) || !std::isfinite(v[1]), Doubt::NotFinite);
}

using enum Shape;
using V = const Reals&;
constexpr auto builtins = std::to_array<MathBuiltin>({
    {"acos", [](V v) { return std::acos(v[0]); }, 4},
    {"acosh", [](V v) { return std::acosh(v[0]); }, 4},
    {"acospi", [](V v) { return std::acos(v[0]) / pi; }, 5},
    {"asin", [](V v) { return std::asin(v[0]); }, 4},
    {"asinh", [](V v) { return std::asinh(v[0]); }, 4},
    {"asinpi", [](V v) { return std::asin(v[0]) / pi; }, 5},
    {"atan", [](V v) { return std::atan(v[0]); }, 5},
    {"atan2", [](V v) { return std::atan2(v[0], v[1]); }, 6},
    {"atan2pi", [](V v) { return std::atan2(v[0], v[1]) / pi; }, 6},
    {"atanh", [](V v) { return std::atanh(v[0]); }, 5},
    {"atanpi", [](V v) { return std::atan(v[0]) / pi; }, 5},
    {"cbrt", [](V v) { return std::cbrt(v[0]); }, 2},
    {"ceil", [](V v) { return std::ceil(v[0]); }},
    {"clamp", [](V v) { return std::fmin(std::fmax(v[0], v[1]), v[2]); }, 0, Monotonic, [](V v) { return doubt_if(v[1] > v[2], Doubt::ClampOrder); }},
    {"copysign", [](V v) { return std::copysign(v[0], v[1]); }},
    {"cos", [](V v) { return std::cos(v[0]); }, 4, Wave},
    {"cosh", [](V v) { return std::cosh(v[0]); }, 4},
    {"cospi", [](V v) { return cospi(v[0]); }, 4, Wave},
    {"degrees", [](V v) { return v[0] * 180 / pi; }, 2},
    {"divide", [](V v) { return v[0] / v[1]; }, 2.5},
    {"erf", [](V v) { return std::erf(v[0]); }, 16},
    {"erfc", [](V v) { return std::erfc(v[0]); }, 16},
    {"exp", [](V v) { return std::exp(v[0]); }, 3},
    {"exp10", [](V v) { return std::pow(10.0L, v[0]); }, 3},
    {"exp2", [](V v) { return std::exp2(v[0]); }, 3},
    {"expm1", [](V v) { return std::expm1(v[0]); }, 3},
    {"fabs", [](V v) { return std::fabs(v[0]); }},
    {"fdim", [](V v) -> Real { return std::fdim(static_cast<double>(v[0]), static_cast<double>(v[1])); }},
    {"floor", [](V v) { return std::floor(v[0]); }},
    {"fmax", [](V v) { return std::fmax(v[0], v[1]); }},
    {"fmin", [](V v) { return std::fmin(v[0], v[1]); }},
    {"fmod", [](V v) { return std::fmod(v[0], v[1]); }, 0, Irregular},
    {"fract*", [](V v) { return std::floor(v[0]); }},
    {"frexp", [](V v) { int exponent = 0; return std::frexp(v[0], &exponent); }, 0, Irregular},
    {"hypot", [](V v) { return std::hypot(v[0], v[1]); }, 4},
    {"ldexp", [](V v) { return std::ldexp(v[0], static_cast<int>(std::clamp(v[1], -4000.0L, 4000.0L))); }},
    {"lgamma", [](V v) { return std::lgamma(v[0]); }, unbounded},
    {"lgamma_r", [](V v) { return std::lgamma(v[0]); }, unbounded},
    {"log", [](V v) { return std::log(v[0]); }, 3},
    {"log10", [](V v) { return std::log10(v[0]); }, 3},
    {"log1p", [](V v) { return std::log1p(v[0]); }, 2},
    {"log2", [](V v) { return std::log2(v[0]); }, 3},
    {"logb", [](V v) { return std::logb(v[0]); }},
    {"max", [](V v) { return v[0] < v[1] ? v[1] : v[0]; }, 0, Monotonic, check_finite},
    {"maxmag", [](V v) { return by_magnitude(v[0], v[1], true); }},
    {"min", [](V v) { return v[1] < v[0] ? v[1] : v[0]; }, 0, Monotonic, check_finite},
    {"minmag", [](V v) { return by_magnitude(v[0], v[1], false); }, 0, Irregular},
    {"mix", [](V v) { return v[0] + (v[1] - v[0]) * v[2]; }, 1, Monotonic, [](V v) { return doubt_if(std::isnan(v[2]) || v[2] < 0 || v[2] > 1, Doubt::MixRange); }},
    {"modf", [](V v) { Real whole = 0; return std::modf(v[0], &whole); }, 0, Irregular},
    {"modf*", [](V v) { return std::trunc(v[0]); }},
    {"nan", [](V) { return not_a_number; }},
    {"pow", [](V v) { return std::pow(v[0], v[1]); }, 16},
    {"pown", [](V v) { return std::pow(v[0], v[1]); }, 16},
    {"powr", [](V v) { return powr(v[0], v[1]); }, 16},
    {"radians", [](V v) { return v[0] * pi / 180; }, 2},
    {"recip", [](V v) { return 1 / v[0]; }, 2.5},
    {"remainder", [](V v) { return std::remainder(v[0], v[1]); }, 0, Irregular},
    {"remquo", [](V v) { return std::remainder(v[0], v[1]); }, 0, Irregular},
    {"rint", [](V v) { return std::rint(v[0]); }},
    {"rootn", [](V v) { return rootn(v[0], v[1]); }, 16},
    {"round", [](V v) { return std::round(v[0]); }},
    {"rsqrt", [](V v) { return 1 / std::sqrt(v[0]); }, 2},
    {"sign", [](V v) { return std::isnan(v[0]) ? 0 : v[0] == 0 ? v[0] : std::copysign(1.0L, v[0]); }},
    {"sin", [](V v) { return std::sin(v[0]); }, 4, Wave},
    {"sincos", [](V v) { return std::sin(v[0]); }, 4, Wave},
    {"sincos*", [](V v) { return std::cos(v[0]); }, 4, Wave},
    {"sinh", [](V v) { return std::sinh(v[0]); }, 4},
    {"sinpi", [](V v) { return sinpi(v[0]); }, 4, Wave},
    {"smoothstep", smoothstep, 1, Monotonic, [](V v) { return doubt_if(v[0] >= v[1] || std::isnan(v[0] - v[1]) || std::isnan(v[2]), Doubt::SmoothstepEdges); }},
    {"sqrt", [](V v) { return std::sqrt(v[0]); }, 3},
    {"step", [](V v) { return v[1] < v[0] ? 0.0L : 1.0L; }},
    {"tan", [](V v) { return std::tan(v[0]); }, 5, Irregular},
    {"tanh", [](V v) { return std::tanh(v[0]); }, 5},
    {"tanpi", [](V v) { return sinpi(v[0]) / cospi(v[0]); }, 6, Irregular},
    {"tgamma", [](V v) { return std::tgamma(v[0]); }, 16, Irregular},
    {"trunc", [](V v) { return std::trunc(v[0]); }},
});

}  // namespace

const MathBuiltin* find_in_math_table(std::string_view name) {
  const auto* builtin = std::ranges::find(builtins, name, &MathBuiltin::name);
  return builtin == builtins.end() ? nullptr : builtin;
}

}  // namespace clobber::machine
