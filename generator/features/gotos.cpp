#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// The jumps themselves are ordinary statements, which find the label among the targets.
bool forward_goto(Builder& b) {
  if (!can_nest(b)) return false;
  const std::string label = b.name("skip");
  const Uniformity uniformity = b.divergent() ? Uniformity::Item : branch_uniformity(b);
  std::vector<Target>& targets = b.function().targets;
  targets.push_back({Target::Kind::Label, fill("goto $;", {label}), uniformity == Uniformity::Item,
                     Phase(b.kernel.phase.size())});
  b.line("{");
  nested(b, uniformity, "barrier-in-conditional", [&] {
    if (b.random.chance(40)) statements(b, 2);
    branch(b, condition(b, uniformity), [&] { jump(b, targets.size() - 1); });
    statements(b, 3);
  });
  b.line("}");
  b.line("$:;", {label});
  merge(b.kernel.phase, targets.back().phase);
  targets.pop_back();
  return true;
}

/// With a second entry in the middle, the loop is irreducible. Each half is a block of its own, so that the
/// jump skips no declaration.
bool goto_loop(Builder& b) {
  if (!can_nest(b)) return false;
  const Uniformity uniformity = b.divergent() ? Uniformity::Item : branch_uniformity(b);
  const unsigned rounds = affordable_rounds(b, b.random.between(2, 5));
  const Value i{b.name("i"), uint_type, up_to(rounds - 1), uniformity};
  const Value bound = fit(b, secret(b, uniformity), {rounds / 2, rounds});
  const std::string top = b.name("top");
  const std::string middle = b.take("irreducible-loops", 75) ? b.name("middle") : "";
  b.line("uint $ = 0;", {i});
  if (!middle.empty()) b.line("if (@) goto $;", {condition(b, uniformity), middle});
  b.line("$: {", {top});
  loop_body(b, {uniformity, rounds, false}, [&] {
    add_alias(b, i);
    if (!middle.empty()) {
      const Phase entry = b.kernel.phase;
      b.line("{");
      nested(b, uniformity, {}, [&] { statements(b, 2); });
      b.line("}");
      b.line("$:;", {middle});
      merge(b.kernel.phase, entry);
    }
    statements(b, 3);
  });
  b.line("}");
  b.line("if (++$ < $) goto $;", {i, bound, top});
  return true;
}

}  // namespace

void add_gotos(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"goto", 5, forward_goto}, {"goto-loops", 12, goto_loop}});
}

}  // namespace clobber::gen
