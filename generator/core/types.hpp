#pragma once

#include <functional>
#include <string>
#include <vector>

#include "corpus/scalar.hpp"

namespace clobber::gen {

struct Record;

/// A number (scalar or vector), a struct or union, or an array of either.
struct Type {
  Type(ElementType number = {}) : element(number) {}
  explicit Type(const Record& of) : record(&of) {}

  ElementType element;
  /// If set, `element` means nothing.
  const Record* record = nullptr;
  /// Outermost first.
  std::vector<unsigned> extents;

  bool is_array() const { return !extents.empty(); }
  bool is_record() const { return record != nullptr && !is_array(); }
  bool is_number() const { return record == nullptr && !is_array(); }
  bool is_scalar() const { return is_number() && element.lanes == 1; }
  bool is_integer() const { return is_number() && !is_floating(element.scalar); }
  Type array_of(unsigned count) const;
  /// An array's element.
  Type item() const;
  /// Without the extents.
  std::string name() const;
  /// "uint a[2][3]".
  std::string declare(const std::string& variable) const;
  unsigned size() const;
  unsigned alignment() const;
  /// How many scalars hold its value.
  unsigned scalars() const;
  /// True if it or any part of it matches.
  bool contains(const std::function<bool(const Type&)>& matches) const;
  bool operator==(const Type&) const = default;
};

struct Field {
  std::string name;
  Type type;
  /// From an attribute, or 0.
  unsigned alignment = 0;
  unsigned offset = 0;
  bool is_volatile = false;
};

/// A union's members all cover its every byte with unsigned integers, so any of them may be read at any time.
struct Record {
  enum class Kind : uint8_t { Struct, Packed, Union };
  std::string name;
  Kind kind = Kind::Struct;
  std::vector<Field> fields;
  unsigned size = 0;
  unsigned alignment = 1;

  /// Appends a field at the offset that OpenCL C gives it.
  void add(const Type& type, unsigned aligned = 0);
  /// The fields that an initialiser sets: all, or a union's first.
  size_t initialised_fields() const { return kind == Kind::Union ? 1 : fields.size(); }
  std::string definition() const;
};

enum class Space : uint8_t { Private, Local, Global, Constant, Generic };
constexpr auto names_of(Space) { return names("private", "local", "global", "constant", "generic"); }

}  // namespace clobber::gen
