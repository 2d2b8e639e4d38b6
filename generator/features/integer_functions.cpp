#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// Calls a built-in whose `count` parameters and result all have the wanted type.
Value call(Builder& b, const Want& want, const char* name, unsigned count) {
  const Range range = full_range(want.type.scalar);
  const Value x = b.expression(want.operand());
  if (count == 1) return postfix(want.type, up_to(bits_of(want.type.scalar)), "$(@)", {name, x});
  Value y = second_operand(b, want.operand());
  if (y.text == x.text) y = constant(b, want.type, range);
  if (count == 2) return postfix(want.type, range, "$(@, @)", {name, x, y});
  return postfix(want.type, range, "$(@, @, @)", {name, x, y, second_operand(b, want.operand())});
}

std::optional<Value> upsample(Builder& b, const Want& want) {
  const unsigned half = size_of(want.type.scalar) / 2;
  if (half == 0 || !b.allows(ElementType{signed_of_size(half)})) return std::nullopt;
  const ElementType low = with_scalar(want.type, unsigned_of_size(half));
  const ElementType high = is_signed(want.type.scalar) ? with_scalar(low, signed_of_size(half)) : low;
  return postfix(want.type, full_range(want.type.scalar), "upsample(@, @)",
                 {b.expression(want.operand(high)), b.expression(want.operand(low))});
}

std::optional<Value> bit_function(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  switch (b.random.below(6)) {
    case 0: return call(b, want, b.language >= 200 && b.random.chance(50) ? "ctz" : "clz", 1);
    case 1: return call(b, want, "popcount", 1);
    case 2: return call(b, want, "bitselect", 3);
    case 3: return upsample(b, want);
    default: return call(b, want, "rotate", 2);
  }
}

std::optional<Value> saturating_function(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  return b.random.chance(35) ? call(b, want, "mad_sat", 3)
                             : call(b, want, b.random.pick({"add_sat", "sub_sat"}), 2);
}

/// The operands keep within 24 bits, and a signed result within its type.
Value multiply24(Builder& b, const Want& want) {
  const bool wraps = is_unsigned(want.type.scalar);
  const unsigned bits = wraps ? 24 : b.random.between(7, 23);
  const Value x = fit(b, b.expression(want.operand()), around_zero(power_of_two(bits) - 1));
  const Value y = fit(b, b.expression(want.operand()), around_zero(power_of_two(wraps ? 24 : 30 - bits) - 1));
  if (b.random.chance(50))
    return postfix(want.type, wrapped(x.range * y.range, want.type.scalar), "mul24(@, @)", {x, y});
  const Value z = fit(b, b.expression(want.operand()), around_zero(power_of_two(wraps ? 32 : 30) - 1));
  return postfix(want.type, wrapped(x.range * y.range + z.range, want.type.scalar), "mad24(@, @, @)",
                 {x, y, z});
}

std::optional<Value> multiply_function(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  if (size_of(want.type.scalar) == 4 && b.random.chance(45)) return multiply24(b, want);
  return b.random.chance(50) ? call(b, want, "mul_hi", 2) : call(b, want, "mad_hi", 3);
}

std::optional<Value> range_function(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const ElementType magnitude = with_scalar(want.type, unsigned_of_size(size_of(want.type.scalar)));
  const Value x = b.expression(want.operand());
  if (is_signed(want.type.scalar) && b.random.chance(25))
    return postfix(magnitude, up_to(x.range.magnitude()), "abs(@)", {x});
  const Value y = second_operand(b, want.operand());
  const Range both = hull(x.range, y.range);
  if (b.random.chance(20)) return postfix(magnitude, up_to(both.high - both.low), "abs_diff(@, @)", {x, y});
  if (b.random.chance(20)) {
    const Value high =
        literal(want.type, interesting_number(b.random, {y.range.high, full_range(want.type.scalar).high}));
    return postfix(want.type, both, "clamp(@, @, @)", {x, y, high});
  }
  return postfix(want.type, both, "$(@, @)", {b.random.pick({"min", "max", "hadd", "rhadd"}), x, y});
}

}  // namespace

void add_integer_functions(Rules& rules) {
  rules.operators.insert(rules.operators.end(), {{"bit-functions", 7, bit_function},
                                                 {"saturating-functions", 6, saturating_function},
                                                 {"multiply-functions", 6, multiply_function},
                                                 {"range-functions", 7, range_function}});
}

}  // namespace clobber::gen
