#pragma once

// A record of a run's atomic functions and fences, and the means to dictate what they read.

#include <optional>
#include <unordered_map>
#include <vector>

#include "oracle/machine/word.hpp"

namespace clobber::machine {

/// From `Add` to `Xor`, each gives the same final value in any order. `Gather` is a barrier or a collective.
enum class AtomicOp : uint8_t { Load, Store, Exchange, Compare, Add, Min, Max, And, Or, Xor, Fence, Gather };

// These have the values of Clang's memory_order_*, memory_scope_* and CLK_*_MEM_FENCE constants.
enum class MemoryOrder : uint8_t { Relaxed = 0, Acquire = 2, Release, AcquireRelease, Sequential };
enum class MemoryScope : uint8_t { WorkItem, WorkGroup, Device, AllDevices, SubGroup };
enum SpaceFlag : uint8_t { InLocal = 1, InGlobal = 2, InImages = 4 };

/// What one call does, whoever makes it and wherever.
struct AtomicAction {
  AtomicOp op = AtomicOp::Load;
  MemoryOrder order = MemoryOrder::Relaxed;
  MemoryScope scope = MemoryScope::Device;
  /// A fence's flags, or the flag of the object's address space.
  uint8_t spaces = 0;
  /// The caller uses the value that was read.
  bool observes = false;
  Scalar type = Scalar::UInt;
  uint64_t operand = 0;

  bool accesses() const { return op < AtomicOp::Fence; }
  bool reads() const { return accesses() && op != AtomicOp::Store; }
  bool writes() const { return accesses() && op != AtomicOp::Load; }
  bool commutes() const { return op >= AtomicOp::Add && op <= AtomicOp::Xor && !observes; }

  /// What it leaves in an object that held `old`. Signed arithmetic wraps: "there are no undefined results".
  uint64_t applied_to(uint64_t old) const {
    const bool less =
        is_signed(type) ? static_cast<int64_t>(operand) < static_cast<int64_t>(old) : operand < old;
    switch (op) {
      case AtomicOp::Load: return old;
      case AtomicOp::Add: return normalised(type, old + operand);
      case AtomicOp::Min: return less ? operand : old;
      case AtomicOp::Max: return less ? old : operand;
      case AtomicOp::And: return old & operand;
      case AtomicOp::Or: return old | operand;
      case AtomicOp::Xor: return old ^ operand;
      default: return operand;
    }
  }
  auto operator<=>(const AtomicAction&) const = default;
};

struct AtomicEvent {
  AtomicAction action;
  /// These two count on from one launch to the next.
  uint64_t item = 0;
  uint64_t group = 0;
  /// How many events the work-item has had before this one.
  uint32_t ordinal = 0;
  SiteId site = 0;
  /// The clock of the group's last barrier for the object's memory.
  uint32_t fence = 0;
  /// The object's value and the operand are the same on every device.
  bool exact = true;
  uint64_t address = 0;
  /// What the object held, and what the call read: a plan may make them differ.
  uint64_t found = 0;
  uint64_t read = 0;

  static constexpr unsigned launch_shift = 32;
  uint64_t launch() const { return group >> launch_shift; }
};

/// What one event is to read, and what its object is to hold afterwards.
struct Dictate {
  uint64_t address = 0;
  std::optional<uint64_t> read;
  std::optional<uint64_t> left;
};
/// By an event's `item`, then by its `ordinal`.
using AtomicPlan = std::unordered_map<uint64_t, std::vector<Dictate>>;

struct AtomicLog {
  static constexpr size_t capacity = size_t{1} << 21;

  AtomicPlan plan;
  /// In the order of the run, so a group's events are together.
  std::vector<AtomicEvent> events;
  /// A hash of which work-items made plain writes to shared memory, and where.
  uint64_t writers = 0;
  uint64_t launch = 0;

  bool full() const { return events.size() == capacity; }
  uint64_t numbered(uint32_t in_launch) const { return launch << AtomicEvent::launch_shift | in_launch; }
  void add(const AtomicEvent& event) {
    if (!full()) events.push_back(event);
  }
  void add_gathering(uint32_t group) {
    if (!events.empty() && events.back().action.op != AtomicOp::Gather)
      add({.action = {AtomicOp::Gather}, .group = numbered(group)});
  }
  Dictate dictate_for(const AtomicEvent& event) const {
    const auto found = plan.find(event.item);
    const bool planned = found != plan.end() && event.ordinal < found->second.size() &&
                         found->second[event.ordinal].address == event.address;
    return planned ? found->second[event.ordinal] : Dictate{};
  }
};

}  // namespace clobber::machine
