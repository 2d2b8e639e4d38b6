#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

constexpr size_t most_resources = 9;

std::optional<Value> variable(Builder& b, const Want& want) {
  std::optional<Place> place;
  if (b.random.chance(want.vector() ? 80 : 50))
    place = find_place(b, {.matches = is_type(want.type), .most = want.most});
  if (!place) place = find_place(b, {.most = want.most});
  if (!place) return std::nullopt;
  return read(b, *place);
}

std::optional<Value> focused(Builder& b, const Want& want) {
  const std::vector<Value>& focus = b.function().focus;
  const auto index =
      b.random.weighted(focus, [&](const Value& value) { return value.uniformity <= want.most; });
  return index ? std::optional(focus[*index]) : std::nullopt;
}

Place new_input(Builder& b, const Want& want) {
  if (want.type.scalar != Scalar::Half && b.random.chance(want.most == Uniformity::Item ? 12 : 40))
    return add_parameter(b, want.type);
  const Type type = b.random.chance(75) ? want.type : memory_type(b);
  const unsigned items = b.kernel.shape.items();
  if (want.most != Uniformity::Item || items > 256 || b.random.chance(40)) {
    return add_buffer(b, type, b.random.pick({4U, 7U, 8U, 16U, 32U}), Access::Read);
  }
  Place own = subscript(add_buffer(b, type, items, Access::Read), b.kernel.global_index);
  own.uniformity = Uniformity::Item;
  return own;
}

/// Always applies, so there is always a leaf.
std::optional<Value> input(Builder& b, const Want& want) {
  if (b.kernel.resources.size() >= most_resources || b.subscripts > 1) {
    const auto known = variable(b, want);
    return known ? *known : secret(b, Uniformity::Group);
  }
  const Place place = new_input(b, want);
  b.kernel.places.push_back(place);
  return read(b, descend(b, place, {.most = want.most}));
}

struct WorkItemFunction {
  const char* name;
  Uniformity uniformity;
  /// Its greatest result in a dimension.
  uint64_t (*most)(const Shape&, unsigned);
};
constexpr auto work_item_functions = std::to_array<WorkItemFunction>({
    {"get_local_id", Uniformity::Item, [](const Shape& s, unsigned d) { return s.local.at(d) - 1; }},
    {"get_global_id", Uniformity::Item,
     [](const Shape& s, unsigned d) { return s.offset.at(d) + s.local.at(d) * s.groups.at(d) - 1; }},
    {"get_group_id", Uniformity::Group, [](const Shape& s, unsigned d) { return s.groups.at(d) - 1; }},
    {"get_local_size", Uniformity::Group, [](const Shape& s, unsigned d) { return s.local.at(d); }},
    {"get_global_size", Uniformity::Group,
     [](const Shape& s, unsigned d) { return s.local.at(d) * s.groups.at(d); }},
    {"get_num_groups", Uniformity::Group, [](const Shape& s, unsigned d) { return s.groups.at(d); }},
    {"get_global_offset", Uniformity::Group, [](const Shape& s, unsigned d) { return s.offset.at(d); }},
});

/// An id has type size_t, which is no type of a Value, so it is cast at once.
Value cast_id(const Want& want, const std::string& text, Wide most, Uniformity uniformity) {
  const bool direct = want.integer() || most <= full_range(want.type.scalar).high;
  const ElementType type = direct ? ElementType{want.type.scalar} : uint_type;
  return {fill("($)$", {type, text}), type, wrapped(up_to(most), type.scalar), uniformity, Binding::Prefix};
}

Value ask_work_item(Builder& b, const Want& want, const Value& dimension) {
  const size_t first = want.most == Uniformity::Item ? 0 : 2;
  const WorkItemFunction& function = work_item_functions.at(
      first == 0 && b.random.chance(60) ? b.random.below(2) : b.random.between(first, 6));
  uint64_t most = 1;
  for (unsigned d = 0; d < 3; ++d) {
    if (Range{d, d}.within(dimension.range)) most = std::max(most, function.most(b.kernel.shape, d));
  }
  return cast_id(want, fill("$(@)", {function.name, dimension}), most,
                 std::max(function.uniformity, dimension.uniformity));
}

std::optional<Value> work_item(Builder& b, const Want& want) {
  const Shape& shape = b.kernel.shape;
  if (want.most == Uniformity::Item && b.random.chance(60)) {
    const bool local = b.random.chance(50);
    return cast_id(want, local ? b.kernel.local_index : b.kernel.global_index,
                   (local ? shape.group_size() : shape.items()) - 1, Uniformity::Item);
  }
  if (b.random.chance(4)) return Value{"get_work_dim()", uint_type, {1, 3}, Uniformity::Group};
  return ask_work_item(b, want,
                       literal(int_type, b.random.below(b.random.chance(90) ? shape.dimensions : 3)));
}

std::optional<Value> dynamic_dimension(Builder& b, const Want& want) {
  if (b.subscripts > 0) return std::nullopt;
  return ask_work_item(b, want, fit(b, secret(b, want.most), up_to(2)));
}

/// Past the last dimension, sizes are 1 and ids and offsets 0.
std::optional<Value> excess_dimension(Builder& b, const Want& want) {
  if (b.subscripts == 0 && b.take("dynamic-dimension", 50))
    return ask_work_item(b, want, secret(b, want.most));
  return ask_work_item(b, want, literal(int_type, b.random.pick({3, 3, 4, 100})));
}

/// Gives the compiler a value to keep, across branches and barriers.
std::optional<Value> repeated(Builder& b, const Want& want) {
  const std::vector<Value>& known = b.function().expressions;
  const auto index = b.random.weighted(known, [&](const Value& value) {
    const bool usable = value.uniformity <= want.most && value.text.size() < 60;
    return !usable ? 0 : value.type == want.type ? 6 : 1;
  });
  return index ? std::optional(known[*index]) : std::nullopt;
}

}  // namespace

void add_leaves(Rules& rules) {
  rules.leaves.insert(rules.leaves.end(), {{{}, 60, variable},
                                           {{}, 600, focused},
                                           {{}, 16, input},
                                           {{}, 10, work_item},
                                           {"dynamic-dimension", 2, dynamic_dimension},
                                           {"excess-dimension", 2, excess_dimension},
                                           {"repeated-expressions", 8, repeated}});
}

}  // namespace clobber::gen
