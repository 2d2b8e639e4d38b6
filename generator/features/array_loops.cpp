#include "generator/core/rows.hpp"
#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

Value term(Builder& b, ElementType type) { return b.expression({type, Uniformity::Item, b.random.below(3)}); }

/// One round of a sum, an extreme, a count, or a search for the last match.
void reduce(Builder& b, const Place& total, const Value& index) {
  const ElementType type = total.type.element;
  const Value old = read(b, total);
  switch (b.random.below(7)) {
    case 0: {
      const Value value = storable(b, term(b, type), type);
      return b.line("$ = $ $ $ ? $ : $;",
                    {old, value, b.random.pick({"<", ">", "<=", ">="}), old, value, old});
    }
    case 1:
      return b.line("$ = $(@, @);",
                    {old, b.random.pick({"min", "max"}), old, storable(b, term(b, type), type)});
    case 2: {
      const Value test = condition(b, Uniformity::Item);
      const Value found = b.random.chance(70) ? index : constant(b, type, b.stored_range(type.scalar));
      return b.line("$ = $ ? $ : $;", {old, test, storable(b, found, type), old});
    }
    case 3: return update(b, total, condition(b, Uniformity::Item));
    default: return update(b, total, term(b, type));
  }
}

void maybe_masked(Builder& b, const Writer& write) {
  if (!b.take("conditionals", 25)) return write();
  branch(b, condition(b, Uniformity::Item), write);
}

/// Other compilers ignore a pragma that they do not know. Clang takes it as leave to reorder floating-point
/// sums, so the two meet only on request.
void vectorise_hint(Builder& b) {
  for (const Feature floats : {Feature("floating-point"), Feature("images")}) {
    if (b.features.allows(floats) &&
        !(b.features.requested(floats) && b.features.requested("vectorise-hints")))
      return;
  }
  if (!b.take("vectorise-hints", 80)) return;
  b.line("#pragma clang loop vectorize_width($) $",
         {b.random.pick({2, 4, 4, 8, 16}),
          b.random.pick({"interleave_count(1)", "interleave_count(2)", "vectorize_predicate(enable)"})});
}

/// A count that is known only at run time keeps the loop from being unrolled away.
void open_loop(Builder& b, const Value& i) {
  const Wide rounds = i.range.high + 1;
  const Uniformity most = b.take("divergent-loops", 25) ? Uniformity::Item : Uniformity::Group;
  const std::string count =
      b.random.chance(30) ? fill("$", {rounds}) : fill("$ - $", {rounds, secret(b, most)});
  const std::string start = b.random.chance(80) ? "0" : secret(b, most).text;
  const std::string end = b.name("n");
  vectorise_hint(b);
  if (b.random.chance(20)) return b.line("for ($ $ = $; $-- > $;) {", {i.type, i, count, i, start});
  b.line("for ($ $ = $, $ = $; $ $ $; $++) {",
         {i.type, i, start, end, count, i, b.random.pick({"<", "<", "!="}), end, i});
}

/// A loop that is simple enough for a vectoriser, or nearly so.
bool array_loop(Builder& b) {
  const unsigned rounds = affordable_rounds(b, b.random.pick({8U, 12U, 16U, 19U, 32U, 35U, 67U}));
  if (!can_nest(b) || !can_add_rows(b) || rounds < 8) return false;
  const Value i{b.name("i"), b.random.chance(60) ? int_type : ElementType{b.integer_scalar()},
                up_to(rounds - 1)};
  b.use(i.type);
  Elements elements = elements_at(b, i, b.random.pick({0U, 1U, 1U, 1U, 2U}));
  const auto scalar_variable = [&] {
    const ElementType type = b.random.chance(60) ? b.random.pick_from(elements.sources).type : uint_type;
    return declare_variable(b, type, Uniformity::Item);
  };

  std::vector<Writer> steps;
  steps.reserve(elements.targets.size());
  for (const Place& target : elements.targets) {
    steps.emplace_back([&b, target] {
      maybe_masked(b, [&] {
        const Value value = term(b, target.type.element);
        (b.random.chance(35) ? assign : update)(b, target, value);
      });
    });
  }
  while (steps.empty() || (steps.size() < 3 && b.random.chance(35)))
    steps.emplace_back(
        [&b, &i, total = scalar_variable()] { maybe_masked(b, [&] { reduce(b, total, i); }); });
  if (b.random.chance(25)) {
    // A value that one round leaves for the next.
    const Place carried = scalar_variable();
    steps.emplace_back([&b, carried, next = elements.sources.front()] { assign(b, carried, next); });
    elements.sources.push_back(read(b, carried));
  }
  if (b.take("break-continue", 20)) {
    steps.emplace_back(
        [&] { b.line("if ($ % $ == 1) break;", {term(b, uint_type), b.random.pick({8, 13, 32})}); });
  }
  if (b.random.chance(15)) steps.emplace_back([&] { b.statement(); });
  b.random.shuffle(steps);
  if (b.random.chance(40)) elements.sources.push_back(i);

  b.budget -= static_cast<int>(steps.size());
  open_loop(b, i);
  loop_body(b, {.rounds = rounds}, [&] {
    b.focus_on(elements.sources, [&] {
      for (const Writer& step : steps) step();
    });
  });
  b.line("}");
  return true;
}

}  // namespace

void add_array_loops(Rules& rules) { rules.statements.push_back({"array-loops", 14, array_loop}); }

}  // namespace clobber::gen
