#include "generator/core/inputs.hpp"

#include <algorithm>

#include "generator/core/operations.hpp"
#include "generator/core/places.hpp"

namespace clobber::gen {
namespace {

/// Every scalar of an object is named when it is absorbed, so objects stay small.
constexpr unsigned most_scalars = 16;

void fill_object(Builder& b, const Type& type, const std::optional<Range>& range, uint8_t* bytes) {
  if (type.is_array()) {
    const Type item = type.item();
    for (size_t i = 0; i < type.extents.front(); ++i) fill_object(b, item, range, bytes + i * item.size());
  } else if (type.is_record()) {
    for (const Field& field : type.record->fields) fill_object(b, field.type, range, bytes + field.offset);
  } else {
    const Scalar scalar = type.element.scalar;
    for (unsigned i = 0; i < type.element.lanes; ++i) {
      const Wide number = interesting_number(b.random, range.value_or(b.stored_range(scalar)));
      uint64_t bits = is_floating(scalar) ? floating_bits(scalar, static_cast<double>(number))
                                          : static_cast<uint64_t>(number);
      for (unsigned n = 0; n < size_of(scalar); ++n, bits >>= 8) *bytes++ = static_cast<uint8_t>(bits);
    }
  }
}

/// Unsigned integers that fill `size` bytes.
Type union_member(Builder& b, unsigned size) {
  for (;;) {
    const Scalar scalar = unsigned_of_size(size_of(b.integer_scalar()));
    const unsigned count = size / size_of(scalar);
    if (count == 0) continue;
    const ElementType vector = with_lanes({scalar}, count);
    const bool whole = count == 1 || (b.allows(vector) && b.random.chance(50));
    b.use(whole ? vector : ElementType{scalar});
    return whole ? Type(vector) : Type({scalar}).array_of(count);
  }
}

Type small_number(Builder& b) {
  ElementType type = b.random.chance(60) ? b.number_type() : ElementType{b.integer_scalar()};
  if (type.lanes > 4 && b.random.chance(70)) type.lanes = 1;
  b.use(type);
  return type;
}

Type maybe_array(Builder& b, const Type& type, unsigned percent) {
  const unsigned most = std::min(8U, most_scalars / type.scalars());
  return most > 1 && b.take("arrays", percent) ? type.array_of(b.random.between(2, most)) : type;
}

void add_struct_fields(Builder& b, Record& record) {
  for (unsigned n = b.random.between(1, 4); n > 0 && Type(record).scalars() < most_scalars / 2; --n) {
    if (record.kind == Record::Kind::Packed) {
      record.add(small_number(b));
      continue;
    }
    const bool nested = b.records.size() < 3 && b.take("nested-structs", 30);
    const Type type = maybe_array(b, nested ? record_type(b) : small_number(b), 25);
    record.add(type,
               b.take("aligned-members", 30) ? std::max(type.alignment(), b.random.pick({8U, 16U, 32U})) : 0);
    record.fields.back().is_volatile = b.take("volatile-members", 35);
  }
}

/// Over four launches each secret takes every value, so that a branch on it goes both ways.
void cycle_between_launches(Resource& secrets) {
  secrets.argument = [argument = secrets.argument()]() mutable {
    for (size_t i = 0; i < argument.count; ++i) {
      store_scalar(argument.input, Scalar::UInt, i,
                   (load_scalar(argument.input, Scalar::UInt, i) + 1 + i % 2 * 2) % 4);
    }
    return argument;
  };
}

}  // namespace

Argument random_argument(Builder& b, ArgumentKind kind, const Type& type, unsigned count,
                         const std::optional<Range>& range) {
  Argument argument{.kind = kind, .type = type.element, .count = count};
  if (type.record != nullptr) {
    argument.type = {Scalar::UChar};
    argument.count = uint64_t{count} * type.size();
  }
  argument.input.resize(argument.size());
  fill_object(b, type.array_of(count), range, argument.input.data());
  return argument;
}

Place add_buffer(Builder& b, const Type& item, unsigned count, Access access,
                 const std::optional<Range>& range, Sharing sharing) {
  if (item.is_number()) b.use(item.element);
  // Every device takes eight constant arguments, and tables may count among them.
  const bool constant = access == Access::Read && b.kernel.constant_arguments < 3 &&
                        count * item.size() <= 4096 && b.take("constant-arguments", 50);
  b.kernel.constant_arguments += constant ? 1 : 0;
  const Space space = constant ? Space::Constant : Space::Global;
  const std::string name = b.name(access == Access::Read ? "in" : "out");
  // Each work-item has its own copy of the pointer, so with `restrict` none may see what another wrote.
  const bool restricted = (access == Access::Read || sharing == Sharing::None) && b.take("restrict", 70);
  const std::string declaration =
      fill("$$$", {b.pointer_type(item, space, access), restricted ? "restrict " : "", name});
  b.kernel.resources.push_back({name, declaration, "", [=, &b] {
                                  return random_argument(b, ArgumentKind::Buffer, item, count, range);
                                }});
  return {.text = name,
          .type = item.array_of(count),
          .space = space,
          .access = access,
          .uniformity = access == Access::Read ? Uniformity::Group : Uniformity::Item,
          .range = access == Access::Read ? range : std::nullopt};
}

Place add_output(Builder& b, const Type& type) {
  const unsigned items = b.kernel.shape.items();
  const std::string& index = b.kernel.global_index;
  const unsigned layout = b.random.below(10);
  const std::optional<Range> contents = b.random.chance(50) ? std::optional(Range{}) : std::nullopt;
  const Place buffer =
      add_buffer(b, type, layout == 0 ? 2 * items : items, Access::Write, contents, Sharing::None);
  if (layout == 0) return subscript(buffer, fill("2 * $ + 1", {index}));
  return subscript(buffer, layout == 1 ? fill("$ - $", {items - 1, index}) : index);
}

Place add_parameter(Builder& b, const Type& type, const std::optional<Range>& range) {
  if (type.is_number()) b.use(type.element);
  const std::string name = b.name("arg");
  const ArgumentKind kind = type.is_record() ? ArgumentKind::Struct : ArgumentKind::Value;
  b.kernel.resources.push_back(
      {name, type.declare(name), "", [=, &b] { return random_argument(b, kind, type, 1, range); }});
  return {.text = name,
          .type = type,
          .access = Access::Read,
          .uniformity = Uniformity::Group,
          .range = range,
          .addressable = false};
}

Value secret(Builder& b, Uniformity most) {
  std::vector<Place>& secrets = b.kernel.secrets;
  const bool by_value = most != Uniformity::Item && b.random.chance(35);
  if (secrets.empty() || (by_value && secrets.size() < 3)) {
    secrets.push_back(secrets.empty() ? add_buffer(b, uint_type, 8, Access::Read, up_to(3))
                                      : add_parameter(b, uint_type, up_to(3)));
    cycle_between_launches(b.kernel.resources.back());
  }
  if (by_value && secrets.size() > 1) return read(b, secrets[b.random.between(1, secrets.size() - 1)]);
  const Place table = secrets.front();
  if (most == Uniformity::Item) return read(b, descend(b, table, {}));
  if (b.random.chance(80)) return read(b, subscript(table, b.random.below(8)));
  return read(b, subscript(table, fill("$ & 7", {b.kernel.group_index})));
}

Type record_type(Builder& b) {
  b.features.use("structs");
  std::vector<const Record*> finished;
  for (const Record& record : b.records) {
    if (!record.name.empty()) finished.push_back(&record);
  }
  if (!finished.empty() && b.random.chance(65)) return Type(*b.random.pick_from(finished));

  Record& record = b.records.emplace_back();
  if (b.take("unions", 45)) {
    record.kind = Record::Kind::Union;
    const unsigned size = b.random.pick({4U, 8U, 8U, 16U});
    for (unsigned n = b.random.between(2, 3); n > 0; --n) record.add(union_member(b, size));
  } else {
    record.kind = b.take("packed-structs", 50) ? Record::Kind::Packed : Record::Kind::Struct;
    add_struct_fields(b, record);
  }
  record.name = b.name("S");
  b.define(record.definition());
  return Type(record);
}

Type object_type(Builder& b) {
  if (b.allows("structs") && b.random.chance(45)) return maybe_array(b, record_type(b), 20);
  const Type type = maybe_array(b, small_number(b), 75);
  return type.is_array() ? maybe_array(b, type, 20) : type;
}

Type memory_type(Builder& b) { return b.take("struct-buffers", 45) ? record_type(b) : b.number_type(); }

}  // namespace clobber::gen
