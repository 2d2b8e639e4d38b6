#pragma once

#include <functional>
#include <vector>

#include "tools/core/examiner.hpp"

namespace clobber {

struct CaseReport {
  /// The evaluator found that the file expects wrong values.
  bool stale = false;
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
/// A terminal shows which run is awaited.
void run_matrix(const std::vector<Case>& cases, const std::vector<Target>& targets,
                const MatrixOptions& options,
                const std::function<void(size_t index, const CaseReport&)>& report);

}  // namespace clobber
