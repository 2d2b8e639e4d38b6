#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// The plan for a loop.
struct Counter {
  Value variable;
  /// The number of rounds, as a value of the counter's type. It may differ each time it is computed.
  Value bound;
  Loop loop;
};

Counter plan_loop(Builder& b) {
  const unsigned rounds = affordable_rounds(b, b.random.pick({2U, 3U, 3U, 4U, 4U, 5U, 8U, 17U}));
  const bool uneven = b.take("divergent-loops", b.divergent() ? 50 : 25);
  const ElementType type =
      b.random.chance(70) ? b.random.pick({int_type, uint_type}) : ElementType{b.integer_scalar()};
  Value bound = literal(uint_type, rounds);
  if (uneven) {
    bound = bounded(b, {b.random.below(2), rounds});
  } else if (b.random.chance(60)) {
    bound = b.random.chance(60) ? fit(b, secret(b, Uniformity::Group), {std::max(rounds, 4U) - 3, rounds})
                                : bounded(b, {1, rounds}, Uniformity::Group);
  }
  // An even loop may still be left unevenly, by a jump.
  const bool together = !uneven && !b.divergent() && !b.take("divergent-loops", 20);
  const Uniformity uniformity = together ? Uniformity::Group : Uniformity::Item;
  bound =
      bound.uniformity == Uniformity::Constant ? literal(promoted(type), rounds) : convert(b, bound, type);
  return {{b.name("i"), type, up_to(rounds - 1), uniformity}, bound, {uniformity, rounds}};
}

void unroll_hint(Builder& b) {
  if (!b.take("unroll-hints", 70)) return;
  b.line(b.language >= 200 && b.random.chance(30)
             ? "__attribute__((opencl_unroll_hint(2)))"
             : b.random.pick({"#pragma unroll", "#pragma unroll 1", "#pragma unroll 2", "#pragma unroll 3"}));
}

void counted_body(Builder& b, const Counter& counter, const Writer& first = {}) {
  loop_body(b, counter.loop, [&] {
    if (first) first();
    add_alias(b, counter.variable);
    statements(b, 4);
  });
}

bool for_loop(Builder& b) {
  if (!can_nest(b)) return false;
  Counter counter = plan_loop(b);
  Value& i = counter.variable;
  const unsigned form = b.random.below(10);
  const Value start =
      form < 2 ? convert(b, bounded(b, up_to(counter.loop.rounds), counter.loop.uniformity), i.type)
               : Value();
  unroll_hint(b);
  if (form < 2) {
    b.line("for ($ $ = @; $ != $; $++) {", {i.type, i, start, i, counter.loop.rounds, i});
  } else if (form == 2) {
    b.line("for ($ $ = @; $-- > 0;) {", {i.type, i, counter.bound, i});
  } else if (form == 3) {
    const unsigned step = b.random.between(2, 3);
    i.range = up_to(counter.loop.rounds * step - 1);
    b.line("for ($ $ = 0; $ < $ * $; $ += $) {", {i.type, i, i, counter.bound, step, i, step});
  } else {
    b.line("for ($ $ = 0; $ < $; $++) {", {i.type, i, i, counter.bound, i});
  }
  counted_body(b, counter);
  b.line("}");
  return true;
}

/// The counter steps before anything can `continue`.
bool while_loop(Builder& b) {
  if (!can_nest(b)) return false;
  Counter counter = plan_loop(b);
  Value& i = counter.variable;
  b.line("$ $ = 0;", {i.type, i});
  if (b.random.chance(50)) {
    unroll_hint(b);
    b.line("do {");
    counted_body(b, counter);
    b.line("} while (++$ < $);", {i, counter.bound});
  } else {
    i.range = {1, counter.loop.rounds};
    unroll_hint(b);
    b.line("while ($ < $) {", {i, counter.bound});
    counted_body(b, counter, [&] { b.line("$++;", {i}); });
    b.line("}");
  }
  if (b.random.chance(50)) add_alias(b, {i.text, i.type, up_to(counter.loop.rounds), i.uniformity});
  return true;
}

bool flag_loop(Builder& b) {
  if (!can_nest(b)) return false;
  Counter counter = plan_loop(b);
  const Value& i = counter.variable;
  counter.variable.range = {1, counter.loop.rounds};
  const bool stop = b.random.chance(50);
  const std::string flag = b.name(stop ? "done" : "more");
  b.line("$ $ = 0;", {i.type, i});
  b.line("$ $ = $;", {b.random.pick({"bool", "int"}), flag, stop ? "false" : "true"});
  b.line(b.random.pick({"while (true) {", "for (;;) {"}));
  counted_body(b, counter, [&] {
    b.line("if ($$) break;", {stop ? "" : "!", flag});
    b.line("$++;", {i});
    if (b.random.chance(50))
      return b.line("if ($ >= $) $ = $;", {i, counter.bound, flag, stop ? "true" : "false"});
    b.line("$ = $ $ $;", {flag, i, stop ? ">=" : "<", counter.bound});
  });
  b.line("}");
  return true;
}

/// A polynomial in the counter, which optimisers sum without a loop, in integers of odd widths.
bool loop_sum(Builder& b) {
  const unsigned rounds = affordable_rounds(b, 31);
  const ElementType type =
      b.random.chance(50) ? uint_type : ElementType{unsigned_of_size(size_of(b.integer_scalar()))};
  const Value count = declare_value(b, bounded(b, up_to(rounds)));
  const Value factor = declare_value(b, b.expression({type, Uniformity::Item, 0}));
  const Place sum = declare_variable(b, type, Uniformity::Item);
  const std::string i = b.name("i");
  std::string term = fill("$ * $", {factor, i});
  for (unsigned degree = b.random.pick({1U, 1U, 2U, 3U}); degree > 1; --degree)
    term = fill("($ + $) * $", {term, b.random.between(1, 9), i});
  b.line("for ($ $ = 0; $ < $; $++) $ += $;",
         {size_of(type.scalar) == 8 ? type : uint_type, i, i, count, i, sum.text, term});
  return true;
}

/// Past the limits that some drivers put on loops, and past what 16 bits count.
bool long_loop(Builder& b) {
  if (b.functions.size() > 1 || b.control().repeats > 1 || b.features.used("long-loops")) return false;
  const std::string i = b.name("i");
  const Place state = declare_variable(b, uint_type, Uniformity::Item);
  b.line("for (uint $ = 0; $ < $ + $; $++) $ = $ * $ + $;",
         {i, i, secret(b, Uniformity::Group), b.random.pick({5000, 33000, 66000, 66000, 100000}), i,
          state.text, state.text, 2 * b.random.between(1, 20) + 1, b.random.chance(50) ? i : "1"});
  return true;
}

}  // namespace

void add_loops(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"loops", 13, for_loop},
                                                   {"while-loops", 6, while_loop},
                                                   {"flag-loops", 5, flag_loop},
                                                   {"loop-sums", 3, loop_sum},
                                                   {"long-loops", 20, long_loop}});
}

}  // namespace clobber::gen
