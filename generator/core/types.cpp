#include "generator/core/types.hpp"

#include <algorithm>

#include "generator/core/value.hpp"

namespace clobber::gen {
namespace {

unsigned round_up(unsigned size, unsigned alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace

Type Type::array_of(unsigned count) const {
  Type array = *this;
  array.extents.insert(array.extents.begin(), count);
  return array;
}

Type Type::item() const {
  Type inner = *this;
  inner.extents.erase(inner.extents.begin());
  return inner;
}

std::string Type::name() const { return record != nullptr ? record->name : element.name(); }

std::string Type::declare(const std::string& variable) const {
  std::string text = name() + " " + variable;
  for (const unsigned extent : extents) text += fill("[$]", {extent});
  return text;
}

unsigned Type::size() const {
  if (is_array()) return extents.front() * item().size();
  return record != nullptr ? record->size : element.size();
}

unsigned Type::alignment() const { return record != nullptr ? record->alignment : element.size(); }

unsigned Type::scalars() const {
  if (is_array()) return extents.front() * item().scalars();
  if (record == nullptr) return element.lanes;
  unsigned count = 0;
  for (size_t i = 0; i < record->initialised_fields(); ++i) count += record->fields[i].type.scalars();
  return count;
}

bool Type::contains(const std::function<bool(const Type&)>& matches) const {
  if (matches(*this)) return true;
  if (is_array()) return item().contains(matches);
  return record != nullptr && std::ranges::any_of(record->fields, [&](const Field& field) {
           return field.type.contains(matches);
         });
}

void Record::add(const Type& type, unsigned aligned) {
  const unsigned needed = kind == Kind::Packed ? 1 : std::max(type.alignment(), aligned);
  const unsigned end = fields.empty() ? 0 : fields.back().offset + fields.back().type.size();
  const unsigned offset = kind == Kind::Union ? 0 : round_up(end, needed);
  fields.push_back({fill("m$", {fields.size()}), type, aligned, offset});
  alignment = std::max(alignment, needed);
  size = round_up(std::max(size, offset + type.size()), alignment);
}

std::string Record::definition() const {
  std::string members;
  for (const Field& field : fields) {
    members += (field.is_volatile ? " volatile " : " ") + field.type.declare(field.name);
    members += field.alignment != 0 ? fill(" __attribute__((aligned($)));", {field.alignment}) : ";";
  }
  return fill("typedef $$ {$ } $;", {kind == Kind::Union ? "union" : "struct",
                                     kind == Kind::Packed ? " __attribute__((packed))" : "", members, name});
}

}  // namespace clobber::gen
