#pragma once

// What /proc says of other processes. One that is gone reads as having used nothing.

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace clobber {

struct Usage {
  /// Children that have been waited for are included.
  std::chrono::microseconds cpu{};
  /// Resident bytes.
  uint64_t memory = 0;
};

struct ThreadUsage {
  pid_t id = 0;
  /// As in proc(5): `R` runs or waits for a core, `S` sleeps, `D` waits for a device, `T` is stopped.
  char state = '?';
  std::chrono::microseconds cpu{};
};

Usage process_usage(pid_t pid);
/// The live processes of a process group. This reads all of /proc.
std::vector<pid_t> group_members(pid_t group);
std::vector<ThreadUsage> threads_of(pid_t pid);
/// True if one of its threads runs or waits for a core.
bool is_runnable(pid_t pid);
/// The text of /proc/PID/NAME.
std::string read_process_file(pid_t pid, const std::string& name);

}  // namespace clobber
