#pragma once

#include "runner/protocol.hpp"

namespace clobber::worker {

/// Sends the event to the parent, or ends the process if the parent cannot be reached.
void report(const protocol::Event& event);

inline void enter(Stage stage) { report(protocol::Entered{stage}); }

}  // namespace clobber::worker
