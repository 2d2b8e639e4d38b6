#pragma once

#include "runner/child.hpp"
#include "runner/protocol.hpp"
#include "runner/scratch.hpp"
#include "runner/stage_meter.hpp"
#include "runner/tracer.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// One clobber-worker process and any copy that it has forked, with their scratch folder and tracer.
class WorkerProcess {
 public:
  /// The process will see the driver `library` alone. Throws std::system_error.
  WorkerProcess(const std::string& library, Environment environment, std::shared_ptr<Unwinder> unwinder);

  /// Does not block. A Job is kept until the worker is ready for it.
  void send(const protocol::Request& request);
  /// Follows the worker to the end of the oldest unanswered request, or to its own.
  RunResult await(const RunOptions& options);

  /// False once it has died, may be damaged, or has grown too much.
  bool is_reusable() const { return reusable_; }
  /// The requests that it has answered.
  unsigned answers() const { return answers_; }
  const Environment& environment() const { return environment_; }
  const protocol::Inventory& inventory() const { return inventory_; }
  const protocol::Confinement& confinement() const { return confinement_; }
  bool is_traced() const { return tracer_.attached(); }
  /// The paths of the libraries in the process, or in it when it crashed or hung.
  std::vector<std::string> libraries() const;

 private:
  /// Each returns true when the run is over.
  bool take_message(const Bytes& message, RunResult& run);
  bool check_limits(const RunOptions& options, RunResult& run);

  void take_hang_stacks(RunResult& run);
  void take_death(ChildEnd death, RunResult& run);
  void take_ready(pid_t pid);
  void conclude(RunResult& run);
  /// False if there is no copy, or its template did not see it die.
  bool kill_copy();
  void forget_copy();
  bool has_grown();
  void restart_meter() { meter_ = StageMeter(active_, child_.pid()); }
  std::chrono::microseconds cpu() const;

  Environment environment_;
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
  /// Whether this stage has had its time a second time.
  bool extended_ = false;
  bool reusable_ = true;
  unsigned answers_ = 0;
  uint64_t first_memory_ = 0;
  std::chrono::microseconds reported_cpu_{};
};

}  // namespace clobber
