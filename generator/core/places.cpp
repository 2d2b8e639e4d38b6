#include "generator/core/places.hpp"

#include <algorithm>

#include "generator/core/operations.hpp"

namespace clobber::gen {
namespace {

bool reachable(const Type& type, const Query& query);

bool leads_to_match(const Field& field, const Query& query) {
  return !(query.addressable && field.is_volatile) && reachable(field.type, query);
}

bool reachable(const Type& type, const Query& query) {
  if (!query.addressable) return type.contains(query.matches);
  if (query.matches(type)) return true;
  if (type.is_array()) return reachable(type.item(), query);
  // A pointer to a packed member is misaligned, and one into a union escapes the rule that allows punning.
  return type.record != nullptr && type.record->kind == Record::Kind::Struct &&
         std::ranges::any_of(type.record->fields,
                             [&](const Field& field) { return leads_to_match(field, query); });
}

bool usable(Builder& b, const Place& place, const Query& query) {
  if (place.uniformity > query.most || (query.addressable && !place.addressable)) return false;
  if (query.access == Access::Write && (place.access == Access::Read || (!varies(place) && b.divergent())))
    return false;
  const auto open = [&](const Claim& claim) { return b.kernel.phase[claim.array].leads_to(claim.mode); };
  // Subscripts of subscripts end here.
  if (b.subscripts > 1 && !place.type.is_number()) return false;
  return std::ranges::all_of(place.claims, open) && (!query.accepts || query.accepts(place)) &&
         reachable(place.type, query);
}

Value index_into(Builder& b, const Place& array, Uniformity most) {
  const unsigned count = array.type.extents.front();
  const bool dynamic = b.subscripts < 2 && count > 1 &&
                       (array.space == Space::Private ? b.take("dynamic-index", 55) : b.random.chance(85));
  if (!dynamic) return literal(int_type, b.random.below(count));
  ++b.subscripts;
  Value index = bounded(b, up_to(count - 1), most);
  --b.subscripts;
  return index;
}

/// One uint for each scalar of a number.
void add_terms(Builder& b, const Value& value, std::vector<Value>& terms) {
  if (value.type.lanes > 1) {
    for (unsigned i = 0; i < value.type.lanes; ++i) add_terms(b, lane(value, i), terms);
    return;
  }
  terms.push_back(convert(b, value, uint_type));
  if (bit_width(value.range.high - value.range.low) > 32) {
    terms.push_back(prefix(uint_type, full_range(Scalar::UInt), "(uint)($ >> 32)", {value}));
  }
}

void add_terms(Builder& b, const Place& place, std::vector<Value>& terms) {
  if (place.type.is_number()) return add_terms(b, read(b, place), terms);
  if (place.type.is_array()) {
    for (unsigned i = 0; i < place.type.extents.front(); ++i) add_terms(b, subscript(place, i), terms);
    return;
  }
  const Record& record = *place.type.record;
  if (record.kind == Record::Kind::Union)
    return add_terms(b, member(place, b.random.pick_from(record.fields)), terms);
  for (const Field& field : record.fields) add_terms(b, member(place, field), terms);
}

/// Odd factors keep every bit of each term, and tell the terms apart.
Value weighted_sum(const std::vector<Value>& terms) {
  if (terms.size() == 1) return terms.front();
  std::vector<std::string> products;
  products.reserve(terms.size());
  for (const Value& term : terms) {
    products.push_back(products.empty() ? fill("$", {term}) : fill("$ * $", {2 * products.size() + 1, term}));
  }
  return {join(products, " + "), uint_type, full_range(Scalar::UInt), Uniformity::Item, Binding::Infix};
}

void absorb_terms(Builder& b, const std::vector<Value>& terms) {
  if (!terms.empty()) update(b, b.function().sink, weighted_sum(terms));
}

/// A long array takes a loop, where naming every item would swell the text.
void gather(Builder& b, const Place& place, std::vector<Value>& terms) {
  if (!place.type.is_array() || place.type.extents.front() <= 8) return add_terms(b, place, terms);
  const std::string i = b.name("i");
  const std::string& sink = b.function().sink.text;
  std::vector<Value> item;
  add_terms(b, subscript(place, i), item);
  b.line("for (int $ = 0; $ < $; $++) $ = $ * 3 + $;",
         {i, i, place.type.extents.front(), i, sink, sink, weighted_sum(item)});
}

std::string record_initialiser(Builder& b, const Record& record, Uniformity most, size_t count) {
  std::vector<std::string> items;
  const bool designated = b.take("compound-literals", 30);
  for (size_t i = 0; i < count; ++i) {
    const std::string value = initialiser(b, record.fields[i].type, most);
    items.push_back(designated ? fill(".$ = $", {record.fields[i].name, value}) : value);
  }
  if (designated) b.random.shuffle(items);
  return join(items);
}

}  // namespace

std::optional<Place> find_place(Builder& b, const Query& query) {
  std::vector<Place*> candidates;
  std::vector<unsigned> weights;
  const auto offer = [&](Place& place, unsigned weight) {
    if (!usable(b, place, query)) return;
    candidates.push_back(&place);
    weights.push_back(place.unread && query.access == Access::Read ? 4 * weight : weight);
  };
  for (Place& place : b.function().places) offer(place, place.type.is_number() ? 3 : 5);
  for (Place& place : b.kernel.places) {
    if (!b.pure() || (place.access == Access::Read && place.claims.empty())) offer(place, 2);
  }
  const auto index = b.random.weighted(weights);
  if (!index) return std::nullopt;

  Place whole = *candidates[*index];
  candidates[*index]->unread = query.access == Access::Write;
  for (const Claim& claim : whole.claims) {
    b.kernel.phase[claim.array] = claim.mode;
    ++b.kernel.claims;
  }
  return descend(b, std::move(whole), query);
}

Place descend(Builder& b, Place whole, const Query& query) {
  while (!query.matches(whole.type)) {
    if (whole.type.is_array()) {
      const Value index = index_into(b, whole, query.access == Access::Write ? whole.uniformity : query.most);
      whole = subscript(whole, index);
      continue;
    }
    const std::vector<Field>& fields = whole.type.record->fields;
    const auto leads_there = [&](const Field& field) { return leads_to_match(field, query); };
    whole = member(whole, fields[b.random.weighted(fields, leads_there).value()]);
  }
  return whole;
}

Place subscript(const Place& array, const Piece& index) {
  Place item = array;
  item.text = fill("$[@]", {tight(array.text, array.binding), index});
  item.type = array.type.item();
  item.uniformity = std::max(array.uniformity, index.uniformity);
  item.binding = Binding::Postfix;
  return item;
}

Place member(const Place& record, const Field& field) {
  Place part = record;
  const bool through_pointer = record.binding == Binding::Prefix;
  part.text = through_pointer ? record.text.substr(1) + "->" + field.name : record.text + "." + field.name;
  part.type = field.type;
  part.addressable &= !field.is_volatile;
  part.binding = Binding::Postfix;
  return part;
}

Value address(const Place& place) {
  if (place.binding == Binding::Prefix) return {place.text.substr(1), {}, {}, place.uniformity};
  return {"&" + place.text, {}, {}, place.uniformity, Binding::Prefix};
}

Value read(Builder& b, const Place& number) {
  const ElementType type = number.type.element;
  return {number.text, type, number.range.value_or(b.stored_range(type.scalar)), number.uniformity,
          number.binding};
}

Value bounded(Builder& b, const Range& range, Uniformity most) {
  const auto fits = [&](const Place& place) {
    return place.type.is_scalar() && place.range && place.range->within(range);
  };
  if (b.random.chance(60)) {
    if (const auto place = find_place(b, {.most = most, .accepts = fits}))
      return convert(b, read(b, *place), uint_type);
  }
  return fit(b, b.expression({uint_type, most, b.subscripts == 0 && b.random.chance(30) ? 1U : 0U}), range);
}

void add_alias(Builder& b, const Value& value) {
  b.use(value.type);
  b.function().places.push_back({.text = value.text,
                                 .type = value.type,
                                 .access = Access::Read,
                                 .uniformity = std::max(value.uniformity, Uniformity::Group),
                                 .range = value.range,
                                 .binding = value.binding,
                                 .addressable = false,
                                 .unread = true});
}

Value declare_value(Builder& b, const Value& value) {
  Value variable{b.name("t"), value.type, value.range, value.uniformity};
  b.line("$$ $ = @;", {b.random.chance(25) ? "const " : "", value.type, variable, value});
  add_alias(b, variable);
  b.function().places.back().owned = true;
  return variable;
}

Place declare_variable(Builder& b, const Type& type, Uniformity uniformity) {
  const bool is_volatile = type.is_number() && b.take("volatile", 25);
  Place place{.text = b.name("v"),
              .type = type,
              .uniformity = uniformity,
              .addressable = !is_volatile,
              .unread = true,
              .owned = true};
  b.line("$$ = $;",
         {is_volatile ? "volatile " : "", type.declare(place.text), initialiser(b, type, uniformity)});
  b.function().places.push_back(place);
  return place;
}

std::string initialiser(Builder& b, const Type& type, Uniformity most) {
  if (type.is_number()) {
    if (most == Uniformity::Constant || b.random.chance(20))
      return constant(b, type.element, b.stored_range(type.element.scalar)).text;
    return storable(b, b.expression({type.element, most, b.random.below(2)}), type.element).text;
  }
  size_t count = type.is_array() ? type.extents.front() : type.record->initialised_fields();
  if (count > 1 && b.take("partial-initialisers", 35)) {
    count = b.random.below(count);
    const bool flat = !type.contains([](const Type& part) { return part.is_number() && !part.is_scalar(); });
    if (count == 0 && flat) return "{0}";
    count = std::max<size_t>(count, 1);
  }
  if (type.is_record()) return "{" + record_initialiser(b, *type.record, most, count) + "}";
  std::vector<std::string> items;
  while (items.size() < count)
    items.push_back(initialiser(b, type.item(), items.size() < 4 ? most : Uniformity::Constant));
  return "{" + join(items) + "}";
}

void assign(Builder& b, const Place& number, const Value& value) {
  b.line("$ = @;", {number.text, storable(b, value, number.type.element)});
}

void update(Builder& b, const Place& number, const Value& value) {
  const ElementType type = number.type.element;
  const Value old = read(b, number);
  const Value change = convert(b, value, type);
  // `x ^= x` and `x -= x` would wipe it.
  const bool itself = change.text.find(number.text) != std::string::npos;
  if (is_unsigned(type.scalar) && !itself && b.random.chance(70)) {
    b.line("$ $= @;", {number.text, b.random.pick({"+", "+", "-", "^"}), change});
  } else if (is_unsigned(type.scalar)) {
    b.line("$ = $ * $ + $;",
           {number.text, old, literal({promoted(type).scalar}, b.random.pick({5, 9, 13, 21, 37})), change});
  } else if (is_signed(type.scalar) && !itself && b.random.chance(50)) {
    b.line("$ ^= @;", {number.text, storable(b, change, type)});
  } else {
    assign(b, number, arithmetic(b, itself ? '+' : b.random.pick({'+', '-'}), old, change));
  }
}

void absorb(Builder& b, const Value& value) {
  if (value.type.lanes > 1 && value.text.size() > 16) {
    declare_value(b, value);
    return close_scope(b, b.function().places.size() - 1);
  }
  std::vector<Value> terms;
  add_terms(b, value, terms);
  absorb_terms(b, terms);
}

void absorb(Builder& b, const Place& place) {
  std::vector<Value> terms;
  gather(b, place, terms);
  absorb_terms(b, terms);
}

void close_scope(Builder& b, size_t first) {
  std::vector<Place>& places = b.function().places;
  std::vector<Value> terms;
  for (size_t i = first; i < places.size() && !b.control().dead; ++i) {
    // A read may have used one lane or a few bits, so only scalars that never change are left at that.
    const Place& place = places[i];
    if (place.owned && (place.unread || place.access == Access::Write || !place.type.is_scalar())) {
      gather(b, place, terms);
    }
  }
  absorb_terms(b, terms);
  places.resize(first);
}

}  // namespace clobber::gen
