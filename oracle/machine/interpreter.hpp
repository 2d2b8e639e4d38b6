#pragma once

#include "oracle/machine/machine.hpp"

namespace clobber::machine {

enum class Stop : uint8_t {
  Finished,
  Gathering,  ///< At a Gather instruction, which `position` names.
  GaveWay,
  OutOfFuel,
};

/// Runs the work-item for about `fuel` steps at most. Throws Fault, with the faulting place as its first
/// mark.
Stop interpret(Machine& machine, WorkItem& item, int64_t fuel);

}  // namespace clobber::machine
