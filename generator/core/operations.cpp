#include "generator/core/operations.hpp"

#include <algorithm>

namespace clobber::gen {
namespace {

Value cast(const Value& value, Scalar scalar) {
  if (value.type.scalar == scalar) return value;
  const ElementType type = with_scalar(value.type, scalar);
  const Range range = wrapped(value.range, scalar);
  if (type.lanes > 1) return postfix(type, range, "convert_$(@)", {type, value});
  return prefix(type, range, "($)$", {type, value});
}

/// `value op number`, in the value's own type.
Value with_number(const Value& value, std::string_view op, Wide number, const Range& range) {
  const ElementType type = promoted(value.type);
  return cast(infix(type, range, "$ $ $", {value, op, literal({type.scalar}, number)}), value.type.scalar);
}

Value fit_integer(Builder& b, const Value& value, const Range& range) {
  if (range.low > 0) {
    const Value offset = fit(b, value, up_to(range.high - range.low));
    return with_number(offset, "+", range.low, offset.range + Range{range.low, range.low});
  }
  const bool negative = value.range.low < 0;
  const Wide reach = negative && range.low < 0 ? std::min(range.high, -range.low) : range.high;
  const Wide mask = power_of_two(bit_width(reach + 1) - 1) - 1;
  const bool keeps_sign = !negative || range.low < 0;
  const unsigned choice = b.random.below(10);
  if (keeps_sign && choice < 2 && mask > 0) {
    unsigned count = 1;
    while (!Range{value.range.low >> count, value.range.high >> count}.within(range)) ++count;
    return with_number(value, ">>", count, {value.range.low >> count, value.range.high >> count});
  }
  if (keeps_sign && (mask != reach || (negative && choice < 7)) &&
      reach < full_range(value.type.scalar).high) {
    return with_number(value, "%", reach + 1, {negative ? -reach : 0, reach});
  }
  return with_number(value, "&", mask, up_to(mask));
}

Value fit_floating(Builder& b, const Value& value, const Range& range) {
  const Wide reach = std::min(range.high, -range.low);
  if (reach > 0 && b.take("exact-functions", 30)) {
    return postfix(value.type, around_zero(reach), "fmod(@, @)", {value, literal(value.type, reach + 1)});
  }
  return cast(fit(b, cast(value, Scalar::Int), range), value.type.scalar);
}

Value convert_scalar(Builder& b, Value value, Scalar scalar) {
  if (value.type.scalar == scalar) return value;
  if (is_floating(scalar)) {
    if (!value.range.within(full_range(scalar))) value = fit(b, value, b.stored_range(scalar));
  } else if (is_floating(value.type.scalar) && !value.range.within(full_range(scalar))) {
    value = cast(value, Scalar::Int);
  }
  return cast(value, scalar);
}

/// Narrows the operands until the result fits the type.
void make_room(Builder& b, char op, Value& x, Value& y) {
  const Range limit = full_range(promoted(x.type).scalar);
  const Wide share = op == '*' ? power_of_two(bit_width(limit.high) / 2) - 1 : limit.high / 2;
  Value& larger = x.range.magnitude() >= y.range.magnitude() ? x : y;
  Value& smaller = &larger == &x ? y : x;
  smaller = fit(b, smaller, around_zero(share));
  const Wide other = std::max<Wide>(smaller.range.magnitude(), 1);
  const Wide room = op == '*' ? limit.high / other : limit.high - other;
  larger = fit(b, larger, around_zero(power_of_two(bit_width(room + 1) - 1) - 1));
}

/// Folds of two operations mostly depend on how their constants are related.
Wide related_number(Builder& b, const Range& range) {
  const unsigned width = bit_width(range.high);
  const Wide ones = power_of_two(b.random.between(1, width)) - 1;
  const Wide run = (ones << b.random.below(width)) & (power_of_two(width) - 1);
  if (b.numbers.empty()) return run;
  const Wide n = b.numbers[b.numbers.size() - 1 - b.random.below(std::min<size_t>(b.numbers.size(), 3))];
  const Wide complement = range.low < 0 ? -n - 1 : range.high - n;
  const Wide power = n > 0 && n < width ? power_of_two(static_cast<unsigned>(n)) : bit_width(n);
  return b.random.pick(
      {n, n, n + 1, n - 1, complement, complement + 1, 2 * n, n / 2, power, power - 1, run, run});
}

}  // namespace

Wide interesting_number(Random& random, const Range& range) {
  const Wide count = range.high - range.low + 1;
  const Wide any = range.low + static_cast<Wide>(random.bits()) % count;
  const Wide power = power_of_two(random.below(bit_width(range.magnitude()) + 1));
  const Wide near = random.pick({-1, 0, 0, 1});
  const Wide small = random.between(1, 9);
  const Wide number = random.pick(
      {any, any, any, small, small, -small, power + near, power + near, near - power, range.low, range.high});
  return Range{number, number}.within(range) ? number : any;
}

Value constant(Builder& b, ElementType type, const Range& range) {
  b.use(type);
  if (type.lanes == 1 || type.lanes > 8 || b.random.chance(35))
    return literal(type, interesting_number(b.random, range));
  std::vector<std::string> lanes;
  Range seen{range.high, range.low};
  for (unsigned i = 0; i < type.lanes; ++i) {
    const Value one = literal({type.scalar}, interesting_number(b.random, range));
    lanes.push_back(one.text);
    seen = hull(seen, one.range);
  }
  return prefix(type, seen, "($)($)", {type, join(lanes)});
}

Value second_operand(Builder& b, const Want& want) {
  if (b.random.chance(70)) return b.expression(want);
  const Range range = b.stored_range(want.type.scalar);
  Value value = constant(b, want.type, range);
  if (b.take("related-constants", 60))
    value = literal(want.type, std::clamp(related_number(b, range), range.low, range.high));
  b.numbers.push_back(value.range.high);
  // Zero would erase the other operand, or the operation.
  return value.range.magnitude() == 0 ? literal(want.type, 3) : value;
}

Value fit(Builder& b, const Value& value, Range range) {
  if (value.range.within(range)) return value;
  const Range limit = full_range(value.type.scalar);
  range = {std::max(range.low, limit.low), std::min(range.high, limit.high)};
  return is_floating(value.type.scalar) ? fit_floating(b, value, range) : fit_integer(b, value, range);
}

Value convert(Builder& b, Value value, ElementType type) {
  b.use(type);
  if (value.type.lanes > 1 && value.type.lanes != type.lanes) {
    value = type.lanes > 1 && b.take("swizzles") ? swizzle(b, value, type.lanes)
                                                 : lane(value, b.random.below(value.type.lanes));
  }
  value = convert_scalar(b, value, type.scalar);
  return value.type == type ? value : prefix(type, value.range, "($)(@)", {type, value});
}

Value storable(Builder& b, const Value& value, ElementType type) {
  return fit(b, convert(b, value, type), b.stored_range(type.scalar));
}

Value lane(const Value& vector, unsigned index) {
  const std::string text = tight(vector) + ".s" + "0123456789abcdef"[index];
  return {text, {vector.type.scalar}, vector.range, vector.uniformity};
}

std::string lane_selector(Builder& b, ElementType of, const std::vector<unsigned>& lanes) {
  const bool letters = of.lanes <= 4 && b.random.chance(60);
  std::string text = letters ? "." : ".s";
  for (const unsigned index : lanes) text += (letters ? "xyzw" : "0123456789abcdef")[index];
  return text;
}

Value swizzle(Builder& b, const Value& vector, unsigned lanes) {
  std::vector<unsigned> picked(lanes);
  for (unsigned& index : picked) index = b.random.below(vector.type.lanes);
  const bool halves = vector.type.lanes == 2 * lanes && b.random.chance(70);
  const std::string selector =
      halves ? b.random.pick({".lo", ".hi", ".even", ".odd"}) : lane_selector(b, vector.type, picked);
  return {tight(vector) + selector, with_lanes(vector.type, lanes), vector.range, vector.uniformity};
}

ElementType promoted(ElementType type) {
  return type.lanes == 1 && type.scalar < Scalar::Int ? int_type : type;
}

Range range_of(char op, const Range& x, const Range& y) {
  if (op == '+') return x + y;
  if (op == '-') return x - y;
  if (op == '*') return x * y;
  if (op == '&' && x.low >= 0 && y.low >= 0) return up_to(std::min(x.high, y.high));
  return bitwise_hull(x, y);
}

Value arithmetic(Builder& b, char op, Value x, Value y) {
  ElementType type = promoted(x.type);
  const bool overflows = !range_of(op, x.range, y.range).within(full_range(type.scalar));
  const bool can_overflow = is_signed(type.scalar) && (op == '+' || op == '-' || op == '*');
  if (can_overflow && !b.take("signed-arithmetic", overflows ? 60 : 100)) {
    type.scalar = unsigned_of_size(size_of(type.scalar));
    x = cast(x, type.scalar);
    y = cast(y, type.scalar);
  } else if (overflows && !is_unsigned(type.scalar)) {
    make_room(b, op, x, y);
  }
  return infix(type, wrapped(range_of(op, x.range, y.range), type.scalar), "$ $ $",
               {x, std::string(1, op), y});
}

ElementType mask_type(ElementType of) {
  return of.lanes == 1 ? int_type : with_scalar(of, signed_of_size(size_of(of.scalar)));
}

Value comparison(const Value& x, std::string_view op, const Value& y) {
  return infix(mask_type(x.type), x.type.lanes == 1 ? up_to(1) : Range{-1, 0}, "$ $ $", {x, op, y});
}

}  // namespace clobber::gen
