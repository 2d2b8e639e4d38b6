#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>

#include "corpus/case.hpp"
#include "runner/result.hpp"
#include "runner/target.hpp"

namespace clobber {

/// What each stage may use: its CPU time, plus the time in which every thread sleeps. Waiting for a core
/// does not count, so a busy machine is never a hang.
struct StageLimits {
  /// Each of load, context and release.
  std::chrono::milliseconds setup = std::chrono::seconds(30);
  /// Each of build and create kernel.
  std::chrono::milliseconds build = std::chrono::seconds(20);
  /// Each of launch and read back. PoCL and rusticl do most of their compiling in the first launch.
  std::chrono::milliseconds launch = std::chrono::seconds(20);
  /// Added to a new process's first build, in which a driver loads its libraries.
  std::chrono::milliseconds cold_start = std::chrono::seconds(3);

  std::chrono::milliseconds of(Stage stage) const;
};

struct RunOptions {
  StageLimits limits;
  /// Resident bytes of the worker and its children. Past it the run ends as OutOfResources.
  uint64_t memory_cap = uint64_t{4} << 30;
  /// Either of these ends the run as Interrupted, within about 50 ms.
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> stop_at;
  /// Signatures of crashes and hangs need stacks; they cost a few milliseconds for each failure.
  bool stacks = true;
  /// How long a killed worker may stay in the operating system's kernel before it is abandoned.
  std::chrono::milliseconds patience = std::chrono::seconds(10);

  /// No later case runs in the process that has run this one.
  bool retires_process = false;

  bool should_stop() const;
};

class Unwinder;
class WorkerProcess;

/// Runs cases on one target, in a sandboxed process that is kept warm between runs. The process is started
/// on demand, and replaced after it dies, after many builds and when its memory has grown. Any thread may
/// use a Worker, one at a time.
///
/// The first run, and the first after `restart`, gets the driver just as an application would. Others may
/// take short cuts: a leaner header, and after a crash or hang a forked copy of a warm process.
/// CLOBBER_SHORTCUTS=0 in the environment turns those off.
class Worker {
 public:
  explicit Worker(Target target);
  ~Worker();
  Worker(Worker&&) noexcept;
  Worker& operator=(Worker&&) noexcept;

  /// Builds the case and does its launches in order, up to the first that fails. Nothing that the driver
  /// does makes this throw; a host that cannot start a process or make a folder gives OutOfResources.
  ///
  /// A case that names earlier builds (corpus/earlier_builds.hpp) gets a new process, which does those first.
  /// A case that loses the device is tried once more, to see whether it or the device is at fault.
  RunResult run(const Case& test_case, const RunOptions& options = {});

  /// Makes the next run the first of a new process. Costs nothing if it would be anyway.
  void restart();
  /// Starts the process, if there is none, and returns at once: the driver loads in the background.
  void warm_up();
  /// The builds that come before the next run in its process; 0 if it will be the first of a new one.
  unsigned builds() const;
  /// The sum of `RunResult::cpu` over all its runs, with those that it adds by itself.
  std::chrono::microseconds cpu() const { return cpu_; }

  const Target& target() const { return target_; }

 private:
  /// What a process is started with, and whether its builds may take the lean header.
  struct Manner {
    Environment environment;
    bool lean_header = false;
  };
  RunResult run_with_earlier_builds(const Case& test_case, const RunOptions& options);
  RunResult run_once(const Case& test_case, const Manner& manner, const RunOptions& options);
  RunResult run_in(std::unique_ptr<WorkerProcess>& process, const Case& test_case, const Manner& manner,
                   const RunOptions& options);
  RunResult explain_loss(RunResult loss, const Case& test_case, const RunOptions& options);
  void start(std::unique_ptr<WorkerProcess>& process, const Environment& environment);

  Target target_;
  std::shared_ptr<Unwinder> unwinder_;
  std::unique_ptr<WorkerProcess> process_;
  /// Made after the first crash or hang, and kept through restarts.
  std::unique_ptr<WorkerProcess> template_;
  bool shortcuts_;
  bool can_copy_;
  /// Whether the next run goes to the template's copy. If so, there is no `process_`.
  bool copying_ = false;
  std::chrono::microseconds cpu_{};
};

}  // namespace clobber
