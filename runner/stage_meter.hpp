#pragma once

#include <chrono>
#include <map>

#include "runner/usage.hpp"

namespace clobber {

/// Measures what a process group spends on one stage, from readings taken a few times a second.
class StageMeter {
 public:
  /// `worker` does the work. If the group's leader is another process, it is an idle template.
  StageMeter(pid_t worker, pid_t leader) : worker_(worker), leader_(leader) {}

  void read();

  /// CPU time since the first reading, plus the time in which no thread ran or waited for a core.
  std::chrono::microseconds spent() const { return cpu_ + asleep_; }
  /// True if the latest readings all found every thread asleep.
  bool is_asleep() const;
  /// Resident bytes at the latest reading.
  uint64_t memory() const { return memory_; }
  /// The worker's running thread with the most CPU time in this stage; its main thread if none runs.
  pid_t busiest_thread() const;

 private:
  pid_t worker_;
  pid_t leader_;
  std::vector<pid_t> members_;
  unsigned readings_ = 0;
  unsigned sleeping_readings_ = 0;
  std::chrono::steady_clock::time_point last_time_;
  std::chrono::microseconds first_cpu_{};
  std::chrono::microseconds cpu_{};
  std::chrono::microseconds asleep_{};
  uint64_t memory_ = 0;
  std::map<pid_t, std::chrono::microseconds> first_thread_cpu_;
};

}  // namespace clobber
