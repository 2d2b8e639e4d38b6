#pragma once

#include "generator/core/builder.hpp"

/// Finding, reading, declaring and changing objects, without a race or a loss of uniformity.
namespace clobber::gen {

struct Query {
  Access access = Access::Read;
  /// The part to find.
  std::function<bool(const Type&)> matches = &Type::is_number;
  Uniformity most = Uniformity::Item;
  /// If set, only whole objects that it accepts are searched.
  std::function<bool(const Place&)> accepts;
  /// True if the part must be one that a pointer can point to.
  bool addressable = false;
};
inline auto is_type(const Type& wanted) {
  return [wanted](const Type& type) { return type == wanted; };
}
/// A one-dimensional array of numbers.
inline bool is_row(const Type& type) { return type.is_array() && type.item().is_number(); }
inline bool varies(const Place& place) { return place.uniformity == Uniformity::Item; }

/// A part of an object in scope that may be accessed here. The caller accesses it before any further barrier.
std::optional<Place> find_place(Builder& b, const Query& query);
/// Any part that matches; `whole.type` contains one.
Place descend(Builder& b, Place whole, const Query& query);
Place subscript(const Place& array, const Piece& index);
Place member(const Place& record, const Field& field);
/// `&place`.
Value address(const Place& place);
Value read(Builder& b, const Place& number);

/// A uint in the range, if possible a variable that needs no guard.
Value bounded(Builder& b, const Range& range, Uniformity most = Uniformity::Item);

/// Brings a read-only name for a value into scope.
void add_alias(Builder& b, const Value& value);
/// Declares a variable that keeps this value, and with it the value's exact range.
Value declare_value(Builder& b, const Value& value);
/// Declares a variable that may change. A uniform one may only be declared where control is uniform.
Place declare_variable(Builder& b, const Type& type, Uniformity uniformity);
/// A braced initialiser, or for a number an expression. `most` may be Constant.
std::string initialiser(Builder& b, const Type& type, Uniformity most);

void assign(Builder& b, const Place& number, const Value& value);
/// Changes a number so that both its old value and `value` matter.
void update(Builder& b, const Place& number, const Value& value);
/// Makes every scalar of the value or object matter to the output.
void absorb(Builder& b, const Value& value);
void absorb(Builder& b, const Place& place);
/// Absorbs what the innermost places, from `first` on, still hold, and takes them out of scope.
void close_scope(Builder& b, size_t first);

}  // namespace clobber::gen
