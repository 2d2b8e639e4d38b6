#pragma once

// The classic litmus tests, each with an outcome that OpenCL's "Memory Ordering Rules" forbid.

#include <array>
#include <string_view>

#include "generator/core/features.hpp"

namespace clobber::gen {

/// What must lie between each work-item's two accesses for the outcome to be forbidden.
enum class Ordering : uint8_t {
  None,
  /// A release before a second access that writes, and an acquire after a first one that reads.
  ReleaseAcquire,
  /// A seq_cst fence in every work-item, or seq_cst on every access.
  Sequential,
  /// Only the latter: fences need not make independent writes appear in one order.
  SequentialAccesses,
};

struct LitmusShape {
  Feature family;
  std::string_view name;
  Ordering ordering;
  /// Each work-item's accesses, with `|` between work-items. `x=1` stores 1. `x?1` loads, and the forbidden
  /// outcome has it read 1. `x?0=1` is an exchange. Every object starts at 0.
  std::string_view roles;
  /// What the objects hold at the end of that outcome.
  std::string_view finals{};
};

inline constexpr auto litmus_shapes = std::to_array<LitmusShape>({
    {"message-passing", "MP", Ordering::ReleaseAcquire, "x=1 y=1 | y?1 x?0"},
    {"message-passing", "LB", Ordering::ReleaseAcquire, "x?1 y=1 | y?1 x=1"},
    {"message-passing", "S", Ordering::ReleaseAcquire, "x=2 y=1 | y?1 x=1", "x?2"},
    {"message-passing", "WRC", Ordering::ReleaseAcquire, "x=1 | x?1 y=1 | y?1 x?0"},
    {"message-passing", "ISA2", Ordering::ReleaseAcquire, "x=1 y=1 | y?1 z=1 | z?1 x?0"},
    {"store-buffering", "SB", Ordering::Sequential, "x=1 y?0 | y=1 x?0"},
    {"store-buffering", "R", Ordering::Sequential, "x=1 y=1 | y=2 x?0", "y?2"},
    {"store-buffering", "2+2W", Ordering::Sequential, "x=1 y=2 | y=1 x=2", "x?1 y?1"},
    {"store-buffering", "RWC", Ordering::SequentialAccesses, "x=1 | x?1 y?0 | y=1 x?0"},
    {"store-buffering", "IRIW", Ordering::SequentialAccesses, "x=1 | y=1 | x?1 y?0 | y?1 x?0"},
    {"coherence", "CoRR", Ordering::None, "x=1 | x?1 x?0"},
    {"coherence", "CoWW", Ordering::None, "x=1 x=2 | x?2 x?1"},
    {"coherence", "CoWR", Ordering::None, "x=1 x?2 | x=2", "x?1"},
    {"coherence", "CoRW", Ordering::None, "x?2 x=1 | x=2", "x?2"},
    {"coherence", "RMW", Ordering::None, "x?0=1 | x=2", "x?1"},
});

}  // namespace clobber::gen
