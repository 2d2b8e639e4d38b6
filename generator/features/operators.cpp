#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

std::optional<Value> binary(Builder& b, const Want& want) {
  const char op = want.integer() ? b.random.pick({'+', '+', '+', '-', '-', '*', '*', '^', '^', '&', '|'})
                                 : b.random.pick({'+', '-', '*'});
  Value x = b.expression(want.operand());
  Value y = second_operand(b, want.operand());
  if (x.text == y.text && op != '*') y = literal(want.type, b.random.between(1, 9));
  if (b.random.chance(20)) std::swap(x, y);
  return arithmetic(b, op, x, y);
}

std::optional<Value> unary(Builder& b, const Want& want) {
  Value x = b.expression(want.operand());
  const ElementType type = promoted(x.type);
  const Range full = full_range(type.scalar);
  if (want.integer() && b.random.chance(50))
    return prefix(type, wrapped(Range{-1, -1} - x.range, type.scalar), "~$", {x});
  if (is_signed(type.scalar)) x = fit(b, x, around_zero(full.high));
  return Value{"-" + (x.text.front() == '-' ? tight(x) : fill("$", {x})), type,
               wrapped(Range{} - x.range, type.scalar), x.uniformity, Binding::Prefix};
}

/// Mixes types, so that values pass through conversions.
std::optional<Value> other_type(Builder& b, const Want& want) {
  const ElementType type = with_scalar(want.type, b.number_type().scalar);
  if (type == want.type) return std::nullopt;
  return b.expression({type, want.most, want.depth});
}

std::optional<Value> division(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const ElementType type = promoted(want.type);
  Value x = b.expression(want.operand());
  Value y = second_operand(b, want.operand());
  if (b.random.chance(50)) y = fit(b, y, around_zero(b.random.pick({7, 15, 127})));
  if (y.range.low <= 0 && y.range.high >= 0)
    y = convert(b, arithmetic(b, '|', y, literal(want.type, 1)), want.type);
  if (y.range.low < 0) x = fit(b, x, around_zero(full_range(type.scalar).high));
  const bool negative = x.range.low < 0 || y.range.low < 0;
  const bool remainder = b.random.chance(50);
  const Wide most = remainder ? std::min(x.range.magnitude(), y.range.magnitude()) : x.range.magnitude();
  return infix(type, wrapped({negative ? -most : 0, most}, type.scalar), "$ $ $",
               {x, remainder ? "%" : "/", y});
}

/// OpenCL C takes the count modulo the width, so it needs no guard.
std::optional<Value> shift(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const ElementType type = promoted(want.type);
  const Value x = b.expression(want.operand());
  const unsigned useful = std::clamp(bit_width(x.range.magnitude()), 2U, bits_of(want.type.scalar)) - 1;
  const Value count = b.random.chance(50) ? literal({type.scalar}, b.random.between(1, useful))
                                          : b.expression(want.operand());
  if (b.random.chance(50)) return infix(type, hull(x.range, {}), "$ >> $", {x, count});
  const bool unmasked = count.range.within(up_to(bits_of(type.scalar) - 1));
  const Range range = unmasked ? x.range * Range{1, power_of_two(count.range.high)} : full_range(type.scalar);
  return infix(type, wrapped(range, type.scalar), "$ << $", {x, count});
}

std::optional<Value> choice(Builder& b, const Want& want) {
  if (b.subscripts > 0) return std::nullopt;
  Value test = condition(b, want.most);
  if (b.random.chance(20)) return test;
  const Value x = b.expression(want.operand());
  const Value y = second_operand(b, want.operand());
  const ElementType selector{signed_of_size(size_of(want.type.scalar))};
  if (!want.vector() && b.allows(selector) && b.random.chance(20)) {
    return postfix(want.type, hull(x.range, y.range), "select(@, @, @)", {x, y, convert(b, test, selector)});
  }
  return infix(promoted(want.type), hull(x.range, y.range), "$ ? $ : $", {test, x, y});
}

std::optional<Value> logical(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const ElementType type = mask_type(want.type);
  const Range range = want.vector() ? Range{-1, 0} : up_to(1);
  const Value x = fit(b, b.expression(want.operand()), up_to(3));
  if (b.random.chance(35)) return prefix(type, range, "!$", {x});
  return infix(type, range, "$ $ $",
               {x, b.random.pick({"&&", "||"}), fit(b, b.expression(want.operand()), up_to(1))});
}

std::optional<Value> saturating_conversion(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const Value x = b.expression(want.operand(
      with_scalar(want.type, b.random.chance(50) ? b.integer_scalar() : b.number_type().scalar)));
  const Range full = full_range(want.type.scalar);
  const Range range{std::clamp(x.range.low, full.low, full.high),
                    std::clamp(x.range.high, full.low, full.high)};
  return postfix(want.type, range, "convert_$_sat(@)", {want.type, x});
}

std::optional<Value> reinterpretation(Builder& b, const Want& want) {
  if (!want.integer() || want.type.lanes == 3) return std::nullopt;
  const Scalar scalar = b.integer_scalar();
  const unsigned lanes = want.type.size() / size_of(scalar);
  if (lanes == 0 || lanes > 16 || scalar == want.type.scalar || !b.allows(with_lanes({scalar}, lanes)))
    return std::nullopt;
  return postfix(want.type, full_range(want.type.scalar), "as_$(@)",
                 {want.type, b.expression(want.operand(with_lanes({scalar}, lanes)))});
}

std::optional<Value> odd_syntax(Builder& b, const Want& want) {
  const Value x = b.expression(want.operand());
  switch (b.random.below(4)) {
    case 0: return postfix(x.type, x.range, "((@))", {x});
    case 1:
      return postfix(x.type, x.range, "((void)$, @)", {b.expression({b.number_type(), want.most, 0}), x});
    case 2: return Value{"+" + tight(x), promoted(x.type), x.range, x.uniformity, Binding::Prefix};
    default: break;
  }
  const ElementType measured = b.number_type();
  b.use(measured);
  const Value size =
      prefix(uint_type, {1, 128}, b.random.chance(50) ? "(uint)sizeof($)" : "(uint)vec_step($)", {measured});
  return arithmetic(b, '+', x, convert(b, size, x.type));
}

}  // namespace

void add_operators(Rules& rules) {
  rules.operators.insert(rules.operators.end(), {{{}, 50, binary},
                                                 {{}, 10, unary},
                                                 {{}, 8, other_type},
                                                 {"division", 6, division},
                                                 {"shifts", 7, shift},
                                                 {"conditional-operator", 5, choice},
                                                 {"short-circuit", 1, logical},
                                                 {"saturating-conversions", 5, saturating_conversion},
                                                 {"reinterpretation", 7, reinterpretation},
                                                 {"odd-syntax", 3, odd_syntax}});
}

}  // namespace clobber::gen
