#include "tools/triage/lab.hpp"

#include <algorithm>
#include <ctime>

#include "oracle/signature.hpp"

namespace clobber {

Lab::Lab(RunOptions options, unsigned warm_workers, uint64_t step_budget)
    : options_(std::move(options)), warm_workers_(std::max(warm_workers, 1U)), step_budget_(step_budget) {
  analyser_.interrupt_when([run = options_] { return run.should_stop(); });
}

Evaluation Lab::evaluate(const Case& test_case) {
  return analyser_.evaluate(test_case, {.step_budget = step_budget_});
}

StageLimits Lab::limits(std::optional<Seconds> deadline) const {
  StageLimits limits = options_.limits;
  if (deadline) {
    const auto most = std::chrono::ceil<std::chrono::milliseconds>(*deadline);
    limits.build = std::min(limits.build, most);
    limits.launch = std::min(limits.launch, most);
  }
  return limits;
}

Trial Lab::run(const Target& target, const Case& test_case, const Evaluation& evaluation,
               std::optional<Seconds> deadline) {
  Trial trial{.test_case = test_case};
  if (auto reason = reason_to_skip(test_case, target)) {
    trial.judgement = {.outcome = Outcome::Skipped, .detail = std::move(*reason)};
    return trial;
  }
  RunOptions options = options_;
  options.limits = limits(deadline);
  trial.run = worker(target).run(test_case, options);
  ++builds_;
  trial.judgement = judge(analyser_, test_case, evaluation, target, trial.run);
  return trial;
}

Worker& Lab::worker(const Target& target) {
  const auto found = std::ranges::find_if(workers_, [&](const Worker& worker) {
    const Target& its = worker.target();
    return its.name == target.name && its.library == target.library &&
           its.environment == target.environment && its.build_options == target.build_options;
  });
  if (found == workers_.end()) {
    workers_.emplace_front(target);
  } else {
    workers_.splice(workers_.begin(), workers_, found);
  }
  if (workers_.size() > warm_workers_) {
    // One that is cold anyway, or else the one that was used longest ago.
    const auto retired = std::find_if(std::next(workers_.begin()), std::prev(workers_.end()),
                                      [](const Worker& worker) { return worker.builds() == 0; });
    retired_cpu_ += retired->cpu();
    workers_.erase(retired);
  }
  return workers_.front();
}

Seconds Lab::cpu() const {
  timespec own{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
  return driver_cpu() + analyser_.cpu() + std::chrono::seconds(own.tv_sec) +
         std::chrono::nanoseconds(own.tv_nsec);
}

Seconds Lab::driver_cpu() const {
  Seconds total = retired_cpu_;
  for (const Worker& worker : workers_) total += worker.cpu();
  return total;
}

bool same_driver(const Target& a, const Target& b) {
  return a.fingerprint.platform == b.fingerprint.platform;
}

bool is_vague(Outcome outcome, const RunResult& run) {
  // A compiler's hang is too dear to reduce just to tell it from another.
  return outcome == Outcome::Wrong || (failure_signature(run).vague && !timed_out_in_driver(run));
}

bool timed_out_in_driver(const RunResult& run) {
  return run.ending == Ending::TimedOut && failure_signature(run).culprit != Culprit::Kernel;
}

}  // namespace clobber
