#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

void random_branch(Builder& b, const Value& test, const Writer& prelude = {}) {
  const Writer then = [&] {
    if (prelude) prelude();
    statements(b, 3);
  };
  branch(b, test, then, b.random.chance(30) ? Writer([&] { statements(b, 2); }) : Writer());
}

bool conditional(Builder& b) {
  if (!can_nest(b)) return false;
  random_branch(b, condition(b, branch_uniformity(b)));
  return true;
}

/// Inside the guard the id has a narrower range, which subscripts and loop bounds may rely on.
bool id_guard(Builder& b) {
  if (!can_nest(b)) return false;
  const bool local = b.random.chance(70);
  const unsigned count = local ? b.kernel.shape.group_size() : b.kernel.shape.items();
  const std::string index = local ? b.kernel.local_index : b.kernel.global_index;
  if (count == 1 && !b.features.requested("id-guards")) return false;
  const Value id{index, uint_type, up_to(count - 1)};
  const unsigned limit = 1 + b.random.below(b.random.chance(50) ? count : std::min(count, 5U));
  const unsigned form = b.random.below(10);
  if (form < 2) {
    random_branch(b, infix(int_type, {}, "$ == $", {id, b.random.chance(60) ? 0 : limit - 1}));
  } else if (form == 2) {
    random_branch(b, infix(int_type, {}, "$ $ $", {id, b.random.pick({">=", "!="}), limit - 1}));
  } else if (form == 3) {
    const ElementType narrow{b.integer_scalar()};
    b.use(narrow);
    random_branch(b, infix(int_type, {}, "($)($ * $u) < $",
                           {narrow, id, b.random.pick({1, 1, 37, 9000}), std::min(limit, 100U)}));
  } else {
    const Value bound =
        form < 7 ? literal(int_type, limit)
                 : infix(uint_type, {limit, limit + 3}, "$ + $", {secret(b, Uniformity::Group), limit});
    const Range inside = up_to(std::min<Wide>(bound.range.high, count) - 1);
    random_branch(b, infix(int_type, {}, "$ < $", {id, bound}),
                  [&] { add_alias(b, prefix(uint_type, inside, "(uint)$", {id})); });
  }
  return true;
}

/// Every work-item takes it, so it may hold barriers.
bool hidden_uniformity(Builder& b) {
  if (!can_nest(b)) return false;
  Value test = prefix(int_type, {}, "!$", {never(b)});
  test.uniformity = Uniformity::Group;
  branch(b, test, [&, rarity = b.control().rarity] {
    b.control().rarity = rarity;
    statements(b, 3);
  });
  return true;
}

void switch_case(Builder& b, const std::string& label, Uniformity uniformity, bool falls_through) {
  b.line("$: {", {label});
  nested(b, uniformity, "barrier-in-switch", [&] {
    b.control().rarity += uniformity == Uniformity::Item ? 2 : 4;
    statements(b, 2);
  });
  if (!falls_through) merge(b.function().targets.back().phase, b.kernel.phase);
  b.line(falls_through ? "}" : "} break;");
}

bool switch_statement(Builder& b) {
  if (!can_nest(b) || b.budget < 2 || b.control().rarity > 2) return false;
  const unsigned values = b.control().rarity > 0 ? 2 : b.random.between(2, 4);
  const Uniformity most = branch_uniformity(b);
  const Value picked =
      b.random.chance(65) ? fit(b, secret(b, most), up_to(values - 1)) : bounded(b, up_to(values - 1), most);
  const unsigned step = b.random.pick({1U, 1U, 1U, 3U, 64U, 1000U});
  const ElementType type = step > 3 ? uint_type : ElementType{b.integer_scalar()};
  const Value selector =
      convert(b, step == 1 ? picked : arithmetic(b, '*', picked, literal(uint_type, step)), type);
  const bool divergent = picked.uniformity == Uniformity::Item || b.control().divergent;

  std::vector<std::string> labels(values);
  for (unsigned i = 0; i < values; ++i) labels[i] = fill("case $", {i * step});
  if (b.random.chance(60)) labels[b.random.below(values)] = "default";
  if (b.random.chance(30)) b.random.shuffle(labels);
  if (values > 2 && b.random.chance(30)) labels.pop_back();

  b.line("switch (@) {", {selector});
  const Phase entry = b.kernel.phase;
  b.function().targets.push_back({Target::Kind::Break, "break;", divergent, entry});
  for (const std::string& label : labels) {
    const bool falls_through = &label == &labels.back() || b.take("fallthrough", 40);
    switch_case(b, label, picked.uniformity, falls_through);
    if (!divergent && !falls_through) b.kernel.phase = entry;
    merge(b.kernel.phase, entry);
  }
  merge(b.kernel.phase, b.function().targets.back().phase);
  b.function().targets.pop_back();
  b.line("}");
  return true;
}

/// Compilers make it a table, a formula, a bit test or a tree, by how its labels and values lie.
bool switch_table(Builder& b) {
  const unsigned items = b.kernel.shape.items();
  if (!can_nest(b) || items < 8 || b.control().rarity > 1) return false;
  const unsigned count = b.random.between(4, std::min(items, 12U));
  const int first = b.random.pick({0, 0, 1, -3, 60, 250});
  const int step = b.random.pick({1, 1, 1, 2, 8, 7, 4096});
  const ElementType type{b.number_type().scalar};
  const Place result = declare_variable(b, type, Uniformity::Item);
  std::string selector = fill("(int)(($ + (uint)$) % $)",
                              {b.expression({uint_type, Uniformity::Item, 0}), b.kernel.global_index, count});
  if (step != 1) selector += fill(" * $", {step});
  b.line("switch ($) {", {first == 0 ? selector : fill("$ + $", {selector, first})});
  const unsigned slope = b.random.pick({0U, 0U, 1U, 2U});
  const unsigned hole = b.random.below(count);
  for (unsigned n = 0; n < count; ++n) {
    if (n == hole) continue;
    const std::string label = fill("case $:", {first + static_cast<int>(n) * step});
    if (n + 2 < count && b.random.chance(20)) {
      b.line(label);
      continue;
    }
    const std::string value =
        slope != 0 ? literal(type, slope * n + 1).text
                   : initialiser(b, type, b.random.chance(90) ? Uniformity::Constant : Uniformity::Item);
    b.line("$ $ = $; break;", {label, result.text, value});
  }
  b.line("}");
  return true;
}

/// A rarer condition than usual, so that what follows the jump still runs.
Value exit_condition(Builder& b, Uniformity most) {
  if (b.random.chance(40)) return condition(b, most);
  if (most == Uniformity::Group) return infix(int_type, {}, "$ == $", {secret(b, most), b.random.below(4)});
  return infix(int_type, {}, "$ % $ == 1", {b.expression({uint_type, most, 1}), b.random.between(3, 7)});
}

bool conditional_jump(Builder& b) {
  std::vector<size_t> targets = visible_targets(b);
  std::erase_if(targets, [&](size_t i) { return !b.function().targets[i].divergent && b.divergent(); });
  if (targets.empty() || b.control().dead) return false;
  const size_t target = b.random.pick_from(targets);
  const Value test =
      exit_condition(b, b.function().targets[target].divergent ? Uniformity::Item : Uniformity::Group);
  // The condition may have read a shared array, and so have ruled out `continue`.
  const bool possible = std::ranges::count(visible_targets(b), target) != 0;
  branch(b, test, [&] { possible ? jump(b, target) : b.statement(); });
  // A jump that skips nothing would make no difference.
  b.statement();
  return true;
}

/// Once some work-items have left, no barrier may follow, not even by way of a loop.
bool early_return(Builder& b) {
  if (b.control().dead) return false;
  const bool one_by_one =
      !b.control().in_group_loop && (b.divergent() || (b.budget < 6 && b.random.chance(60)));
  if (!one_by_one && b.divergent()) return false;
  branch(b, exit_condition(b, one_by_one ? Uniformity::Item : Uniformity::Group), [&] { leave(b); });
  b.function().thinned |= one_by_one;
  return true;
}

}  // namespace

void add_branches(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"conditionals", 14, conditional},
                                                   {"id-guards", 9, id_guard},
                                                   {"hidden-uniformity", 5, hidden_uniformity},
                                                   {"switch", 9, switch_statement},
                                                   {"switch-tables", 4, switch_table},
                                                   {{}, 22, conditional_jump},
                                                   {"early-return", 4, early_return}});
}

}  // namespace clobber::gen
