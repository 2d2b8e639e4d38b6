#pragma once

#include <memory>
#include <optional>

#include "runner/unwinder.hpp"

namespace clobber {

/// Where a process went wrong.
struct Fault {
  Stack stack;
  Symptom symptom = Symptom::None;
  /// Its /proc/PID/maps at the time.
  std::string maps;
  /// 0 for a call of exit.
  int signal = 0;
};

/// Watches a child's threads through ptrace, from a thread of its own, until the child dies. It sees a
/// fault before the driver's signal handlers do, and needs no room on the faulting stack.
class Tracer {
 public:
  /// `child` must have one thread, and be of the process group that our own child `leader` leads. The leader
  /// may be reaped by any of our threads.
  Tracer(pid_t child, pid_t leader, std::filesystem::path scratch, std::shared_ptr<Unwinder> unwinder);

  /// False where the host forbids ptrace. There are then no faults and no samples.
  bool attached() const { return attached_; }
  void want_stacks(bool wanted);
  /// From now on a call of exit is no fault.
  void expect_exit();
  /// The first fatal signal or call of exit since the last time, whether or not the child survived it.
  std::optional<Fault> take_fault();
  /// Pauses the thread for its stack; empty if it does not answer.
  Stack sample(pid_t thread);

 private:
  /// Shared with the watching thread, which outlives this object if the child cannot be killed.
  class Watch;
  std::shared_ptr<Watch> watch_;
  bool attached_ = false;
};

}  // namespace clobber
