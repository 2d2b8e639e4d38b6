#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

// X and Y are operands. K is a count, R the width less K, and H the width less 1. L is a mask of low bits, M
// and N are any numbers, Z is 0 and U is 1. Any values make a defined result, so near misses come by
// themselves.

/// These cannot overflow, so they suit signed types too.
constexpr std::array any_sign{
    "(X << K) >> K",
    "(X << K) >> R",
    "(X >> K) << K",
    "(X >> K) & L",
    "(X & ~(L << K)) | ((Y & L) << K)",
    "(X & M) | (Y & ~M)",
    "X ^ ((X ^ Y) & M)",
    "(X >> H) ^ Y",
    "(X & (U << K)) != Z ? Y | M : Y",
    "((X >> (Y & H)) & U) != Z ? X : Y",
    "X < Y ? X : Y",
    "X > M ? M : X < N ? N : X",
    "X < Y ? ~Z : X > Y ? U : Z",
    "X >= N && X <= M ? X : Y",
    "(X & M) == Z || (Y & M) == Z ? X : ~Y",
    "X % K == Z ? X / K : Y",
};
constexpr std::array wrapping{
    "(X << K) | (X >> R)",
    "(X << K) | (Y >> R)",
    "(X << (Y & H)) | (X >> (-Y & H))",
    "X & ((U << (Y & H)) - U)",
    "X & (X - U)",
    "X & -X",
    "((X & L) ^ (L / (U + U) + U)) - (L / (U + U) + U)",
    "(X + L) & ~L",
    "(X & Y) + ((X ^ Y) >> U)",
    "(X | Y) - ((X ^ Y) >> U)",
    "X + Y < X ? ~Z : X + Y",
    "X + Y + (X + Y < Y ? U : Z)",
    "X > Y ? X - Y : Z",
    "X > Y ? X - Y : Y - X",
    "(X ^ -(X >> H)) + (X >> H)",
    "X - N < M ? X : Y",
    "X - X / (Y | U) * (Y | U)",
    "(X & L) * (Y & L) + M",
};

Want short_operand(const Want& want, ElementType type) { return {type, want.most, want.depth > 2 ? 1U : 0U}; }

/// What optimisers recognise and turn into one instruction.
std::optional<Value> bit_idiom(Builder& b, const Want& want) {
  if (!want.integer() || b.subscripts > 0) return std::nullopt;
  const bool wraps = b.random.chance(50);
  const ElementType narrow =
      wraps ? with_scalar(want.type, unsigned_of_size(size_of(want.type.scalar))) : want.type;
  const ElementType type = wraps && promoted(narrow) != narrow ? uint_type : promoted(narrow);
  const Value x = convert(b, b.expression(short_operand(want, narrow)), type);
  const Value y = convert(b, b.expression(short_operand(want, narrow)), type);
  const unsigned width = bits_of(narrow.scalar);
  const auto some_bits = [&] {
    return b.random.chance(50) ? width / b.random.pick({2U, 4U}) : b.random.between(1, width - 1);
  };
  const auto number = [&](Wide n) { return fill("$", {literal(type, n)}); };
  const unsigned count = some_bits();
  const Wide low_mask = power_of_two(some_bits()) - 1;
  const Wide m = interesting_number(b.random, x.range);
  const Wide n = interesting_number(b.random, x.range);
  const char* pattern = wraps ? b.random.pick_from(wrapping) : b.random.pick_from(any_sign);
  const std::string text = substitute(pattern, {{'X', tight(x)},
                                                {'Y', tight(y)},
                                                {'K', number(count)},
                                                {'R', number(width - count)},
                                                {'H', number(width - 1)},
                                                {'L', number(low_mask)},
                                                {'M', number(std::max(m, n))},
                                                {'N', number(std::min(m, n))},
                                                {'Z', number(0)},
                                                {'U', number(1)}});
  const Uniformity uniformity = std::max(x.uniformity, mentions(pattern, "Y") ? y.uniformity : x.uniformity);
  return Value{text, type, full_range(type.scalar), uniformity, Binding::Infix};
}

std::optional<Value> byte_permutation(Builder& b, const Want& want) {
  if (!want.integer() || want.vector() || b.subscripts > 0) return std::nullopt;
  const ElementType type{size_of(want.type.scalar) == 8 ? Scalar::ULong : Scalar::UInt};
  const std::array words{b.expression(short_operand(want, type)), b.expression(short_operand(want, type))};
  const unsigned width = bits_of(type.scalar) / b.random.pick({4U, 4U, 2U});
  const unsigned parts = bits_of(type.scalar) / width;
  const bool reversed = b.random.chance(30);
  const Value mask = literal(type, power_of_two(width) - 1);
  std::vector<std::string> terms;
  for (unsigned to = 0; to < parts; ++to) {
    if (to > 0 && b.random.chance(10)) continue;
    const Value& word = words.at(reversed || to == 0 ? 0 : b.random.below(2));
    const unsigned from = reversed ? parts - 1 - to : b.random.below(parts);
    terms.push_back(fill("(($ >> $ & $) << $)", {word, from * width, mask, to * width}));
  }
  return Value{join(terms, " | "), type, full_range(type.scalar),
               std::max(words[0].uniformity, words[1].uniformity), Binding::Infix};
}

/// High products, averages and saturation, which back ends do in the narrow type again.
std::optional<Value> widening(Builder& b, const Want& want) {
  const unsigned size = std::min(size_of(want.type.scalar), 4U);
  const auto either_sign = [&](unsigned bytes) {
    return with_scalar(want.type, b.random.chance(50) ? signed_of_size(bytes) : unsigned_of_size(bytes));
  };
  const ElementType narrow = either_sign(size);
  const ElementType wide = promoted(either_sign(2 * size));
  if (!want.integer() || !b.allows(narrow) || !b.allows(wide)) return std::nullopt;
  const Value x = convert(b, b.expression(want.operand(narrow)), wide);
  const Value y =
      convert(b, second_operand(b, want.operand(b.random.chance(80) ? narrow : either_sign(size))), wide);
  const char op = b.random.pick({'*', '*', '+', '-'});
  Value result = arithmetic(b, op, x, y);
  if (b.random.chance(35)) {
    const Range limits = full_range(narrow.scalar);
    const Range range{std::max(limits.low, full_range(result.type.scalar).low), limits.high};
    return postfix(result.type, range, "min(max(@, @), @)",
                   {result, literal(result.type, range.low), literal(result.type, range.high)});
  }
  const unsigned count = op == '*' ? 8 * size - b.random.below(2) : b.random.pick({1U, 1U, 8 * size});
  if (b.random.chance(40)) result = arithmetic(b, '+', result, literal(result.type, power_of_two(count - 1)));
  return infix(result.type, {result.range.low >> count, result.range.high >> count}, "$ >> $",
               {result, literal({result.type.scalar}, count)});
}

/// Most algebraic rewrites need an operand to occur twice.
std::optional<Value> related_operands(Builder& b, const Want& want) {
  if (!b.function().focus.empty() || b.subscripts > 0) return std::nullopt;
  const Want leaf{want.type, want.most, 0};
  Value value;
  b.focus_on({b.expression(leaf), b.expression(leaf)},
             [&] { value = b.expression({want.type, want.most, 3}); });
  return value;
}

}  // namespace

void add_idioms(Rules& rules) {
  rules.operators.insert(rules.operators.end(), {{"bit-idioms", 9, bit_idiom},
                                                 {"byte-permutations", 3, byte_permutation},
                                                 {"widening", 6, widening},
                                                 {"related-operands", 5, related_operands}});
}

}  // namespace clobber::gen
