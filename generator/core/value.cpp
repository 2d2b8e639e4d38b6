#include "generator/core/value.hpp"

#include <algorithm>
#include <cctype>

namespace clobber::gen {
namespace {

Wide capped_product(Wide a, Wide b) {
  constexpr unsigned cap = 100;
  if (bit_width(a < 0 ? -a : a) + bit_width(b < 0 ? -b : b) <= cap) return a * b;
  return (a < 0) == (b < 0) ? power_of_two(cap) : -power_of_two(cap);
}

std::string digits(Wide number, unsigned base) {
  std::string text;
  for (Wide rest = number < 0 ? -number : number; rest != 0 || text.empty(); rest /= base) {
    text.insert(text.begin(), "0123456789abcdef"[static_cast<size_t>(rest % base)]);
  }
  return number < 0 ? "-" + text : text;
}

std::string scalar_literal(Scalar scalar, Wide number) {
  std::string decimal = digits(number, 10);
  const std::string natural = number > 9999 ? "0x" + digits(number, 16) : decimal;
  // The least value of a signed type has no literal, since its magnitude does not fit.
  const bool least = number == full_range(scalar).low;
  switch (scalar) {
    case Scalar::Int: return least ? "INT_MIN" : decimal;
    case Scalar::UInt: return natural + "u";
    case Scalar::Long: return least ? "LONG_MIN" : decimal + "L";
    case Scalar::ULong: return natural + "UL";
    case Scalar::Float: return decimal + ".0f";
    case Scalar::Double: return decimal + ".0";
    default: return fill("($)$", {name_of(scalar), decimal});
  }
}

bool in_identifier(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

Range operator+(const Range& a, const Range& b) { return {a.low + b.low, a.high + b.high}; }
Range operator-(const Range& a, const Range& b) { return {a.low - b.high, a.high - b.low}; }

Range operator*(const Range& a, const Range& b) {
  const auto [low, high] = std::minmax({capped_product(a.low, b.low), capped_product(a.low, b.high),
                                        capped_product(a.high, b.low), capped_product(a.high, b.high)});
  return {low, high};
}

Range hull(const Range& a, const Range& b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Range bitwise_hull(const Range& a, const Range& b) {
  const Range both = hull(a, b);
  const Wide limit = power_of_two(bit_width(std::max(both.high, -both.low - 1)));
  return {both.low < 0 ? -limit : 0, limit - 1};
}

unsigned bit_width(Wide magnitude) {
  unsigned width = 0;
  for (; magnitude > 0; magnitude >>= 1) ++width;
  return width;
}

Range full_range(Scalar scalar) {
  if (scalar == Scalar::Half) return around_zero(power_of_two(11) - 1);
  if (scalar == Scalar::Float) return around_zero(power_of_two(24) - 1);
  if (scalar == Scalar::Double) return around_zero(power_of_two(31) - 1);
  const Wide count = power_of_two(bits_of(scalar));
  return is_signed(scalar) ? Range{-count / 2, count / 2 - 1} : up_to(count - 1);
}

Range wrapped(const Range& range, Scalar scalar) {
  return range.within(full_range(scalar)) ? range : full_range(scalar);
}

Scalar signed_of_size(unsigned size) { return static_cast<Scalar>(2 * (bit_width(size) - 1)); }
Scalar unsigned_of_size(unsigned size) { return static_cast<Scalar>(2 * bit_width(size) - 1); }

std::string tight(const std::string& text, Binding binding) {
  return binding == Binding::Postfix ? text : "(" + text + ")";
}

Piece::Piece(Wide number) : text(digits(number, 10)) {}

std::string fill(std::string_view pattern, Pieces pieces) {
  std::string text;
  const Piece* piece = pieces.begin();
  for (const char c : pattern) {
    if ((c != '$' && c != '@') || piece == pieces.end()) {
      text += c;
      continue;
    }
    text += c == '$' && piece->binding == Binding::Infix ? "(" + piece->text + ")" : piece->text;
    ++piece;
  }
  return text;
}

std::string substitute(std::string_view pattern, const std::map<char, std::string>& texts) {
  std::string text;
  for (const char c : pattern) text += texts.contains(c) ? texts.at(c) : std::string(1, c);
  return text;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != items.data()) text += separator;
    text += item;
  }
  return text;
}

bool mentions(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !in_identifier(text[at - 1])) && (end == text.size() || !in_identifier(text[end])))
      return true;
  }
  return false;
}

Value compose(ElementType type, Range range, Binding binding, std::string_view pattern, Pieces pieces) {
  Uniformity uniformity = Uniformity::Constant;
  for (const Piece& piece : pieces) uniformity = std::max(uniformity, piece.uniformity);
  return {fill(pattern, pieces), type, range, uniformity, binding};
}

Value literal(ElementType type, Wide number) {
  const std::string text = scalar_literal(type.scalar, number);
  if (type.lanes > 1) return prefix(type, {number, number}, "($)($)", {type, text});
  return compose(type, {number, number}, in_identifier(text.front()) ? Binding::Postfix : Binding::Prefix,
                 "$", {text});
}

}  // namespace clobber::gen
