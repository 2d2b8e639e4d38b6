#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

bool is_vector(const Type& type) { return type.is_number() && !type.is_scalar(); }

/// From scalars and smaller vectors.
std::optional<Value> vector_literal(Builder& b, const Want& want) {
  if (!want.vector()) return std::nullopt;
  Value result{"", want.type, {}, Uniformity::Group, Binding::Prefix};
  std::vector<std::string> parts;
  for (unsigned left = want.type.lanes; left > 0;) {
    unsigned lanes = left > 4 || b.random.chance(30) ? b.lane_count() : 1;
    if (lanes > left || lanes == want.type.lanes) lanes = left > 4 ? 4 : 1;
    const Want part{with_lanes(want.type, lanes), want.most, 0};
    const Value value = parts.empty() ? b.expression(part) : second_operand(b, part);
    parts.push_back(value.text);
    result.range = hull(result.range, value.range);
    result.uniformity = std::max(result.uniformity, value.uniformity);
    left -= lanes;
  }
  result.text = fill("($)($)", {want.type, join(parts)});
  return result;
}

/// Takes a scalar out of a vector computation.
std::optional<Value> from_vector(Builder& b, const Want& want) {
  if (want.vector() || b.subscripts > 0) return std::nullopt;
  return b.expression({with_lanes(want.type, b.lane_count()), want.most, want.depth});
}

std::optional<Value> swizzled(Builder& b, const Want& want) {
  if (!want.vector()) return std::nullopt;
  const Value source = b.expression(want.operand(with_lanes(want.type, b.lane_count())));
  return swizzle(b, source, want.type.lanes);
}

Value vector_comparison(Builder& b, const Want& want) {
  const Value x = b.expression(want);
  const char* op = b.random.pick({"<", ">", "<=", ">=", "==", "!="});
  return comparison(x, op, second_operand(b, want));
}

std::optional<Value> vector_logic(Builder& b, const Want& want) {
  if (!want.vector()) {
    const ElementType type{b.integer_scalar(), static_cast<uint8_t>(b.lane_count())};
    return postfix(int_type, up_to(1), "$(@)",
                   {b.random.pick({"any", "all"}), vector_comparison(b, want.operand(type))});
  }
  if (!b.allows(mask_type(want.type))) return std::nullopt;
  Value mask = b.random.chance(70) ? vector_comparison(b, want.operand())
                                   : b.expression(want.operand(mask_type(want.type)));
  if (b.random.chance(25)) return mask;
  const Value x = b.expression(want.operand());
  const Value y = second_operand(b, want.operand());
  if (b.random.chance(50)) return infix(want.type, hull(x.range, y.range), "$ ? $ : $", {mask, x, y});
  return postfix(want.type, hull(x.range, y.range), "select(@, @, @)", {x, y, mask});
}

/// Only the mask's low bits count, so it needs no guard.
std::optional<Value> shuffle(Builder& b, const Want& want) {
  const auto width = [&](unsigned lanes) { return lanes == 1 || lanes == 3 ? 4 : lanes; };
  const ElementType result = with_lanes(want.type, width(want.type.lanes));
  const ElementType mask_of = with_scalar(result, unsigned_of_size(size_of(result.scalar)));
  if (!b.allows(mask_of) || b.subscripts > 0) return std::nullopt;
  const Want source = want.operand(with_lanes(result, width(b.lane_count())));
  const Value x = b.expression(source);
  const Value mask =
      b.random.chance(30) ? constant(b, mask_of, up_to(31)) : b.expression(want.operand(mask_of));
  if (b.random.chance(50)) return postfix(result, x.range, "shuffle(@, @)", {x, mask});
  const Value y = b.expression(source);
  return postfix(result, hull(x.range, y.range), "shuffle2(@, @, @)", {x, y, mask});
}

bool swizzle_store(Builder& b) {
  auto place = find_place(b, {.access = Access::Write, .matches = is_vector, .accepts = [](const Place& p) {
                                return p.addressable;
                              }});
  if (!place) return false;
  const ElementType whole = place->type.element;
  std::vector<unsigned> lanes(whole.lanes);
  std::iota(lanes.begin(), lanes.end(), 0);
  b.random.shuffle(lanes);
  const unsigned count = b.random.chance(60) ? b.lane_count() : 1;
  lanes.resize(count <= whole.lanes ? count : 1);
  const bool halves = 2 * lanes.size() == whole.lanes && b.random.chance(60);
  place->text = tight(place->text, place->binding);
  place->text += halves ? b.random.pick({".lo", ".hi", ".even", ".odd"}) : lane_selector(b, whole, lanes);
  place->type = with_lanes(whole, lanes.size());
  place->binding = Binding::Postfix;
  update(b, *place, b.expression(place->type.element, place->uniformity));
  return true;
}

/// An array of scalars that is at least `lanes` long.
auto holds(unsigned lanes) {
  return [lanes](const Type& type) {
    return type.is_array() && type.item().is_scalar() && type.extents.front() >= lanes;
  };
}

/// The offset and pointer arguments of vloadN or vstoreN.
Value vector_address(Builder& b, const Place& array, unsigned lanes, Uniformity most) {
  const unsigned count = array.type.extents.front();
  const Value start{array.text, {}, {}, array.uniformity};
  if (count == lanes) return postfix({}, {}, "0, $", {start});
  ++b.subscripts;
  const bool whole_steps = count >= 2 * lanes && b.random.chance(60);
  const Value index = bounded(b, up_to(whole_steps ? count / lanes - 1 : count - lanes), most);
  --b.subscripts;
  return whole_steps ? postfix({}, {}, "@, $", {index, start}) : postfix({}, {}, "0, $ + $", {start, index});
}

std::optional<Value> vector_load(Builder& b, const Want& want) {
  if (b.subscripts > 0) return std::nullopt;
  const unsigned lanes = want.vector() ? want.type.lanes : b.lane_count();
  auto array = find_place(b, {.matches = holds(lanes), .most = want.most, .addressable = true});
  if (!array) b.kernel.places.push_back(*(array = add_buffer(b, with_lanes(want.type, 1), 32, Access::Read)));
  return postfix(with_lanes(array->type.element, lanes), read(b, subscript(*array, 0)).range, "vload$($)",
                 {lanes, vector_address(b, *array, lanes, want.most)});
}

bool vector_store(Builder& b) {
  const unsigned lanes = b.lane_count();
  const auto array =
      b.random.chance(70)
          ? find_place(b, {.access = Access::Write, .matches = holds(lanes), .addressable = true})
          : std::nullopt;
  if (array) {
    if (array->unread) absorb(b, *array);
    const ElementType type = with_lanes(array->type.element, lanes);
    b.line("vstore$(@, $);", {lanes, storable(b, b.expression(type, array->uniformity), type),
                              vector_address(b, *array, lanes, array->uniformity)});
    return true;
  }
  if (b.pure() || b.kernel.shape.items() > 256) return false;
  const ElementType type = with_lanes({b.integer_scalar()}, lanes);
  const Place buffer =
      add_buffer(b, with_lanes(type, 1), lanes * b.kernel.shape.items(), Access::Write, Range{});
  b.line("vstore$(@, $, $);", {lanes, b.expression(type), b.kernel.global_index, buffer.text});
  return true;
}

}  // namespace

void add_vectors(Rules& rules) {
  rules.leaves.push_back({"vload-vstore", 3, vector_load});
  rules.operators.insert(rules.operators.end(), {{"vectors", 10, vector_literal},
                                                 {"vectors", 1, from_vector},
                                                 {"swizzles", 10, swizzled},
                                                 {"vector-logic", 4, vector_logic},
                                                 {"shuffle", 3, shuffle}});
  rules.statements.insert(rules.statements.end(),
                          {{"swizzle-stores", 8, swizzle_store}, {"vload-vstore", 3, vector_store}});
}

}  // namespace clobber::gen
