#pragma once

#include "oracle/machine/machine.hpp"

namespace clobber::machine {

/// What the machine has counted and observed so far.
Trace take_trace(const Machine& machine);

}  // namespace clobber::machine
