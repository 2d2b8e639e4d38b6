#pragma once

#include <chrono>
#include <list>
#include <optional>

#include "runner/worker.hpp"
#include "tools/core/reduce_failure.hpp"

namespace clobber {

using Seconds = std::chrono::duration<double>;

/// A case, its run on one target and what that means; the outcome may be a pass.
using Trial = Failure;

/// What one thread needs to try cases: an analyser, and a warm worker for each target that it used lately.
class Lab {
 public:
  /// `step_budget` is the evaluator's. A lab belongs to the thread that makes it.
  explicit Lab(RunOptions options = {}, unsigned warm_workers = 8,
               uint64_t step_budget = EvaluationOptions().step_budget);

  /// On the generic device.
  Evaluation evaluate(const Case& test_case);

  /// Runs the case and judges it. `deadline` shortens the limits for building and launching; it is for the
  /// caller to say whether a hang under it is one.
  Trial run(const Target& target, const Case& test_case, const Evaluation& evaluation,
            std::optional<Seconds> deadline = {});
  Trial run(const Target& target, const Case& test_case) {
    return run(target, test_case, evaluate(test_case));
  }
  /// The lab's limits, with those for building and launching no longer than `deadline`.
  StageLimits limits(std::optional<Seconds> deadline) const;

  /// Targets that differ in name, library, environment or options get different workers. The reference holds
  /// until another target is used.
  Worker& worker(const Target& target);
  Analyser& analyser() { return analyser_; }
  const RunOptions& options() const { return options_; }
  /// True once the options' stop or deadline has come, after which no run gives an answer.
  bool stopped() const { return options_.should_stop(); }

  /// Used so far by the drivers, the analyser and this thread; and by the drivers alone.
  Seconds cpu() const;
  Seconds driver_cpu() const;
  uint64_t builds() const { return builds_; }
  /// For builds that were done with `worker` directly.
  void count_builds(uint64_t builds) { builds_ += builds; }
  /// The time that has gone on replaying histories that explained nothing.
  Seconds vain_searches() const { return vain_searches_; }
  void count_vain_search(Seconds time) { vain_searches_ += time; }

 private:
  RunOptions options_;
  unsigned warm_workers_;
  uint64_t step_budget_;
  Analyser analyser_;
  /// The latest first.
  std::list<Worker> workers_;
  Seconds retired_cpu_{};
  Seconds vain_searches_{};
  uint64_t builds_ = 0;
};

/// True if the two are versions or settings of one driver, where one cause is one bug.
bool same_driver(const Target& a, const Target& b);

/// True if the failure's signature says too little of its cause, so that it gets its bug only after
/// reduction: a wrong result, a crash or hang in the kernel's own code, a message that unrelated bugs share.
bool is_vague(Outcome outcome, const RunResult& run);
inline bool is_vague(const Failure& failure) { return is_vague(failure.judgement.outcome, failure.run); }

/// True if the run timed out anywhere but in the kernel's own code. Only the full limit makes that a hang.
bool timed_out_in_driver(const RunResult& run);

}  // namespace clobber
