#pragma once

#include "runner/child.hpp"
#include "runner/protocol.hpp"
#include "runner/scratch.hpp"
#include "runner/shared_device.hpp"
#include "runner/stage_meter.hpp"
#include "runner/tracer.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// One clobber-worker process and any copy that it has forked, with their scratch folder and tracer.
class WorkerProcess {
 public:
  /// The process will see the driver `library` alone. Throws std::system_error.
  WorkerProcess(const std::string& library, Environment environment, std::shared_ptr<Unwinder> unwinder,
                SharedDevice device = {});

  /// Does not block. A Job is kept until the worker is ready for it.
  void send(const protocol::Request& request);
  /// Follows the worker to the end of the oldest unanswered request, or to its own.
  RunResult await(const RunOptions& options);

  /// False once it has died, may be damaged, or has grown too much.
  bool is_reusable() const { return reusable_; }
  /// Whether the last case killed or may have damaged the process that ran it.
  bool was_spoilt() const { return spoilt_; }
  /// The requests that it has answered.
  unsigned answers() const { return answers_; }
  /// Adds to the history of the process that does the jobs, and returns the history as it was.
  BuildHistory remember(const Case& test_case);
  const Environment& environment() const { return environment_; }
  const protocol::Inventory& inventory() const { return inventory_; }
  const protocol::Confinement& confinement() const { return confinement_; }
  /// Its working folder.
  const std::filesystem::path& folder() const { return scratch_.path(); }
  /// The first fatal signal that it got before it died, even if it caught that; or 0.
  int caught_signal() const { return caught_signal_; }
  bool is_traced() const { return tracer_.attached(); }
  /// The paths of the libraries in the process, or in it when it crashed or hung.
  std::vector<std::string> libraries() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// What is known of the request in hand, beyond its result.
  struct Progress {
    /// Set while the worker waits for its turn.
    std::optional<Clock::time_point> waiting_since;
    std::optional<HostLock> turn;
    /// Set while a kernel is on the device.
    std::optional<Clock::time_point> launched;
    /// How long it had been there when the device seemed lost.
    std::optional<Clock::duration> lost_after;
    std::optional<protocol::Done> failing;
  };

  /// Each returns true when the run is over.
  bool take_message(const Bytes& message, RunResult& run);
  bool check_limits(const RunOptions& options, RunResult& run);
  bool seek_turn(const RunOptions& options, RunResult& run);

  void take_hang_stacks(RunResult& run);
  void take_death(ChildEnd death, RunResult& run);
  void take_ready(pid_t pid);
  void take_failing(protocol::Done done);
  void conclude(const RunOptions& options, RunResult& run);
  /// Puts the ending down to the device or the host, where the evidence does.
  void excuse(RunResult& run) const;
  /// Kills the worker and its copy. Returns one that could not be killed, or 0.
  pid_t kill_all(const Patience& patience);
  /// False if there is no copy, or its template did not see it die.
  bool kill_copy(const Patience& patience);
  void forget_copy();
  bool has_grown();
  void restart_meter() { meter_ = StageMeter(active_, child_.pid()); }
  std::chrono::microseconds cpu() const;

  Environment environment_;
  SharedDevice device_;
  /// Before the child, so that the turn is kept until that is dead.
  Progress progress_;
  ScratchFolder scratch_;
  Child child_;
  /// The process that does the jobs.
  pid_t active_;
  bool ready_ = false;
  Bytes waiting_job_;
  std::shared_ptr<Unwinder> unwinder_;
  Tracer tracer_;
  StageMeter meter_;
  protocol::Inventory inventory_;
  protocol::Confinement confinement_;
  std::string last_maps_;
  BuildHistory history_;
  size_t history_bytes_ = 0;
  int caught_signal_ = 0;
  /// Whether this stage has had its time a second time.
  bool extended_ = false;
  bool reusable_ = true;
  bool spoilt_ = false;
  unsigned answers_ = 0;
  uint64_t first_memory_ = 0;
  std::chrono::microseconds reported_cpu_{};
};

}  // namespace clobber
