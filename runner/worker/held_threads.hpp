#pragma once

// fork copies only the calling thread, and PoCL, rusticl and TBB (in Intel's driver) start their own at once.
// They need none of them to build, so a process that is to be copied holds them back, and each copy starts
// them.

namespace clobber::worker {

/// From now on the threads that those three create do not start.
void hold_threads();

/// Starts the threads that were held, and holds no more. Throws Failure.
void release_threads();

}  // namespace clobber::worker
