#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

bool plain_barrier(Builder& b) {
  if (!can_synchronise(b) || b.function().body.ends_with("FENCE);\n") || b.function().body.empty())
    return false;
  meet(b);
  return true;
}

/// A shared array that can be brought into the mode here.
std::optional<size_t> ready_array(Builder& b, const Mode& mode) {
  const auto array = shared_array(b, [](const SharedArray&) { return true; }, [&] { return memory_type(b); });
  if (!array || !(b.kernel.phase[*array].leads_to(mode) || can_synchronise(b))) return std::nullopt;
  acquire(b, {*array, mode});
  return array;
}

bool write_own_slot(Builder& b) {
  const unsigned variant = b.random.chance(70) ? 0 : b.random.below(slot_variants);
  const auto array = ready_array(b, {Mode::Kind::Owned, variant});
  if (!array) return false;
  const Place part = descend(b, own_slot(b, *array, variant), {.access = Access::Write});
  const Value value = b.expression(part.type.element);
  (b.random.chance(15) ? assign : update)(b, part, value);
  return true;
}

bool read_other_slot(Builder& b) {
  const auto array = b.allows("barriers") ? ready_array(b, {Mode::Kind::Read}) : std::nullopt;
  if (!array) return false;
  const Place slot = b.random.chance(60)
                         ? own_slot(b, *array, b.random.between(1, slot_variants - 1))
                         : slot_at(b, *array, bounded(b, up_to(b.kernel.shape.group_size() - 1)));
  declare_value(b, read(b, descend(b, slot, {})));
  return true;
}

bool many_barriers(Builder& b) {
  if (!b.at_top() || b.features.used("many-barriers")) return false;
  for (unsigned n = b.random.between(6, 20); n > 0; --n) {
    branch(b, condition(b, Uniformity::Group), [&] {
      absorb(b, b.expression({uint_type, Uniformity::Item, 1}));
      barrier(b);
    });
    absorb(b, b.expression({uint_type, Uniformity::Item, 0}));
  }
  return true;
}

bool fence(Builder& b) {
  if (b.pure()) return false;
  b.line("$(CLK_$_MEM_FENCE);", {b.random.pick({"mem_fence", "read_mem_fence", "write_mem_fence"}),
                                 b.random.pick({"LOCAL", "GLOBAL"})});
  return true;
}

}  // namespace

void add_barriers(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"barriers", 20, plain_barrier},
                                                   {{}, 14, write_own_slot},
                                                   {{}, 20, read_other_slot},
                                                   {"many-barriers", 30, many_barriers},
                                                   {"fences", 3, fence}});
}

}  // namespace clobber::gen
