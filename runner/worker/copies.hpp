#pragma once

#include "runner/worker/driver.hpp"

namespace clobber::worker {

/// Warms the compiler, then stays behind as a template and returns in a forked copy. When a copy dies, the
/// template reports it and returns in another. A process that has a second thread cannot be copied, and
/// simply returns.
void continue_in_copies(const Device& device);

}  // namespace clobber::worker
