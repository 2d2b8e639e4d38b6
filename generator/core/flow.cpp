#include "generator/core/flow.hpp"

#include <algorithm>

#include "generator/core/inputs.hpp"
#include "generator/core/operations.hpp"
#include "generator/core/places.hpp"
#include "generator/core/shared.hpp"

namespace clobber::gen {
namespace {

constexpr unsigned most_barriers = 9;
/// Some compilers take time exponential in these.
constexpr unsigned most_nested_barriers = 4;

Value simple_condition(Builder& b, Uniformity most) {
  if (b.random.chance(most == Uniformity::Group ? 65 : 25)) {
    const Value value = secret(b, most);
    return infix(int_type, up_to(1), "$ $", {value, b.random.pick({"!= 0", "< 3", "> 1", "< 2", "!= 2"})});
  }
  const ElementType type{b.number_type().scalar};
  const Want want{type, most, b.random.below(2)};
  const Value value = b.expression(want);
  // With few values to try, it would often never go one way.
  if (want.integer() && (value.uniformity != Uniformity::Item || value.range.high - value.range.low < 16)) {
    return infix(int_type, up_to(1), "(($ ^ $) & $) $ 0",
                 {value, secret(b, most), b.random.between(1, 2), b.random.pick({"==", "!="})});
  }
  if (b.random.chance(25)) {
    const Value other = b.expression(want);
    if (other.text != value.text) return comparison(value, b.random.pick({"<", ">", "<=", ">="}), other);
  }
  if (want.integer() && b.random.chance(65)) {
    if (b.random.chance(30))
      return infix(int_type, up_to(1), "$ % 3 $", {value, b.random.pick({"!= 0", "!= 1", "== 0"})});
    const Wide bit = power_of_two(b.random.below(std::clamp(bit_width(value.range.magnitude()), 1U, 4U)));
    return infix(int_type, up_to(1), "($ & $) $ 0", {value, bit, b.random.pick({"==", "!="})});
  }
  // Inputs crowd round zero as well as spreading over their range.
  const Wide middle =
      value.range.low + (value.range.high - value.range.low + 1) / (value.range.low < 0 ? 2 : 3);
  return comparison(value, b.random.pick({"<=", ">"}), literal(type, middle));
}

bool leads_to(const Phase& from, const Phase& to) {
  return std::ranges::equal(from, to, [](const Mode& a, const Mode& c) { return a.leads_to(c); });
}

}  // namespace

bool can_nest(Builder& b) {
  return b.budget > 0 && b.control().nesting < 3 && b.control().rarity < 6 && !b.control().dead;
}

void statements(Builder& b, unsigned most) {
  const unsigned count = b.random.between(1, b.control().rarity > 4 ? 1 : most);
  // Barriers do most harm inside other control flow, where chance alone would seldom put one.
  const unsigned before_barrier =
      can_synchronise(b) && b.random.chance(50) ? b.random.below(count + 1) : count + 1;
  for (unsigned n = 0; n <= count; ++n) {
    if (n == before_barrier && can_synchronise(b)) meet(b);
    if (n < count && (n == 0 || b.budget > 0)) b.statement();
  }
}

Uniformity branch_uniformity(Builder& b) {
  // Few launches are left to tell the arms of a uniform branch apart.
  if (b.divergent() || b.control().rarity >= 4)
    return b.random.chance(10) ? Uniformity::Group : Uniformity::Item;
  return b.random.chance(b.allows("barriers") ? 60 : 30) ? Uniformity::Group : Uniformity::Item;
}

Value condition(Builder& b, Uniformity most) {
  Value first = simple_condition(b, most);
  if (!b.take("short-circuit", 25)) return first;
  return infix(int_type, up_to(1), "$ $ $",
               {first, b.random.pick({"&&", "||", "||"}), simple_condition(b, most)});
}

Value never(Builder& b) {
  const Value value = secret(b, b.random.pick({Uniformity::Group, Uniformity::Item, Uniformity::Item}));
  if (b.random.chance(15)) {
    return infix(int_type, {}, "$ >= $ + $", {b.kernel.local_index, value, b.kernel.shape.group_size()});
  }
  return infix(int_type, {}, "$ $ $", {value, b.random.pick({"==", "==", ">"}), b.random.between(4, 9)});
}

void nested(Builder& b, Uniformity entry, Feature barrier_feature, const Writer& body) {
  Function& function = b.function();
  const Control outer = function.control;
  const size_t places = function.places.size();
  const size_t expressions = function.expressions.size();
  function.control.divergent |= entry == Uniformity::Item;
  function.control.barrier_features.push_back(barrier_feature);
  ++function.control.nesting;
  body();
  close_scope(b, places);
  function.expressions.resize(expressions);
  function.control = outer;
}

void branch(Builder& b, const Value& test, const Writer& then, const Writer& otherwise) {
  const Phase entry = b.kernel.phase;
  const unsigned rarity = b.control().rarity;
  b.control().rarity += test.uniformity == Uniformity::Item && b.kernel.shape.items() >= 8 ? 1 : 2;
  b.line("if (@) {", {test});
  nested(b, test.uniformity, "barrier-in-conditional", then);
  const Phase after_then = b.kernel.phase;
  // The arms of a divergent branch run side by side, so the second must get along with the first.
  if (test.uniformity != Uniformity::Item && !b.control().divergent) b.kernel.phase = entry;
  if (otherwise) {
    b.line("} else {");
    nested(b, test.uniformity, "barrier-in-conditional", otherwise);
  }
  b.line("}");
  b.control().rarity = rarity;
  merge(b.kernel.phase, after_then);
}

unsigned affordable_rounds(Builder& b, unsigned wanted) {
  return static_cast<unsigned>(
      std::clamp<uint64_t>(b.function().repeat_limit / b.control().repeats, 1, wanted));
}

void loop_body(Builder& b, const Loop& loop, const Writer& body) {
  Function& function = b.function();
  const bool together = loop.uniformity != Uniformity::Item && !b.divergent();
  if (together) pin_phase(b);
  const Phase entry = b.kernel.phase;
  if (loop.structured) {
    function.targets.push_back({Target::Kind::Break, "break;", !together, entry});
    function.targets.push_back({Target::Kind::Continue, "continue;", !together, entry});
  }
  constexpr std::array<Feature, 2> barrier_features{"barrier-in-goto-loop", "barrier-in-loop"};
  nested(b, together ? Uniformity::Group : Uniformity::Item, barrier_features.at(loop.structured ? 1 : 0),
         [&] {
           function.control.in_group_loop |= together;
           function.control.repeats *= loop.rounds;
           function.most_repeats = std::max(function.most_repeats, function.control.repeats);
           body();
           // Only a barrier can have changed a pinned mode, so another is possible here.
           for (size_t i = 0; together && i < entry.size(); ++i) acquire(b, {i, entry[i]});
         });
  if (loop.structured) {
    function.targets.pop_back();
    merge(b.kernel.phase, function.targets.back().phase);
    function.targets.pop_back();
  }
}

std::vector<size_t> visible_targets(Builder& b) {
  const std::vector<Target>& targets = b.function().targets;
  std::vector<size_t> visible;
  std::vector<Target::Kind> hidden;
  for (size_t i = targets.size(); i-- > 0;) {
    const Target& target = targets[i];
    if (std::ranges::count(hidden, target.kind) != 0) continue;
    if (target.kind != Target::Kind::Label) hidden.push_back(target.kind);
    const bool unsettled =
        target.kind == Target::Kind::Continue && !target.divergent && !leads_to(b.kernel.phase, target.phase);
    if (!unsettled && (target.kind == Target::Kind::Label || b.allows("break-continue")))
      visible.push_back(i);
  }
  return visible;
}

void jump(Builder& b, size_t target) {
  Target& to = b.function().targets[target];
  if (to.kind != Target::Kind::Label) b.features.use("break-continue");
  if (to.kind != Target::Kind::Continue && !b.control().dead) merge(to.phase, b.kernel.phase);
  b.line(to.statement);
}

void leave(Builder& b) {
  b.line(b.function().hand_over());
  if (!b.control().dead) merge(b.function().returned, b.kernel.phase);
}

bool can_synchronise(Builder& b, unsigned count) {
  if (!b.allows("barriers") || b.pure() || b.divergent()) return false;
  unsigned all = count;
  unsigned inner = 0;
  bool inside = false;
  for (const Function& function : b.functions) {
    all += function.barriers;
    inner += function.nested_barriers;
    inside |= function.control.nesting > 0;
    const auto allowed = [&](Feature feature) { return b.allows(feature); };
    if (!std::ranges::all_of(function.control.barrier_features, allowed)) return false;
  }
  return all <= most_barriers && (!inside || inner + count <= most_nested_barriers);
}

void note_synchronisation(Builder& b, unsigned count) {
  b.features.use("barriers");
  for (const Feature feature : b.control().barrier_features) b.features.use(feature);
  b.function().barriers += count;
  if (b.control().nesting > 0) b.function().nested_barriers += count;
}

void barrier(Builder& b, std::optional<Space> space) {
  const bool both = b.random.chance(25);
  const Space first = space ? *space : b.random.pick({Space::Local, Space::Local, Space::Global});
  const char* flags = both                    ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
                      : first == Space::Local ? "CLK_LOCAL_MEM_FENCE"
                                              : "CLK_GLOBAL_MEM_FENCE";
  note_synchronisation(b);
  b.line("$($);", {b.language >= 200 && b.random.chance(30) ? "work_group_barrier" : "barrier", flags});
  for (size_t i = 0; i < b.kernel.shared.size(); ++i) {
    if (both || b.kernel.shared[i].space == first) b.kernel.phase[i] = {};
  }
}

void meet(Builder& b) {
  if (b.kernel.shared.empty() || b.kernel.shape.group_size() == 1 || b.random.chance(15)) return barrier(b);
  const size_t array = b.random.below(b.kernel.shared.size());
  const auto change = [&](unsigned variant) {
    b.kernel.phase[array] = {Mode::Kind::Owned, variant};
    const Place part = descend(b, own_slot(b, array, variant), {.access = Access::Write});
    update(b, part, b.expression({part.type.element, Uniformity::Item, b.random.below(2)}));
  };
  if (b.kernel.phase[array].kind == Mode::Kind::Fresh) change(0);
  const Mode before = b.kernel.phase[array];
  barrier(b, b.kernel.shared[array].space);
  const unsigned other = (before.variant + b.random.between(1, slot_variants - 1)) % slot_variants;
  if (before.kind != Mode::Kind::Owned || b.random.chance(40)) return change(other);
  b.kernel.phase[array] = {Mode::Kind::Read};
  absorb(b, read(b, descend(b, own_slot(b, array, other), {})));
}

void acquire(Builder& b, const Claim& claim) {
  if (!b.kernel.phase[claim.array].leads_to(claim.mode)) barrier(b, b.kernel.shared[claim.array].space);
  b.kernel.phase[claim.array] = claim.mode;
}

void pin_phase(Builder& b) {
  for (Mode& mode : b.kernel.phase) {
    if (mode.kind == Mode::Kind::Fresh) mode.kind = b.random.pick({Mode::Kind::Owned, Mode::Kind::Read});
  }
}

}  // namespace clobber::gen
