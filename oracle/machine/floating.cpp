#include "oracle/machine/floating.hpp"

#include <algorithm>
#include <cmath>

namespace clobber::machine {
namespace {

/// The smallest range that holds all the results that devices may give.
class Hull {
 public:
  void add(Real value) {
    if (std::isnan(value)) {
      nan_ = true;
      return;
    }
    if (value == 0) zeros_ |= std::signbit(value) ? 2 : 1;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  void add_result(const Format& format, Real value, const Accuracy& accuracy) {
    const Real error = std::isfinite(value) ? accuracy.ulps * format.ulp(value) + accuracy.absolute : 0;
    // Underflow may be detected before rounding, and a flushed result may have either sign.
    if (format.flush && value != 0 && std::fabs(value) - error < format.smallest_normal()) {
      add(0.0L);
      add(-0.0L);
    }
    if (error == 0) return add(format.round(value, accuracy.rounding));
    for (const Real end : {value - error, value + error}) {
      add(std::fabs(end) > format.largest() ? std::copysign(HUGE_VALL, end) : end);
    }
  }

  Word word(const Format& format, double nominal) const {
    const uint64_t bits = floating_bits(format.type, nominal);
    if (nan_) return {bits, low_ > high_ ? tag::any_nan : tag::anything};
    if (low_ == high_) return {bits, zeros_ == 3 ? tag::either_zero : tag::exact};
    if (std::isinf(low_) || std::isinf(high_)) return {bits, tag::anything};
    return {bits,
            tag::within(static_cast<double>(std::max(nominal - low_, high_ - nominal)) * (1 + 0x1p-50))};
  }

 private:
  Real low_ = HUGE_VALL;
  Real high_ = -HUGE_VALL;
  unsigned zeros_ = 0;
  bool nan_ = false;
};

/// Far enough from underflow and overflow for the short ways of adding and multiplying.
[[gnu::always_inline]] inline bool is_ordinary(const Format& format, double value, double distance) {
  const double size = std::fabs(value);
  if (size == 0 && distance == 0) return true;
  return size - distance > 4 * format.smallest_normal() && size + distance < format.largest() / 4;
}

bool is_plain_number(Word word) {
  return tag::is_exact(word.tag) || (tag::is_inexact(word.tag) && word.tag > tag::either_zero);
}

/// A correctly rounded float or double, whose unrounded value lies within `distance` of `middle`.
Word rounded_from(const Format& format, double middle, double distance) {
  if (format.type == Scalar::Double) {
    return {std::bit_cast<uint64_t>(middle),
            distance == 0 ? tag::exact : tag::within(distance + std::fabs(middle) * 0x1p-51)};
  }
  const auto nominal = static_cast<float>(middle);
  if (distance == 0) return {std::bit_cast<uint32_t>(nominal)};
  const double reach = distance * (1 + 0x1p-40) + std::fabs(middle) * 0x1p-50;
  const double spread = std::max(double{nominal} - static_cast<float>(middle - reach),
                                 double{static_cast<float>(middle + reach)} - nominal);
  return {std::bit_cast<uint32_t>(nominal), spread == 0 ? tag::exact : tag::within(spread)};
}

/// Half arithmetic may be done in single precision, or round towards zero, so only an exact result is
/// certain.
Accuracy basic_accuracy(const Format& format, Real result) {
  return {.ulps = format.type == Scalar::Half && format.round(result) != result ? 1.0 : 0.0};
}

/// The size of a normal number, with its significand cut to 1.
double leading_power(double value) {
  constexpr uint64_t exponent_mask = uint64_t{0x7ff} << 52;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & exponent_mask);
}

/// The most that rounding to the nearest moves a number of this size.
double rounding_error(const Format& format, double value) {
  return std::max(std::max(leading_power(value), format.smallest_normal()) * (format.epsilon() / 2),
                  __DBL_DENORM_MIN__);
}

template <class Number>
Number rounded_to(Real value, Rounding rounding) {
  const auto nearest = static_cast<Number>(value);
  if (rounding == Rounding::Nearest) return nearest;
  const bool up = rounding == Rounding::Up || (rounding == Rounding::Zero && value < 0);
  constexpr Number infinity = std::numeric_limits<Number>::infinity();
  return (up ? nearest < value : nearest > value) ? std::nextafter(nearest, up ? infinity : -infinity)
                                                  : nearest;
}

/// The operand of an addition: a product may arrive unrounded.
double addend_distance(const Format& format, Word word, double value) {
  return word.tag == tag::product ? rounding_error(format, value) : tag::distance(word.tag);
}

}  // namespace

Real round_whole(Real value, Rounding rounding) {
  switch (rounding) {
    case Rounding::Zero: return std::trunc(value);
    case Rounding::Up: return std::ceil(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Nearest: break;
  }
  return std::rint(value);
}

Real Format::ulp(Real value) const {
  const Real size = std::clamp<Real>(std::fabs(value), smallest_normal(), largest());
  // As a double, the size may round up to the next power of two.
  const Real power = leading_power(static_cast<double>(size));
  return (power > size ? power / 2 : power) * epsilon();
}

double Format::round(Real value, Rounding rounding) const {
  if (type == Scalar::Float) return rounded_to<float>(value, rounding);
  if (type == Scalar::Double || !std::isfinite(value)) return rounded_to<double>(value, rounding);
  const Real step = ulp(value);
  const Real rounded = round_whole(value / step, rounding) * step;
  if (std::fabs(rounded) <= largest()) return static_cast<double>(rounded);
  const bool outwards =
      rounding == Rounding::Nearest || rounding == (value > 0 ? Rounding::Up : Rounding::Down);
  return std::copysign(outwards ? HUGE_VAL : largest(), value > 0 ? 1 : -1);
}

Samples::Samples(const Format& format, Word word) : unbounded_(word.tag == tag::anything) {
  const Real value = points_[0] = format.value(word);
  const Real distance = tag::distance(word.tag);
  if (word.tag == tag::any_nan) points_[count_++] = -value;
  if (distance != 0) {
    // What a device holds is a number of the type, so the ends may be rounded inwards.
    points_[count_++] = format.round(value - distance, Rounding::Up);
    points_[count_++] = format.round(value + distance, Rounding::Down);
  }
  const Real nearest = std::fabs(value) - distance;
  const bool exactly_zero = value == 0 && tag::is_exact(word.tag);
  if (!exactly_zero && (nearest <= 0 || (format.flush && nearest < format.smallest_normal()))) {
    points_[count_++] = 0.0L;
    points_[count_++] = -0.0L;
  }
}

Real Samples::low() const { return std::ranges::min(points()); }
Real Samples::high() const { return std::ranges::max(points()); }

Word approximate(const Format& result, std::span<const Samples> operands,
                 const std::function<Real(const Reals&)>& function, Accuracy accuracy) {
  static constexpr Real unused = 0;
  const auto points = [&](size_t i) {
    return i < operands.size() ? operands[i].points() : std::span(&unused, 1);
  };
  Hull hull;
  std::optional<double> nominal;
  for (const Real x : points(0)) {
    for (const Real y : points(1)) {
      for (const Real z : points(2)) {
        const Real value = function({x, y, z});
        if (!nominal) nominal = result.round(value, accuracy.rounding);
        hull.add_result(result, value, accuracy);
      }
    }
  }
  const bool unbounded = std::isinf(accuracy.ulps) || std::isinf(accuracy.absolute) ||
                         std::ranges::any_of(operands, &Samples::unbounded);
  return unbounded ? Word{result.exact(nominal.value_or(0)).bits, tag::anything}
                   : hull.word(result, nominal.value_or(0));
}

Word decide(const Samples& operand, const std::function<Word(Real)>& function) {
  const Word first = function(operand.points()[0]);
  const bool agreed =
      std::ranges::all_of(operand.points().subspan(1), [&](Real point) { return function(point) == first; });
  return agreed && !operand.unbounded() ? first : doubtful(Doubt::Latitude);
}

std::optional<Word> first_doubt(std::span<const Word> operands) {
  for (const Word operand : operands) {
    if (!tag::is_exact(operand.tag) && !tag::is_inexact(operand.tag)) return Word{0, as_number(operand.tag)};
  }
  return std::nullopt;
}

Word float_add(const Format& format, Word a, Word b) {
  const double x = format.value(a);
  const double y = format.value(b);
  const double from_a = addend_distance(format, a, x);
  const double from_b = addend_distance(format, b, y);
  if (format.type != Scalar::Half && is_plain_number(a) && is_plain_number(b) &&
      is_ordinary(format, x, from_a) && is_ordinary(format, y, from_b) &&
      is_ordinary(format, x + y, from_a + from_b)) {
    return rounded_from(format, x + y, from_a + from_b);
  }
  if (const auto doubt = first_doubt(std::array{a, b})) return *doubt;
  if (a.tag == tag::product) a.tag = tag::within(2 * from_a);
  if (b.tag == tag::product) b.tag = tag::within(2 * from_b);
  // Doubles are added as doubles: rounding twice, through Real, can differ.
  const auto sum = [](const Reals& v) { return Real{static_cast<double>(v[0]) + static_cast<double>(v[1])}; };
  return approximate(format, std::array{Samples(format, a), Samples(format, b)}, sum,
                     basic_accuracy(format, x + y));
}

Word float_multiply(const Format& format, Word a, Word b) {
  const double x = format.value(a);
  const double y = format.value(b);
  const double from_a = tag::distance(a.tag);
  const double from_b = tag::distance(b.tag);
  const double distance = std::fabs(x) * from_b + std::fabs(y) * from_a + from_a * from_b;
  const double product = x * y;
  Word result;
  if (format.type != Scalar::Half && is_plain_number(a) && is_plain_number(b) &&
      is_ordinary(format, x, from_a) && is_ordinary(format, y, from_b) &&
      is_ordinary(format, product, distance) && (product != 0 || x == 0 || y == 0)) {
    result = rounded_from(format, product, distance);
  } else if (const auto doubt = first_doubt(std::array{a, b})) {
    return *doubt;
  } else {
    const auto times = [](const Reals& v) {
      return Real{static_cast<double>(v[0]) * static_cast<double>(v[1])};
    };
    result = approximate(format, std::array{Samples(format, a), Samples(format, b)}, times,
                         basic_accuracy(format, product));
  }
  const double rounded = format.value(result);
  if (result.tag == tag::exact) {
    const bool lost = format.type == Scalar::Double ? std::fma(x, y, -product) != 0 : rounded != product;
    if (std::isfinite(x) && std::isfinite(y) && (lost || distance != 0)) result.tag = tag::product;
  } else if (result.tag > tag::either_zero) {
    // A whole step more, so that the unrounded product is still inside when Samples rounds the ends inwards.
    const double spread = tag::distance(result.tag);
    result.tag = tag::within(spread + 2 * rounding_error(format, std::fabs(rounded) + spread));
  }
  return result;
}

Word float_negate(Scalar type, Word a) { return {a.bits ^ uint64_t{1} << (8 * size_of(type) - 1), a.tag}; }

Word float_compare(const Format& format, Word a, Word b, unsigned relations) {
  if (const auto doubt = first_doubt(std::array{a, b})) return *doubt;
  // Most pairs are too far apart for their latitude, or for flushing, to matter.
  const double gap = format.value(a) - format.value(b);
  if (std::fabs(gap) > 2 * (tag::distance(a.tag) + tag::distance(b.tag) + format.smallest_normal()))
    return {((gap < 0 ? Less : Greater) & relations) != 0 ? 1U : 0U};
  const Samples x(format, a);
  const Samples y(format, b);
  unsigned possible = Unordered;
  if (x.unbounded() || y.unbounded()) {
    possible = Less | Equal | Greater | Unordered;
  } else if (!std::isnan(x.low()) && !std::isnan(y.low())) {
    possible = (x.low() < y.high() ? Less : 0) | (x.high() > y.low() ? Greater : 0) |
               (x.low() <= y.high() && y.low() <= x.high() ? Equal : 0);
  }
  if ((possible & relations) == 0) return {0};
  return (possible & ~relations) == 0 ? Word{1} : doubtful(Doubt::Latitude);
}

}  // namespace clobber::machine
