#pragma once

#include <cstdint>

namespace clobber {

/// The machine's bytes of memory, or fewer where a scheduler or a container has set a limit on our cgroup.
uint64_t memory_allowance();

}  // namespace clobber
