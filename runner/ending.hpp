#pragma once

#include "runner/child.hpp"
#include "runner/result.hpp"

namespace clobber {

/// Sets the ending, code and detail of a run whose worker died without our doing.
void describe_death(ChildEnd death, RunResult& run);

/// Ends a run on a device that rests (shared_device.hpp).
void describe_rest(RunResult& run);

/// Makes a crash or refusal OutOfResources if the evidence shows that memory, disk or stack ran out.
void recognise_shortage(RunResult& run);

/// Makes a crash DeviceLost if the driver gave up because of a reset or a fault on the device.
void recognise_loss(RunResult& run);

/// For a run that lost its device when a kernel had been on it for this long: marks it if a watchdog may have
/// done that. No driver says so, but a fault comes at once.
void recognise_watchdog(std::chrono::steady_clock::duration on_device, RunResult& run);

}  // namespace clobber
