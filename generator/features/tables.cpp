#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// A program-scope object that is only read, and so holds its initialiser's values.
Place define_table(Builder& b, const Type& type, Space space) {
  Place table{.text = b.name("table"),
              .type = type,
              .space = space,
              .access = Access::Read,
              .uniformity = Uniformity::Group,
              .unread = true};
  b.define("$$ $ = $;", {b.random.chance(20) ? "static " : "", name_of(space), type.declare(table.text),
                         initialiser(b, type, Uniformity::Constant)});
  return table;
}

/// Pointers into one or two tables, themselves in a table.
Place define_pointer_table(Builder& b, const Type& item, Space space, Uniformity most) {
  const Type type = item.array_of(b.random.between(2, 4));
  const std::array tables{define_table(b, type, space), define_table(b, type, space)};
  std::vector<std::string> pointers(b.random.between(1, 4));
  for (std::string& pointer : pointers) {
    const char* pattern = b.random.pick({"&$[$]", "$ + $"});
    pointer = fill(pattern, {b.random.pick_from(tables).text, b.random.below(type.extents.front())});
  }
  Place pointee{.text = b.name("pointers"),
                .type = item.array_of(pointers.size()),
                .space = space,
                .access = Access::Read,
                .uniformity = Uniformity::Group};
  b.define("$ $ *$ $[$] = {$};",
           {name_of(space), item.name(), name_of(space), pointee.text, pointers.size(), join(pointers)});
  pointee = descend(b, pointee, {.matches = is_type(item), .most = most});
  pointee.text = "*" + pointee.text;
  pointee.binding = Binding::Prefix;
  return pointee;
}

std::optional<Value> read_table(Builder& b, const Want& want, Space space) {
  // Tables may count against the device's constant arguments.
  if (b.subscripts > 0 || b.kernel.constant_arguments >= 3) return std::nullopt;
  ++b.kernel.constant_arguments;
  const Type item = b.allows("structs") && b.random.chance(40) ? record_type(b) : want.type;
  if (b.take("pointer-tables", 70))
    return read(b, descend(b, define_pointer_table(b, item, space, want.most), {.most = want.most}));
  const Place table = define_table(
      b, b.random.chance(85) ? item.array_of(b.random.between(2, item.scalars() > 4 ? 3 : 8)) : item, space);
  b.kernel.places.push_back(table);
  return read(b, descend(b, table, {.most = want.most}));
}

std::optional<Value> constant_table(Builder& b, const Want& want) {
  return read_table(b, want, Space::Constant);
}
std::optional<Value> global_table(Builder& b, const Want& want) { return read_table(b, want, Space::Global); }

/// It outlives a launch, so each work-item sets its slot before anything reads it.
bool program_variable(Builder& b) {
  const unsigned items = b.kernel.shape.items();
  const ElementType type = b.number_type();
  // A device need allow no more than 64 KB for one.
  if (!b.at_top() || items * type.size() > 65536) return false;
  const Place array{.text = b.name("state"),
                    .type = Type(type).array_of(items),
                    .space = Space::Global,
                    .unread = true,
                    .owned = true};
  b.define("global $;", {array.type.declare(array.text)});
  const Place slot = subscript(array, b.kernel.global_index);
  assign(b, slot, b.expression(type));
  b.kernel.places.push_back(slot);
  b.function().places.push_back(slot);
  return true;
}

}  // namespace

void add_tables(Rules& rules) {
  rules.leaves.insert(rules.leaves.end(),
                      {{"constant-tables", 4, constant_table}, {"program-variables", 3, global_table}});
  rules.statements.push_back({"program-variables", 3, program_variable});
}

}  // namespace clobber::gen
