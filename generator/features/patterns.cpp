#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// A shared array of numbers, for a pattern that is a loop with barriers in it.
std::optional<size_t> pattern_array(Builder& b, unsigned rounds) {
  if (!b.allows("barrier-in-loop") || !can_nest(b) || !can_synchronise(b, 2)) return std::nullopt;
  if (b.control().repeats > 1 && affordable_rounds(b, rounds) < rounds) return std::nullopt;
  return shared_numbers(b);
}

/// Two values of the slots' type into one, with a random operation.
Value combine(Builder& b, const Value& x, const Value& y) {
  if (b.random.chance(20))
    return postfix(x.type, hull(x.range, y.range), "$(@, @)", {b.random.pick({"min", "max"}), x, y});
  const Value sum = arithmetic(b, b.random.pick({'+', '+', '-'}), x, y);
  return b.random.chance(60) ? sum : arithmetic(b, '+', sum, b.expression({sum.type, Uniformity::Item, 1}));
}

/// Ends every earlier use of the array, and keeps ordinary rules away from it until the next barrier.
void reserve(Builder& b, size_t array) {
  acquire(b, {array, {Mode::Kind::Fresh}});
  b.kernel.phase[array] = {Mode::Kind::Mixed};
}

bool reduction(Builder& b) {
  const unsigned size = b.kernel.shape.group_size();
  const unsigned rounds = std::max(bit_width(size - 1), 1U);
  const auto array = pattern_array(b, rounds);
  if (!array) return false;
  reserve(b, *array);
  const std::string& id = b.kernel.local_index;
  const std::string step = b.name("step");
  const bool halves = size == power_of_two(rounds) && b.kernel.shape.dimensions == 1 && b.random.chance(60);
  b.line("for (uint $ = $; $ > 0; $ >>= 1) {",
         {step, halves ? "get_local_size(0) / 2" : fill("$", {power_of_two(rounds - 1)}), step, step});
  loop_body(b, {Uniformity::Group, rounds}, [&] {
    const std::string test =
        fill(size == power_of_two(rounds) ? "$ < $" : "$ < $ && $ + $ < $", {id, step, id, step, size});
    branch(b, {test}, [&] {
      const Place own = own_slot(b, *array, 0);
      const Value other = read(b, slot_at(b, *array, fill("$ + $", {id, step})));
      assign(b, own, combine(b, read(b, own), other));
    });
    barrier(b, b.kernel.shared[*array].space);
  });
  b.line("}");
  b.kernel.phase[*array] = {Mode::Kind::Read};
  Value total = read(b, slot_at(b, *array, 0));
  total.uniformity = Uniformity::Group;
  declare_value(b, total);
  return true;
}

/// Each round reads other slots, waits, and then changes the work-item's own.
void exchange_rounds(Builder& b, size_t array, unsigned rounds, const std::function<Value()>& gather) {
  loop_body(b, {Uniformity::Group, rounds}, [&] {
    acquire(b, {array, {Mode::Kind::Read}});
    const Value gathered = declare_value(b, gather());
    if (b.budget > 0 && b.random.chance(30)) b.statement();
    acquire(b, {array, {Mode::Kind::Owned}});
    const Place own = own_slot(b, array, 0);
    assign(b, own, combine(b, read(b, own), convert(b, gathered, own.type.element)));
  });
  b.line("}");
}

bool scan(Builder& b) {
  const unsigned size = b.kernel.shape.group_size();
  const auto array = pattern_array(b, bit_width(size));
  if (!array) return false;
  const std::string& id = b.kernel.local_index;
  const std::string step = b.name("step");
  b.line("for (uint $ = 1; $ <= $; $ *= 2) {", {step, step, size, step});
  exchange_rounds(b, *array, bit_width(size), [&] {
    const Value before = read(b, slot_at(b, *array, fill("$ - $", {id, step})));
    return convert(b,
                   infix(promoted(before.type), before.range, "$ >= $ ? $ : $",
                         {id, step, before, literal(before.type, 0)}),
                   before.type);
  });
  return true;
}

/// Opens a loop of a few rounds that the whole group makes together.
unsigned open_rounds(Builder& b, const std::string& counter) {
  const unsigned rounds = affordable_rounds(b, 4);
  b.line("for (uint $ = 0; $ < $; $++) {",
         {counter, counter, fit(b, secret(b, Uniformity::Group), {1, rounds}), counter});
  return rounds;
}

bool stencil(Builder& b) {
  const auto array = pattern_array(b, 2);
  if (!array) return false;
  const std::string& id = b.kernel.local_index;
  const unsigned reach = b.random.chance(50) ? 1 : b.kernel.shape.local[0] / 2 + 1;
  const unsigned last = b.kernel.shape.group_size() - 1;
  exchange_rounds(b, *array, open_rounds(b, b.name("i")), [&] {
    const Value left = read(b, slot_at(b, *array, fill("max((int)$ - $, 0)", {id, reach})));
    const Value right = read(b, slot_at(b, *array, fill("min((int)$ + $, $)", {id, reach, last})));
    return combine(b, left, right);
  });
  return true;
}

bool tile(Builder& b) {
  const auto array = pattern_array(b, 8);
  if (!array) return false;
  const unsigned size = b.kernel.shape.group_size();
  const Value outer{b.name("i"), uint_type, up_to(3), Uniformity::Group};
  loop_body(b, {Uniformity::Group, open_rounds(b, outer.text)}, [&] {
    add_alias(b, outer);
    acquire(b, {*array, {Mode::Kind::Owned}});
    const Place own = own_slot(b, *array, 0);
    update(b, own, b.expression(own.type.element));
    acquire(b, {*array, {Mode::Kind::Read}});
    const Value inner{b.name("i"), uint_type, up_to(affordable_rounds(b, 4) - 1)};
    b.line("for (uint $ = 0; $ <= $; $++) {", {inner, inner, inner.range.high, inner});
    loop_body(b, {Uniformity::Item, static_cast<uint64_t>(inner.range.high + 1)}, [&] {
      add_alias(b, inner);
      const Value cell =
          read(b, slot_at(b, *array,
                          fill("($ / $ + $ * $) % $", {b.kernel.local_index, b.random.between(1, 4), inner,
                                                       b.random.between(1, 4), size})));
      absorb(b, arithmetic(b, '*', cell, b.expression({cell.type, Uniformity::Item, 1})));
    });
    b.line("}");
  });
  b.line("}");
  return true;
}

}  // namespace

void add_patterns(Rules& rules) {
  rules.statements.insert(
      rules.statements.end(),
      {{"reductions", 12, reduction}, {"scans", 12, scan}, {"stencils", 12, stencil}, {"tiles", 12, tile}});
}

}  // namespace clobber::gen
