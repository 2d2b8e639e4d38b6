#pragma once

#include <concepts>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/scalar.hpp"

namespace clobber::gen {

/// Holds any value of any OpenCL integer type.
__extension__ using Wide = __int128;

/// The whole numbers from `low` to `high`. Floating-point values are whole numbers too, so never rounded.
struct Range {
  Wide low = 0;
  Wide high = 0;

  bool within(const Range& other) const { return low >= other.low && high <= other.high; }
  Wide magnitude() const { return high > -low ? high : -low; }
};
Range operator+(const Range& a, const Range& b);
Range operator-(const Range& a, const Range& b);
/// Huge products are capped, at a size that no type holds.
Range operator*(const Range& a, const Range& b);
Range hull(const Range& a, const Range& b);
/// Covers `&`, `|` and `^` of values in the two ranges.
Range bitwise_hull(const Range& a, const Range& b);
constexpr Range up_to(Wide high) { return {0, high}; }
constexpr Range around_zero(Wide magnitude) { return {-magnitude, magnitude}; }
constexpr Wide power_of_two(unsigned exponent) { return Wide{1} << exponent; }
unsigned bit_width(Wide magnitude);

/// Every value of an integer type. For floating point, whole numbers that are exact and that fit an int.
Range full_range(Scalar scalar);
/// `range` if the type holds it, else all that a wrapped value may be.
Range wrapped(const Range& range, Scalar scalar);

constexpr unsigned bits_of(Scalar scalar) { return 8 * size_of(scalar); }
constexpr bool is_unsigned(Scalar scalar) { return !is_floating(scalar) && !is_signed(scalar); }
Scalar signed_of_size(unsigned size);
Scalar unsigned_of_size(unsigned size);
constexpr ElementType int_type{Scalar::Int};
constexpr ElementType uint_type{Scalar::UInt};
constexpr ElementType with_scalar(ElementType type, Scalar scalar) { return {scalar, type.lanes}; }
constexpr ElementType with_lanes(ElementType type, unsigned lanes) {
  return {type.scalar, static_cast<uint8_t>(lanes)};
}

/// Who is sure to agree on a value: the compiler too, a work-group, or nobody.
enum class Uniformity : uint8_t { Constant, Group, Item };

/// How loosely an expression's outermost operator binds.
enum class Binding : uint8_t { Postfix, Prefix, Infix };

/// An expression with no side effects. Its C type is exactly `type`, and every lane lies in `range`.
struct Value {
  std::string text;
  ElementType type;
  Range range;
  Uniformity uniformity = Uniformity::Item;
  Binding binding = Binding::Postfix;
};

/// In parentheses unless a postfix operator can follow it.
std::string tight(const std::string& text, Binding binding);
inline std::string tight(const Value& value) { return tight(value.text, value.binding); }

/// Something to put into a pattern.
struct Piece {
  Piece(std::string piece) : text(std::move(piece)) {}
  Piece(std::string_view piece) : text(piece) {}
  Piece(const char* piece) : text(piece) {}
  Piece(ElementType type) : text(type.name()) {}
  Piece(const Value& value) : text(value.text), binding(value.binding), uniformity(value.uniformity) {}
  Piece(Wide number);
  template <std::integral Number>
  Piece(Number number) : Piece(static_cast<Wide>(number)) {}

  std::string text;
  Binding binding = Binding::Postfix;
  Uniformity uniformity = Uniformity::Constant;
};
using Pieces = std::initializer_list<Piece>;

/// Replaces each `$` with the next piece as an operand, in parentheses if need be, and each `@` with the next
/// piece as it is. The braces of the list fix the order in which the pieces are computed.
std::string fill(std::string_view pattern, Pieces pieces);
/// Replaces every character that is a key, wherever and however often it stands.
std::string substitute(std::string_view pattern, const std::map<char, std::string>& texts);
std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");
/// True if `name` occurs in `text` as a whole identifier.
bool mentions(std::string_view text, std::string_view name);

/// A filled pattern as a value, as uniform as the least uniform of its pieces.
Value compose(ElementType type, Range range, Binding binding, std::string_view pattern, Pieces pieces);
inline Value infix(ElementType type, Range range, std::string_view pattern, Pieces pieces) {
  return compose(type, range, Binding::Infix, pattern, pieces);
}
inline Value prefix(ElementType type, Range range, std::string_view pattern, Pieces pieces) {
  return compose(type, range, Binding::Prefix, pattern, pieces);
}
inline Value postfix(ElementType type, Range range, std::string_view pattern, Pieces pieces) {
  return compose(type, range, Binding::Postfix, pattern, pieces);
}

/// `number` in every lane. The type holds it.
Value literal(ElementType type, Wide number);

}  // namespace clobber::gen
