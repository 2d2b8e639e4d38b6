#pragma once

// Runs a case under every execution that the memory model allows its atomics.
//
// Work-items that contest atomic objects form parties, which cannot influence each other, so each run tries
// one execution of every party. What a work-item does may depend on what it reads. So the values that the
// model allows for one run's events are dictated to the next run, until no new ones turn up.

#include <functional>

#include "oracle/machine/atomic_log.hpp"

namespace clobber::machine {

struct Replayer {
  /// Runs the case with a plan that may prove impossible, so the outputs mean nothing. May throw Fault.
  std::function<void(AtomicLog&)> attempt;
  /// Runs it with a plan that the model allows. Throws if the outputs differ.
  std::function<void(AtomicLog&)> check;
};

/// True if every allowed execution has been checked. `first` is the log of a run with no plan.
bool explore_atomics(const AtomicLog& first, uint64_t most_attempts, const Replayer& replayer);

}  // namespace clobber::machine
