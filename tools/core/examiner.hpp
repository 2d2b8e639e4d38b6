#pragma once

#include <mutex>

#include "tools/core/reduce_failure.hpp"

namespace clobber {

/// About half a second of the evaluator's time.
constexpr uint64_t first_look_steps = 50'000'000;

/// One case on one target.
struct Examination {
  Judgement judgement;
  RunResult run;
  /// For a failure: how often it came again in `tries` fresh workers. Fewer than all makes it flaky.
  unsigned repeats = 0;
  unsigned tries = 0;
};

/// Runs and judges a user's case, which unlike a generated one may be huge or run for long. A long evaluation
/// is put off until some run cannot be judged without it, and the user is told of it. Threads may share one.
class Examiner {
 public:
  explicit Examiner(const Case& test_case, uint64_t step_budget = EvaluationOptions().step_budget)
      : case_(test_case), step_budget_(step_budget) {}

  /// On the generic device, for no more than `first_look_steps`.
  const Evaluation& first_look(Analyser& analyser);

  Examination run(Analyser& analyser, Worker& worker, const RunOptions& options);

  /// The same, for a caller that wants any failure. If a target escapes blame only because the source asks
  /// which compiler it is, the preprocessed source is tried, and may be the case that is returned.
  Failure provoke(Analyser& analyser, Worker& worker, const RunOptions& options);

  /// True if an evaluation so far has found the file's expected values wrong. Not while a run is going on.
  bool is_stale() const {
    return first_look_.verdict == Verdict::Mismatch || in_full_.verdict == Verdict::Mismatch;
  }

  /// What to call the case in a message.
  std::string title() const;

 private:
  const Evaluation& in_full(Analyser& analyser, const Target& target);

  const Case& case_;
  uint64_t step_budget_;
  std::once_flag looked_;
  std::once_flag finished_;
  Evaluation first_look_;
  Evaluation in_full_;
};

}  // namespace clobber
