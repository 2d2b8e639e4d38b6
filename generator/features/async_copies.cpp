#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// Copies part of a local array from or to a buffer of its own. The array is only read from then until the
/// next barrier.
bool async_copy(Builder& b) {
  if (!b.allows("local-memory") || !can_synchronise(b, 2)) return false;
  // A 3-vector is copied with its fourth lane, which holds nothing.
  const auto copyable = [](const SharedArray& array) {
    return array.space == Space::Local && array.slot.is_number() && array.slot.element.lanes != 3;
  };
  const auto array = shared_array(b, copyable, [&] { return b.number_type(); });
  if (!array) return false;
  const SharedArray shared = b.kernel.shared[*array];
  const unsigned size = b.kernel.shape.group_size();
  const unsigned count = b.random.chance(60) ? size : b.random.between(1, size);
  const unsigned stride = size <= 64 && b.random.chance(35) ? b.random.between(1, 3) : 0;
  const unsigned span = count * std::max(stride, 1U);
  // A second copy to one place would need a barrier of its own, and a float might show the sign of a zero.
  const bool outward =
      b.functions.size() == 1 && b.control().repeats == 1 && shared.slot.is_integer() && b.random.chance(40);

  acquire(b, {*array, {outward ? Mode::Kind::Read : Mode::Kind::Fresh}});
  const unsigned groups = b.kernel.shape.items() / size;
  const std::string buffer = add_buffer(b, shared.slot, span * groups, Access::Write).text;
  const std::string far = fill("$ + $ * $", {buffer, b.kernel.group_index, span});
  const std::string event = b.name("event");
  note_synchronisation(b);
  b.line("event_t $ = async_work_group_$copy($, $, $, $0);",
         {event, stride != 0 ? "strided_" : "", outward ? far : shared.name, outward ? shared.name : far,
          count, stride != 0 ? fill("$, ", {stride}) : ""});
  b.line("wait_group_events(1, &$);", {event});
  b.kernel.phase[*array] = {Mode::Kind::Read};
  if (!outward) declare_value(b, read(b, own_slot(b, *array, b.random.below(slot_variants))));
  return true;
}

}  // namespace

void add_async_copies(Rules& rules) { rules.statements.push_back({"async-copies", 8, async_copy}); }

}  // namespace clobber::gen
