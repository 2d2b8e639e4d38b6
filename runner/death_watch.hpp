#pragma once

#include <sys/types.h>

#include <chrono>
#include <stop_token>

#include "runner/descriptor.hpp"

namespace clobber {

/// How long to wait for a process that has been killed. Time in which it waits for a core does not count.
struct Patience {
  static constexpr std::chrono::milliseconds least{500};

  std::chrono::milliseconds time = least;
  /// Cuts the time to the least.
  std::stop_token hurry;
};

/// Tells when a process is dead, all its threads included.
class DeathWatch {
 public:
  explicit DeathWatch(pid_t pid);

  /// Readable once the process is dead. Negative if it was gone already, or cannot be watched.
  int descriptor() const { return death_.get(); }
  void wait() const;
  /// For a process that has been sent SIGKILL. False if it is stuck in the kernel, asleep or spinning.
  bool await_kill(const Patience& patience) const;

 private:
  bool dies_within(std::chrono::milliseconds time) const;

  pid_t pid_;
  Descriptor death_;
};

}  // namespace clobber
