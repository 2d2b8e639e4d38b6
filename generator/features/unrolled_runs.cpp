#include "generator/core/rows.hpp"
#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

// In the model of a run, these stand for each copy's index and for a literal of its own.
constexpr char index_mark = '#';
constexpr char literal_mark = '`';

std::vector<Value> copies(Builder& b, const Elements& elements, const Value& index, ElementType type) {
  const auto count = static_cast<unsigned>(index.range.high + 1);
  std::vector<Value> leaves = elements.sources;
  const auto enough_lanes = [count](const Type& t) { return t.is_number() && t.element.lanes >= count; };
  if (const auto vector = b.random.chance(50) ? find_place(b, {.matches = enough_lanes}) : std::nullopt) {
    leaves.push_back(lane(read(b, *vector), 0));
    leaves.back().text.back() = index_mark;
  }
  const Range range = b.stored_range(type.scalar);
  Value model;
  b.focus_on(leaves, [&] {
    model = b.expression({type, Uniformity::Item, b.random.between(1, count > 4 ? 1 : 2)});
    if (b.random.chance(50)) return;
    const char op = is_floating(type.scalar) ? '+' : b.random.pick({'+', '*', '^', '&', '|'});
    model = convert(b, arithmetic(b, op, model, {{literal_mark}, type, range}), type);
  });
  std::vector<Value> values(count, model);
  for (unsigned n = 0; n < count; ++n) {
    values[n].text = substitute(
        model.text, {{index_mark, fill("$", {n})}, {literal_mark, tight(constant(b, type, range))}});
  }
  return values;
}

/// Each statement makes the same random choices as the first, but for an odd one out.
void store_each(Builder& b, const Place& target, const std::vector<Value>& values) {
  std::vector<unsigned> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  if (b.random.chance(25)) b.random.shuffle(order);
  const unsigned odd = b.random.below(3 * values.size());
  const auto write = b.random.chance(35) ? assign : update;
  const Random first = b.random;
  for (const unsigned n : order) {
    if (n != odd) b.random = first;
    Place element = target;
    element.text = substitute(target.text, {{index_mark, fill("$", {n})}});
    write(b, element, values[n]);
  }
  b.budget -= static_cast<int>(values.size() / 2);
}

/// A sum, or the values' low bits side by side in one word.
Value combined(Builder& b, const std::vector<Value>& values) {
  const bool packed = values.size() <= 4 && b.random.chance(30);
  const char op = packed ? '|' : b.random.pick({'+', '+', '^'});
  const ElementType type =
      !packed && values.front().type.scalar == Scalar::ULong ? values.front().type : uint_type;
  const unsigned width = values.size() == 2 ? 16 : 8;
  std::vector<std::string> terms;
  for (const Value& value : values) {
    const Value term = convert(b, value, type);
    terms.push_back(
        packed ? fill("($ << $)", {fit(b, term, up_to(power_of_two(width) - 1)), width * terms.size()})
               : fill("$", {term}));
  }
  return {join(terms, std::string{' ', op, ' '}), type, full_range(type.scalar), Uniformity::Item,
          Binding::Infix};
}

/// What compilers merge into vector operations and wide accesses.
bool unrolled_run(Builder& b) {
  if (!can_nest(b) || !can_add_rows(b) || affordable_rounds(b, 4) < 4) return false;
  const unsigned count = b.random.pick({2U, 3U, 4U, 4U, 4U, 8U});
  const Value index{{index_mark}, int_type, up_to(count - 1)};
  const Elements elements = elements_at(b, index, b.random.chance(60) ? 1 : 0);
  if (!elements.targets.empty()) {
    const Place& target = elements.targets.front();
    store_each(b, target, copies(b, elements, index, target.type.element));
    return true;
  }
  const ElementType type =
      b.random.chance(50) ? elements.sources.front().type : ElementType{b.number_type().scalar};
  const std::vector<Value> values = copies(b, elements, index, type);
  const ElementType vector = with_lanes(type, count);
  if (!b.allows(vector) || b.random.chance(60)) {
    absorb(b, combined(b, values));
    return true;
  }
  std::vector<std::string> lanes(count);
  for (unsigned n = 0; n < count; ++n) lanes[n] = values[n].text;
  declare_value(b, {fill("($)($)", {vector, join(lanes)}), vector, values.front().range});
  return true;
}

}  // namespace

void add_unrolled_runs(Rules& rules) { rules.statements.push_back({"unrolled-runs", 9, unrolled_run}); }

}  // namespace clobber::gen
