// Applies the math table with latitude, and holds the functions that depend on the type's own format.

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"
#include "oracle/machine/math_table.hpp"

namespace clobber::machine {
namespace {

using Function = std::function<Real(const Reals&)>;

Samples samples_of(const Format& format, Scalar type, Word word) {
  return is_floating(type) ? Samples(format, word)
                           : Samples(static_cast<Real>(static_cast<int64_t>(word.bits)));
}

/// OpenCL C lets a signalling NaN behave as a quiet one, and IEEE 754 lets it make any result a NaN.
bool is_signalling(const Format& format, Word word) {
  const auto quiet_bit = static_cast<uint64_t>(0.5 / format.epsilon());
  return std::isnan(format.value(word)) && (word.bits & quiet_bit) == 0;
}

/// A table entry, bound to one overload.
class Applied {
 public:
  Applied(const MathBuiltin& builtin, Function function, double ulps, const Overload& overload)
      : builtin_(builtin),
        function_(std::move(function)),
        ulps_(ulps),
        format_(overload.result->scalar, overload.rules) {
    for (const ElementType parameter : overload.parameters) types_.push_back(parameter.scalar);
  }

  Word operator()(const Operands& operands) const {
    if (const auto doubt = first_doubt(operands)) return *doubt;
    std::array<Samples, 3> samples{Samples(0), Samples(0), Samples(0)};
    Reals nominal{};
    double distance = 0;
    for (size_t i = 0; i < types_.size(); ++i) {
      if (!is_floating(types_[i]) && !tag::is_exact(operands[i].tag)) return doubtful(Doubt::Latitude);
      samples[i] = samples_of(format_, types_[i], operands[i]);
      nominal[i] = samples[i].points()[0];
      distance += tag::distance(operands[i].tag);
    }
    // The operands must be in the domain on every device.
    std::optional<Doubt> outside;
    const auto checked = [&](const Reals& point) {
      if (builtin_.outside_domain != nullptr && !outside) outside = builtin_.outside_domain(point);
      return function_(point);
    };
    const auto given = std::span<const Samples>(samples).first(types_.size());
    Word result = approximate(format_, given, checked, accuracy(nominal, distance));
    if (outside) return doubtful(*outside);
    if (result.tag == tag::exact && format_.value(result) == 0 && may_pick_either_zero(given))
      result.tag = tag::either_zero;
    for (size_t i = 0; i < types_.size() && result.tag != tag::any_nan; ++i) {
      if (is_floating(types_[i]) && is_signalling(format_, operands[i])) result.tag = tag::anything;
    }
    return result;
  }

 private:
  Accuracy accuracy(const Reals& nominal, double distance) const {
    Accuracy accuracy{.ulps = ulps_};
    if (builtin_.shape == Shape::Irregular && distance != 0) accuracy.ulps = HUGE_VAL;
    if (builtin_.shape == Shape::Wave) accuracy.absolute = std::min(2.0, 3.2 * distance);
    if (std::fabs(nominal[0]) + distance > builtin_.reach) accuracy.ulps = HUGE_VAL;
    // These two have absolute bounds, and only in single precision. The ULPs of `mix` cover large operands.
    if (builtin_.name == "smoothstep" || builtin_.name == "mix") {
      const Real size = std::fabs(nominal[0]) + std::fabs(nominal[1]) + distance;
      const auto spread = static_cast<double>(4 * format_.ulp(size));
      // Both subtract their first operands, which may overflow.
      accuracy.absolute = format_.type != Scalar::Float || size > format_.largest() ? HUGE_VAL
                          : builtin_.name == "mix"                                  ? 1e-3 + spread
                                                                                    : 1e-5;
    }
    return accuracy;
  }

  /// C99 F.9.9.2 leaves the choice between -0 and +0 open, and devices use the same instructions for `max`.
  bool may_pick_either_zero(std::span<const Samples> operands) const {
    const std::string_view name = builtin_.name;
    if (name != "clamp" && name.find("max") == std::string_view::npos &&
        name.find("min") == std::string_view::npos)
      return false;
    const auto has_zero = [&](bool negative) {
      const auto is_it = [&](Real x) { return x == 0 && std::signbit(x) == negative; };
      return std::ranges::any_of(
          operands, [&](const Samples& one) { return std::ranges::any_of(one.points(), is_it); });
    };
    return has_zero(false) && has_zero(true);
  }

  MathBuiltin builtin_;
  Function function_;
  double ulps_;
  Format format_;
  std::vector<Scalar> types_;
};

/// Functions that are rounded once in the type itself: a second rounding, from Real, can differ.
Function in_own_precision(std::string_view name, const Format& format) {
  const bool single = format.type == Scalar::Float;
  const auto d = [](Real x) { return static_cast<double>(x); };
  if (name == "fma") {
    return [=](const Reals& v) -> Real {
      return single ? std::fma(static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2]))
                    : std::fma(d(v[0]), d(v[1]), d(v[2]));
    };
  }
  if (name == "divide") return [=](const Reals& v) -> Real { return d(v[0]) / d(v[1]); };
  if (name == "sqrt") return [=](const Reals& v) -> Real { return std::sqrt(d(v[0])); };
  if (name == "fract") {
    return [=](const Reals& v) -> Real {
      if (std::isinf(v[0]) || v[0] == 0) return std::copysign(0.0L, v[0]);
      return std::isnan(v[0])
                 ? v[0]
                 : std::min<Real>(format.round(d(v[0]) - std::floor(d(v[0]))), 1 - format.ulp(0.5));
    };
  }
  if (name != "nextafter") return {};
  return [=](const Reals& v) -> Real {
    if (std::isnan(v[0]) || std::isnan(v[1]) || v[0] == v[1]) return std::isnan(v[0]) ? v[0] : v[1];
    const Real from = std::clamp<Real>(v[0], -format.largest(), format.largest());
    if (from != v[0]) return from;
    const bool up = v[1] > from;
    return format.round(from + (up ? 0.25L : -0.25L) * format.ulp(from), up ? Rounding::Up : Rounding::Down);
  };
}

Word whole(int value) { return {static_cast<uint64_t>(int64_t{value})}; }

Word exponent_of(Real x) {
  // FP_ILOGB0 and FP_ILOGBNAN each have two allowed values.
  return x == 0 || std::isnan(x) ? doubtful(Doubt::DeviceChoice)
                                 : whole(std::isinf(x) ? INT32_MAX : std::ilogb(x));
}

Word gamma_sign(Real x) {
  if (!std::isfinite(x)) return doubtful(Doubt::DeviceChoice);
  if (x <= 0 && x == std::floor(x)) return whole(0);
  return whole(x > 0 || std::fmod(std::floor(x), 2.0L) == 0 ? 1 : -1);
}

/// The low seven bits of the quotient that `remainder` uses, with the quotient's sign.
Word quotient_bits(Real x, Real y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0) return whole(0);
  const Real reduced = std::fmod(std::fabs(x), 128 * std::fabs(y));
  const int bits = static_cast<int>(std::rint((reduced - std::remainder(reduced, y)) / std::fabs(y))) & 127;
  return whole(std::signbit(x) == std::signbit(y) ? bits : -bits);
}

LaneFunction with_integer_result(const Overload& overload) {
  static const std::map<std::string_view, Word (*)(Real, Real)> functions = {
      {"ilogb", [](Real x, Real) { return exponent_of(x); }},
      {"frexp*", [](Real x, Real) { return whole(x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1); }},
      {"lgamma_r*", [](Real x, Real) { return gamma_sign(x); }},
      {"remquo*", quotient_bits}};
  const auto found = functions.find(overload.name);
  if (found == functions.end()) return {};
  return [function = found->second,
          format = Format(overload.parameters[0].scalar, overload.rules)](const Operands& operands) {
    if (const auto doubt = first_doubt(operands)) return *doubt;
    return decide(Samples(format, operands[0]), [&](Real x) {
      return decide(Samples(format, operands[1]), [&](Real y) { return function(x, y); });
    });
  };
}

}  // namespace

LaneFunction find_math_builtin(const Overload& overload) {
  if (!overload.result || overload.parameters.empty()) return {};
  if (!is_floating(overload.result->scalar)) return with_integer_result(overload);
  const Format format(overload.result->scalar, overload.rules);
  std::string_view name = overload.name;
  if (name == "mad")
    return
        [format](const Operands& v) { return float_add(format, float_multiply(format, v[0], v[1]), v[2]); };

  const bool native = name.starts_with("native_");
  const bool reduced = native || name.starts_with("half_");
  if (reduced) name.remove_prefix(name.find('_') + 1);
  const MathBuiltin* listed = find_in_math_table(name);
  const bool may_be_exact =
      format.type == Scalar::Double || (format.type == Scalar::Float && overload.rules.exact_division);
  if (Function own = in_own_precision(name, format);
      own && (listed == nullptr || (may_be_exact && !reduced))) {
    const MathBuiltin unlisted{.shape = name == "fract" ? Shape::Irregular : Shape::Monotonic};
    return Applied(unlisted, std::move(own), format.type == Scalar::Half && name == "fma" ? 1 : 0, overload);
  }
  if (listed == nullptr) return {};
  // Half precision has tighter bounds than single for all but these, which may be off by three.
  const double least = format.type == Scalar::Half && listed->ulps > 0 ? 3 : 0;
  if (!reduced) return Applied(*listed, listed->value, std::max(least, listed->ulps), overload);
  // The half_ forms need not keep denormals on any device, and the trigonometric ones have a smaller domain.
  Overload flushing = overload;
  flushing.rules.flush_float = true;
  MathBuiltin limited = *listed;
  if (name == "sin" || name == "cos" || name == "tan") limited.reach = 0x1p16;
  return Applied(limited, listed->value, native ? HUGE_VAL : 8192, flushing);
}

LaneFunction float_division(Scalar type, const FloatRules& rules) {
  return find_math_builtin(
      {.name = "divide", .parameters = {{type}, {type}}, .result = ElementType{type}, .rules = rules});
}

}  // namespace clobber::machine
