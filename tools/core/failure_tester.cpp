#include "tools/core/failure_tester.hpp"

#include <algorithm>
#include <utility>

namespace clobber {

namespace {

bool is_same_failure(const Judgement& wanted, const Judgement& seen) {
  if (seen.outcome != wanted.outcome || seen.in_compiler != wanted.in_compiler) return false;
  if (seen.unverified && !wanted.unverified && !seen.in_compiler) return false;
  // Which pass a slow compiler is in at the deadline changes with the size of the kernel.
  return seen.signature == wanted.signature ||
         (seen.outcome == Outcome::Hang && seen.in_compiler && seen.stage == wanted.stage);
}

/// Where a new process refuses to launch a kernel that it cannot load, a used one may run an earlier kernel
/// of that name, as PoCL 7.1 does.
bool needs_unused_process(const Judgement& wanted) {
  return wanted.outcome == Outcome::Rejected && wanted.stage >= Stage::Launch;
}

}  // namespace

Clues clues_of(const Failure& failure) {
  const Judgement& judgement = failure.judgement;
  Clues clues{.in_compiler = judgement.in_compiler || judgement.outcome == Outcome::Rejected,
              .difference = judgement.difference};
  if (judgement.difference) {
    clues.launch = judgement.difference->launch;
  } else if (failure.run.launches.size() < failure.test_case.launches.size()) {
    clues.launch = failure.run.launches.size();
  }
  return clues;
}

FailureTester::FailureTester(Worker& worker, Analyser& analyser, const Target& target, const Failure& failure,
                             const ReduceOptions& options)
    : target_(target),
      failure_(failure),
      options_(options),
      evaluation_{.device = target.profile},
      more_analysers_(std::max(1U, options.jobs) - 1),
      jobs_{{&worker, &analyser, failure}},
      attempts_(std::max(1U, options.attempts)) {
  if (needs_unused_process(failure.judgement)) worker.restart();
  more_workers_.reserve(more_analysers_.size());
  for (Analyser& own : more_analysers_) jobs_.push_back({&more_workers_.emplace_back(target), &own, {}});
  // Launches get dropped, so they are all taken to have the size of the one that failed.
  const std::vector<uint32_t>& sizes = failure.run.sub_group_sizes;
  if (const size_t launch = clues_of(failure).launch.value_or(0); launch < sizes.size()) {
    evaluation_.sub_group_sizes.assign(failure.test_case.launches.size(), sizes[launch]);
  }
}

std::optional<Clues> FailureTester::test(const Case& test_case, const Evaluation& evaluation, unsigned job) {
  for (unsigned i = 0; i < attempts_; ++i) {
    if (!attempt(test_case, evaluation, jobs_[job], short_limits())) continue;
    // A second full deadline would tell nothing new about a hang.
    if (strict_ && failure_.judgement.outcome != Outcome::Hang) {
      jobs_[job].worker->restart();
      if (!attempt(test_case, evaluation, jobs_[job], options_.limits)) continue;
    }
    return clues_of(last(job));
  }
  return std::nullopt;
}

std::optional<Clues> FailureTester::verify(const Case& test_case, Start start) {
  Job& job = jobs_[0];
  const Evaluation evaluation = evaluate(test_case);
  const bool hang = failure_.judgement.outcome == Outcome::Hang;
  if (start == Start::Fresh && attempts_ == 1) {
    // The input failed every time, so the result must too. Miscompiled code can read whatever is in memory.
    const unsigned runs = hang || clues_of(failure_).in_compiler ? 1 : 3;
    job.worker->restart();
    if (fails_each_time(test_case, evaluation, runs)) return clues_of(job.last);
    // Unless the input's first runs were luck.
    constexpr unsigned runs_for_doubt = 6;
    if (hang || std::exchange(input_doubted_, true) ||
        fails_each_time(failure_.test_case, evaluate(failure_.test_case), runs_for_doubt)) {
      return std::nullopt;
    }
    attempts_ = 3;
  }
  const unsigned attempts = hang ? attempts_ : 2 + attempts_;
  for (unsigned i = 0; i < attempts; ++i) {
    if (start == Start::Fresh) job.worker->restart();
    if (!attempt(test_case, evaluation, job, options_.limits)) continue;
    if (i > 0) attempts_ = std::max(attempts_, i + 2);
    return clues_of(job.last);
  }
  return std::nullopt;
}

Evaluation FailureTester::evaluate(const Case& test_case) const {
  EvaluationOptions how = evaluation_;
  // A compiler's failure needs no reference, and the kernel may never end.
  if (failure_.judgement.in_compiler) how.step_budget = 1;
  return jobs_[0].analyser->evaluate(test_case, how);
}

bool FailureTester::fails_each_time(const Case& test_case, const Evaluation& evaluation, unsigned runs) {
  for (unsigned i = 0; i < runs; ++i) {
    if (!attempt(test_case, evaluation, jobs_[0], options_.limits)) return false;
  }
  return true;
}

bool FailureTester::attempt(const Case& test_case, const Evaluation& evaluation, Job& job,
                            const StageLimits& limits) {
  if (options_.stop.stop_requested() || reason_to_skip(test_case, target_)) return false;
  ++builds_;
  RunResult run = job.worker->run(
      test_case,
      {.limits = limits, .stop = options_.stop, .retires_process = needs_unused_process(failure_.judgement)});
  // After a crash, the next process starts while the next candidate is being chosen.
  job.worker->warm_up();
  Judgement judgement = judge(*job.analyser, test_case, evaluation, target_, run);
  if (is_same_failure(failure_.judgement, judgement)) {
    const std::scoped_lock lock(mutex_);
    latest_failure_ = run.cpu;
    job.last = {test_case, std::move(judgement), std::move(run)};
    return true;
  }
  const std::scoped_lock lock(mutex_);
  if (run.ending == Ending::Finished) quickest_pass_ = std::min(quickest_pass_.value_or(run.cpu), run.cpu);
  // Under a short deadline, a time-out proves nothing.
  if (is_failure(judgement.outcome) && judgement.outcome != Outcome::Hang && !judgement.unverified) {
    note({test_case, std::move(judgement), std::move(run)});
  }
  return false;
}

StageLimits FailureTester::short_limits() const {
  using namespace std::chrono;
  if (strict_) return options_.limits;
  const std::scoped_lock lock(mutex_);
  const auto limit =
      duration_cast<milliseconds>(failure_.judgement.outcome == Outcome::Hang
                                      ? std::max<microseconds>(10 * quickest_pass_.value_or(500ms), 2s)
                                      : std::max<microseconds>(4 * latest_failure_, 1s));
  StageLimits limits = options_.limits;
  limits.build = std::min(limits.build, limit);
  limits.launch = std::min(limits.launch, limit);
  return limits;
}

void FailureTester::note(Failure other) {
  const auto known = others_.find(other.judgement.signature);
  if (known == others_.end() || other.test_case.source.size() < known->second.test_case.source.size()) {
    const std::string signature = other.judgement.signature;
    others_.insert_or_assign(signature, std::move(other));
  }
}

std::vector<Failure> FailureTester::others() const {
  std::vector<Failure> failures;
  failures.reserve(others_.size());
  for (const auto& [signature, failure] : others_) failures.push_back(failure);
  return failures;
}

}  // namespace clobber
