#pragma once

#include <functional>
#include <vector>

#include "oracle/judge.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// One case on one target.
struct Examination {
  Judgement judgement;
  RunResult run;
  /// For a failure: how often it came again in `tries` fresh workers. Fewer than all makes it flaky.
  unsigned repeats = 0;
  unsigned tries = 0;
};

struct CaseReport {
  Evaluation evaluation;
  /// One for each target.
  std::vector<Examination> targets;
};

struct MatrixOptions {
  /// 0 for every core.
  unsigned jobs = 0;
  RunOptions run;
  /// If it is set and says that this case is known to fail so on this target, no confirmation is needed. Any
  /// thread may call it.
  std::function<bool(size_t index, size_t target, Outcome)> is_known;
  uint64_t step_budget = EvaluationOptions().step_budget;
};

/// Runs every case on every target, in parallel on warm workers, and calls `report` for each case in order,
/// one at a time. Each failure is confirmed in a fresh worker, and targets are compared with each other.
void run_matrix(const std::vector<Case>& cases, const std::vector<Target>& targets,
                const MatrixOptions& options,
                const std::function<void(size_t index, const CaseReport&)>& report);

}  // namespace clobber
