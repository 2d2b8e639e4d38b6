#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// The wanted type if it is floating, or else float with as many lanes.
Want floating_operand(const Want& want) {
  return want.operand(want.integer() ? with_scalar(want.type, Scalar::Float) : want.type);
}

Value small_float(Builder& b, const Want& want) { return storable(b, b.expression(want), want.type); }

/// `value / 2^k`, exactly. Its range is only a bound, since it need not be whole.
Value fraction(Builder& b, const Value& value,
               std::initializer_list<const char*> factors = {"0.5", "0.25", "0.125", "0.75"}) {
  const char* pattern = value.type.scalar == Scalar::Half    ? "$ * (half)$f"
                        : value.type.scalar == Scalar::Float ? "$ * $f"
                                                             : "$ * $";
  return infix(value.type, hull(value.range, {}), pattern, {value, b.random.pick(factors)});
}

const char* rounding_mode(Builder& b) { return b.random.pick({"", "_rte", "_rtz", "_rtp", "_rtn"}); }

std::optional<Value> fused(Builder& b, const Want& want) {
  if (want.integer() && b.random.chance(80)) return std::nullopt;
  // In half precision it has an error bound.
  if (want.type.scalar == Scalar::Half) return std::nullopt;
  const Want operand = floating_operand(want);
  const Value x = small_float(b, operand);
  const Value y = small_float(b, operand);
  const Value z = small_float(b, operand);
  return postfix(operand.type, x.range * y.range + z.range, "fma(@, @, @)", {x, y, z});
}

/// The sum of products that compilers like to contract. Being exact, it comes out the same if they do.
std::optional<Value> multiply_add(Builder& b, const Want& want) {
  if (want.integer()) return std::nullopt;
  const Value x = b.expression(want.operand());
  const Value product = arithmetic(b, '*', x, second_operand(b, want.operand()));
  const char op = b.random.pick({'+', '-'});
  return arithmetic(b, op, b.expression(want.operand()), product);
}

std::optional<Value> rounded(Builder& b, const Want& want) {
  const Value x = fraction(b, small_float(b, floating_operand(want)));
  if (b.random.chance(55))
    return postfix(x.type, x.range, "$(@)", {b.random.pick({"floor", "ceil", "trunc", "rint", "round"}), x});
  const ElementType type = with_scalar(want.type, want.integer() ? want.type.scalar : Scalar::Int);
  const bool saturate = !x.range.within(full_range(type.scalar));
  return postfix(type, wrapped(x.range, type.scalar), "convert_$$$(@)",
                 {type, saturate ? "_sat" : "", rounding_mode(b), x});
}

/// The sign of a zero never shows, as every result is converted or added to 0 before it is stored.
std::optional<Value> exact_function(Builder& b, const Want& want) {
  if (want.integer() && b.random.chance(80)) return std::nullopt;
  const Want operand = floating_operand(want);
  const ElementType type = operand.type;
  const Value x = small_float(b, operand);
  const Range either_sign = around_zero(x.range.magnitude());
  switch (b.random.below(10)) {
    case 5:
      return postfix(type, around_zero(20), "clamp(@, @, @)",
                     {x, literal(type, -20), literal(type, b.random.between(0, 20))});
    case 0: return postfix(type, up_to(x.range.magnitude()), "fabs(@)", {x});
    case 1: return postfix(type, around_zero(1), "sign(@)", {x});
    case 2:
      return postfix(type, either_sign, "$(@, @)",
                     {b.random.pick({"fmod", "remainder"}), x, literal(type, b.random.between(2, 30))});
    case 3:
      return postfix(type, either_sign * up_to(8), "ldexp(@, @)",
                     {x, fit(b, b.expression(want.operand(with_scalar(type, Scalar::Int))), up_to(3))});
    case 4:
      return postfix(
          type, either_sign, "copysign(@, $ - $)",
          {x, fraction(b, small_float(b, operand), {"0.5"}), fraction(b, literal(type, 1), {"0.25"})});
    default: break;
  }
  const Value y = small_float(b, operand);
  if (b.random.chance(15)) return postfix(type, up_to(1), "step(@, @)", {x, y});
  if (b.random.chance(15)) return postfix(type, hull(x.range - y.range, {}), "fdim(@, @)", {x, y});
  return postfix(type, hull(x.range, y.range), "$(@, @)",
                 {b.random.pick({"fmin", "fmax", "min", "max", "maxmag", "minmag"}), x, y});
}

/// Any float but a denormal, which a device may flush.
Value any_float(Builder& b, const Want& want) {
  const ElementType type = with_scalar(want.type, Scalar::Float);
  return postfix(type, {}, "as_$($ | $)",
                 {type, b.expression(want.operand(with_scalar(type, Scalar::UInt))),
                  b.random.pick({"0x40000000u", "0x7f800000u", "0x3c000000u"})});
}

std::optional<Value> special_float(Builder& b, const Want& want) {
  if (!want.integer()) return std::nullopt;
  const ElementType truth = with_scalar(want.type, Scalar::Int);
  const ElementType bits = with_scalar(want.type, Scalar::UInt);
  switch (b.random.below(4)) {
    case 0:
      return postfix(truth, around_zero(1), "$(@)",
                     {b.random.pick({"isnan", "isinf", "isfinite", "isnormal"}), any_float(b, want)});
    case 1:
      return postfix(
          truth, around_zero(1), "$(@, @)",
          {b.random.pick({"isless", "isgreaterequal", "islessgreater", "isnotequal", "isunordered"}),
           any_float(b, want), any_float(b, want)});
    case 2:
      return postfix(want.type, full_range(want.type.scalar), "convert_$_sat$(@)",
                     {want.type, rounding_mode(b), any_float(b, want)});
    default:
      return postfix(
          bits, full_range(Scalar::UInt), "as_$(convert_$$(@))",
          {bits, with_scalar(bits, Scalar::Float), rounding_mode(b), b.expression(want.operand())});
  }
}

bool split_function(Builder& b) {
  ElementType type = b.number_type();
  if (type.scalar != Scalar::Double) type.scalar = Scalar::Float;
  const Value x = small_float(b, {type, Uniformity::Item, 1});
  const unsigned form = b.random.below(4);
  const Value part{b.name("v"), form < 2 ? type : with_scalar(type, Scalar::Int),
                   form < 2 ? hull(x.range, {}) : around_zero(127)};
  b.line("$ $;", {part.type, part});
  if (form < 2) {
    declare_value(
        b, infix(type, around_zero(8), "$(@, &$) * 8", {form == 0 ? "modf" : "fract", fraction(b, x), part}));
  } else if (form == 2) {
    declare_value(b, infix(type, around_zero(16384), "frexp(@, &$) * 16384", {x, part}));
  } else {
    // Seven bits of the quotient are promised.
    declare_value(b, postfix(type, around_zero(30), "remquo(@, @, &$)",
                             {fit(b, x, around_zero(255)), literal(type, b.random.between(3, 30)), part}));
  }
  absorb(b, part);
  return true;
}

/// Through the work-item's own part of a buffer, rounding on the way in. Adding 0 turns -0 into 0.
bool half_storage(Builder& b) {
  if (b.pure() || b.kernel.shape.items() > 1024) return false;
  const unsigned lanes = b.random.chance(50) ? b.lane_count() : 1;
  const ElementType type = with_lanes({Scalar::Float}, lanes);
  const std::string width = lanes == 1 ? "" : fill("$", {lanes});
  const std::string buffer =
      add_buffer(b, uint_type, (lanes * b.kernel.shape.items() + 1) / 2, Access::Write, Range{}).text;
  b.kernel.resources.back().declaration = "global half *" + buffer;
  const Value value = fit(b, b.expression(type), around_zero(32767));
  const std::string& id = b.kernel.global_index;
  b.line("vstore_half$$($ + 0.0f, $, $);", {width, rounding_mode(b), value, id, buffer});
  const Range range = around_zero(power_of_two(bit_width(value.range.magnitude())));
  declare_value(b, {fill("vload_half$($, $)", {width, id, buffer}), type, range});
  return true;
}

/// Adding 0 turns -0 into 0.
bool store_float(Builder& b) {
  const ElementType type = b.number_type();
  if (b.pure() || !is_floating(type.scalar)) return false;
  b.line("$ = $ + $;", {add_output(b, type).text, b.expression(type), literal({type.scalar}, 0)});
  return true;
}

/// A result with an error bound may go nowhere but straight to the output.
bool math_function(Builder& b) {
  if (b.pure()) return false;
  ElementType type = b.number_type();
  if (type.scalar != Scalar::Double) type.scalar = Scalar::Float;
  const auto argument = [&](Wide low) {
    return fraction(b, fit(b, b.expression({type, Uniformity::Item, 1}), {low, 63}), {"0.125", "0.25"});
  };
  const unsigned form = b.random.below(type.lanes <= 4 ? 4 : 3);
  const std::string output = add_output(b, form == 3 ? with_lanes(type, 1) : type).text;
  switch (form) {
    case 3:
      if (b.random.chance(40)) {
        b.line("$ = length(@);", {output, argument(1)});
      } else {
        b.line("$ = $(@, @);", {output, b.random.pick({"dot", "distance"}), argument(1), argument(1)});
      }
      break;
    case 0:
      b.line("$ = $(@);",
             {output,
              b.random.pick({"sin", "cos", "tan", "exp", "exp2", "exp10", "expm1", "atan", "sinh", "cosh",
                             "tanh", "asinh", "cbrt", "erf", "erfc", "sinpi", "cospi"}),
              argument(1)});
      break;
    case 1:
      b.line(
          "$ = $(@);",
          {output, b.random.pick({"sqrt", "rsqrt", "log", "log2", "log10", "log1p", "tgamma"}), argument(9)});
      break;
    default:
      b.line("$ = $(@, @);",
             {output, b.random.pick({"pow", "powr", "atan2", "hypot"}), argument(1), argument(1)});
  }
  return true;
}

}  // namespace

void add_floats(Rules& rules) {
  rules.operators.insert(rules.operators.end(), {{"floating-point", 10, multiply_add},
                                                 {"fma", 12, fused},
                                                 {"rounding", 3, rounded},
                                                 {"exact-functions", 12, exact_function},
                                                 {"special-floats", 4, special_float}});
  rules.statements.insert(rules.statements.end(), {{"split-functions", 4, split_function},
                                                   {"half-storage", 4, half_storage},
                                                   {"floating-point", 3, store_float},
                                                   {"math-functions", 5, math_function}});
}

}  // namespace clobber::gen
