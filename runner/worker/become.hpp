#pragma once

#include "runner/protocol.hpp"

namespace clobber::worker {

/// Replaces this process with the program, which inherits its sandbox. Throws Failure.
[[noreturn]] void become(const protocol::Become& request);

}  // namespace clobber::worker
