#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

void spin(Builder& b) {
  const char* head = b.random.pick({"for (;;)", "while (1)"});
  if (b.random.chance(60)) return b.line("$ {}", {head});
  b.line("$ $++;", {head, tight(b.function().sink.text, b.function().sink.binding)});
}

/// Nothing here runs, so a barrier or a jump need not be uniform.
void dead_body(Builder& b) {
  b.control().dead = true;
  const size_t length = b.function().body.size();
  if (!b.pure() && b.take("printf", 60)) b.line(R"(printf("%u\n", $);)", {b.function().sink.text});
  if (b.random.chance(30)) b.statement();
  const auto allowed = [&](Feature feature) { return b.allows(feature); };
  // Elsewhere than in the kernel, a caller might be one in which barriers are ruled out.
  const bool may_wait = b.functions.size() == 1 && b.function().nested_barriers < 4 &&
                        std::ranges::all_of(b.control().barrier_features, allowed);
  if (may_wait && b.random.chance(60)) barrier(b);
  if (b.take("dead-spins", 55)) return spin(b);
  if (b.take("dead-exits", 85)) {
    const std::vector<size_t> targets = visible_targets(b);
    return targets.empty() || b.random.chance(40) ? leave(b) : jump(b, b.random.pick_from(targets));
  }
  if (b.function().body.size() == length) b.statement();
}

bool dead_code(Builder& b) {
  if (b.control().dead) return false;
  b.line("if (@) {", {never(b)});
  const Phase phase = b.kernel.phase;
  nested(b, Uniformity::Item, "barrier-in-dead-code", [&] { dead_body(b); });
  b.kernel.phase = phase;
  b.line("}");
  return true;
}

/// Dead code does most harm inside other control flow.
bool nested_dead_code(Builder& b) { return b.control().nesting > 0 && dead_code(b); }

}  // namespace

void add_dead_code(Rules& rules) {
  rules.statements.insert(rules.statements.end(),
                          {{"dead-code", 3, dead_code}, {"dead-code", 14, nested_dead_code}});
}

}  // namespace clobber::gen
