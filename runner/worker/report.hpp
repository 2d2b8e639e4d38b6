#pragma once

#include "runner/protocol.hpp"

namespace clobber::worker {

/// Sends the event to the parent, or ends the process if the parent cannot be reached.
void report(const protocol::Event& event);

/// Returns when the parent says that the device is ours for a launch.
void await_turn();

inline void enter(Stage stage) { report(protocol::Entered{stage}); }

}  // namespace clobber::worker
