#pragma once

// OpenCL API, "Memory Ordering Rules": the executions that a few work-items' atomics and fences may have.

#include "oracle/machine/atomic_log.hpp"

namespace clobber::machine {

/// What some work-items do to the atomic objects that they share, with no barrier in between. There is no
/// compare-and-exchange, and the scopes of an object's accesses include each other.
struct Interaction {
  struct Event {
    AtomicAction action;
    uint8_t item = 0;
    uint8_t group = 0;
    /// An index into `initial`, unless this is a fence.
    uint8_t object = 0;
    auto operator<=>(const Event&) const = default;
  };
  static constexpr size_t most_events = 32;

  /// Work-item by work-item, in the order of the program.
  std::vector<Event> events;
  std::vector<uint64_t> initial;
  auto operator<=>(const Interaction&) const = default;
};

struct Execution {
  /// For each event; 0 unless it observes.
  std::vector<uint64_t> reads;
  /// For each object.
  std::vector<uint64_t> finals;
  auto operator<=>(const Execution&) const = default;
};

/// All that the memory model allows, or nothing if there are too many to try. Where the rules can be read in
/// two ways, an execution that either allows is included.
std::optional<std::vector<Execution>> allowed_executions(const Interaction& interaction);

}  // namespace clobber::machine
