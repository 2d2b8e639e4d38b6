#pragma once

// Floating point with latitude. Each value carries the distance within which every conforming device's value
// lies (OpenCL C, "Relative Error as ULPs" and "Edge Case Behavior in Flush to Zero Mode").

#include <array>
#include <functional>
#include <span>

#include "oracle/machine/float_rules.hpp"
#include "oracle/machine/word.hpp"

namespace clobber::machine {

/// Wider than double, so that results computed in it are good to a small part of any type's ULP.
using Real = long double;
using Reals = std::array<Real, 3>;

enum class Rounding : uint8_t { Nearest, Zero, Up, Down };

/// A floating-point type under some rules.
struct Format {
  Format(Scalar scalar, const FloatRules& rules) : type(scalar), flush(rules.flushes(scalar)) {}

  double epsilon() const {
    return type == Scalar::Float ? 0x1p-23 : type == Scalar::Double ? 0x1p-52 : 0x1p-10;
  }
  double smallest_normal() const {
    return type == Scalar::Float ? 0x1p-126 : type == Scalar::Double ? 0x1p-1022 : 0x1p-14;
  }
  double largest() const {
    return type == Scalar::Float ? __FLT_MAX__ : type == Scalar::Double ? __DBL_MAX__ : 65504;
  }
  Real ulp(Real value) const;
  double round(Real value, Rounding rounding = Rounding::Nearest) const;
  double value(Word word) const {
    if (type == Scalar::Float) return std::bit_cast<float>(static_cast<uint32_t>(word.bits));
    return type == Scalar::Double ? std::bit_cast<double>(word.bits) : floating_value(type, word.bits);
  }
  Word exact(double value) const { return {floating_bits(type, value)}; }

  Scalar type;
  /// Denormal operands and results may become zero.
  bool flush;
};

/// Rounds to a whole number.
Real round_whole(Real value, Rounding rounding);

/// Points that show what an operand may be: its own value first, then the ends of its range, and both zeros
/// if it may be zero. A function that is monotonic on each side of zero has its extremes among them.
class Samples {
 public:
  Samples(const Format& format, Word word);
  explicit Samples(Real only) : points_{only} {}

  std::span<const Real> points() const { return {points_.data(), count_}; }
  Real low() const;
  Real high() const;
  /// Nothing is known, and the points mean nothing.
  bool unbounded() const { return unbounded_; }

 private:
  std::array<Real, 5> points_{};
  size_t count_ = 1;
  bool unbounded_ = false;
};

struct Accuracy {
  /// 0 is correctly rounded.
  double ulps = 0;
  double absolute = 0;
  Rounding rounding = Rounding::Nearest;
};

/// `function` of up to three operands, with the latitude that theirs and its accuracy give. The function must
/// be monotonic in each operand on each side of zero, within the operand's range.
Word approximate(const Format& result, std::span<const Samples> operands,
                 const std::function<Real(const Reals&)>& function, Accuracy accuracy = {});

/// An integer function of one operand, monotonic likewise; in doubt unless all devices agree on it.
Word decide(const Samples& operand, const std::function<Word(Real)>& function);

/// The first operand that is not a floating-point value at all, as the doubt that it passes on.
std::optional<Word> first_doubt(std::span<const Word> operands);

Word float_add(const Format& format, Word a, Word b);
Word float_multiply(const Format& format, Word a, Word b);
Word float_negate(Scalar type, Word a);

enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
/// 1 if the values stand in one of the `relations`, else 0.
Word float_compare(const Format& format, Word a, Word b, unsigned relations);

}  // namespace clobber::machine
