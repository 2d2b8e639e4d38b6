#pragma once

#include "generator/core/builder.hpp"

/// Operations on values that are defined for every value in their operands' ranges. A guard is added only
/// where the ranges call for one.
namespace clobber::gen {

/// A number in the range: often small, an end of the range, or next to a power of two.
Wide interesting_number(Random& random, const Range& range);
/// A literal with an interesting number in each lane.
Value constant(Builder& b, ElementType type, const Range& range);
/// An expression, or now and then a literal.
Value second_operand(Builder& b, const Want& want);

/// The value, folded into `range` if it may lie outside. The range has a number that is not negative.
Value fit(Builder& b, const Value& value, Range range);
/// Any number to any other type. Lanes are picked or repeated.
Value convert(Builder& b, Value value, ElementType type);
/// Converted, and fitted to what a variable of the type may hold.
Value storable(Builder& b, const Value& value, ElementType type);
Value lane(const Value& vector, unsigned index);
/// Any lanes of a vector, in any order.
Value swizzle(Builder& b, const Value& vector, unsigned lanes);
/// ".s02" or ".xz".
std::string lane_selector(Builder& b, ElementType of, const std::vector<unsigned>& lanes);

/// The type that C computes in: int for a narrow scalar.
ElementType promoted(ElementType type);
/// The range of `x op y` over whole numbers, where `op` is one of + - * & | ^.
Range range_of(char op, const Range& x, const Range& y);
/// `x op y` for operands of one type. The result's type may differ.
Value arithmetic(Builder& b, char op, Value x, Value y);
/// `x op y` as an int that is 0 or 1, or for vectors as a signed vector of 0 and -1.
Value comparison(const Value& x, std::string_view op, const Value& y);
ElementType mask_type(ElementType of);

}  // namespace clobber::gen
