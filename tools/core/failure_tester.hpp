#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "reducer/specimen.hpp"
#include "tools/core/reduce_failure.hpp"

namespace clobber {

Clues clues_of(const Failure& failure);

/// Runs candidates on one target and says whether they fail as a first case did.
class FailureTester {
 public:
  FailureTester(Worker& worker, Analyser& analyser, const Target& target, const Failure& failure,
                const ReduceOptions& options);

  /// A FailureTest. Its deadline is short, as most candidates that run long are not worth waiting for.
  std::optional<Clues> test(const Case& test_case, const Evaluation& evaluation, unsigned job);

  enum class Start : uint8_t { Warm, Fresh };
  /// Tests as job 0 under the full deadline. A warm test gets more attempts, by which it notices a flaky
  /// failure; unless it has, a fresh one must fail on every run.
  std::optional<Clues> verify(const Case& test_case, Start start);

  /// From now on a candidate has to fail as a result does: under the full deadline, and in a fresh worker.
  void be_strict() { strict_ = true; }

  /// The last candidate that failed as it should in this job.
  const Failure& last(unsigned job) const { return jobs_.at(job).last; }
  uint64_t builds() const { return builds_; }
  const EvaluationOptions& evaluation_options() const { return evaluation_; }
  std::vector<Failure> others() const;

 private:
  struct Job {
    Worker* worker = nullptr;
    Analyser* analyser = nullptr;
    Failure last;
  };

  Evaluation evaluate(const Case& test_case) const;
  bool fails_each_time(const Case& test_case, const Evaluation& evaluation, unsigned runs);
  bool attempt(const Case& test_case, const Evaluation& evaluation, Job& job, const StageLimits& limits);
  StageLimits short_limits() const;
  void note(Failure other);

  const Target& target_;
  const Failure& failure_;
  const ReduceOptions& options_;
  EvaluationOptions evaluation_;
  std::vector<Worker> more_workers_;
  std::vector<Analyser> more_analysers_;
  std::vector<Job> jobs_;
  unsigned attempts_;
  bool strict_ = false;
  bool input_doubted_ = false;
  std::atomic<uint64_t> builds_ = 0;

  mutable std::mutex mutex_;
  std::optional<std::chrono::microseconds> quickest_pass_;
  /// What the last run that failed as it should took. Later candidates are smaller.
  std::chrono::microseconds latest_failure_ = failure_.run.cpu;
  std::map<std::string, Failure> others_;
};

}  // namespace clobber
