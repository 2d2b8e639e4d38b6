#include "tools/core/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reducer/publish.hpp"
#include "tools/cli/status_line.hpp"

namespace clobber {
namespace {

/// Clears a compiler that has had too little time for so much source.
void excuse_slow_build(Analyser& analyser, const Case& test_case, const Target& target,
                       std::chrono::milliseconds limit, Judgement& judgement) {
  // Clang's back ends take about twice as much in a second. Anything below the first size should be quick.
  constexpr size_t large_source = 400'000;
  constexpr size_t bytes_in_a_second = 20'000;
  if (judgement.outcome != Outcome::Hang || !judgement.in_compiler) return;
  const size_t size = analyser.preprocess(test_case, target.profile).value_or("").size();
  const std::chrono::seconds fair(size / bytes_in_a_second);
  if (size < large_source || limit >= fair) return;
  judgement = {.outcome = Outcome::Inconclusive,
               .stage = judgement.stage,
               .detail = fmt::format("{}, but with {} kB of source it may only be slow; try --timeout {}s",
                                     judgement.detail, size / 1000, fair.count())};
}

/// True if the evaluator has a doubt about the source, whatever its launches do.
bool is_doubtful(Analyser& analyser, Case test_case, const Target& target) {
  test_case.launches.clear();
  return !analyser.evaluate(test_case, {.device = target.profile}).caveat.empty();
}

}  // namespace

std::string Examiner::title() const { return case_.origin.path.empty() ? "the case" : case_.origin.path; }

const Evaluation& Examiner::first_look(Analyser& analyser) {
  std::call_once(looked_, [&] {
    first_look_ = analyser.evaluate(case_, {.step_budget = std::min(step_budget_, first_look_steps)});
  });
  return first_look_;
}

const Evaluation& Examiner::in_full(Analyser& analyser, const Target& target) {
  std::call_once(finished_, [&] {
    tell(fmt::format(
        "{}: it has run on {}, but evaluating it may take minutes (up to {} steps for each launch); less "
        "work in a launch is quicker",
        title(), target.name, step_budget_));
    in_full_ = analyser.evaluate(case_, {.step_budget = step_budget_});
  });
  return in_full_;
}

Examination Examiner::run(Analyser& analyser, Worker& worker, const RunOptions& options) {
  const Target& target = worker.target();
  if (const auto reason = reason_to_skip(case_, target))
    return {{.outcome = Outcome::Skipped, .stage = Stage::Load, .detail = *reason}};
  const Evaluation& glance = first_look(analyser);
  RunResult run = worker.run(case_, options);
  Judgement judgement = judge(analyser, case_, glance, target, run);
  const bool cut_short = glance.problem.kind == ProblemKind::StepBudget && step_budget_ > first_look_steps;
  if (judgement.unverified && cut_short && !options.should_stop())
    judgement = judge(analyser, case_, in_full(analyser, target), target, run);
  excuse_slow_build(analyser, case_, target, options.limits.build, judgement);
  return {std::move(judgement), std::move(run)};
}

Failure Examiner::provoke(Analyser& analyser, Worker& worker, const RunOptions& options) {
  const Target& target = worker.target();
  Examination examined = run(analyser, worker, options);
  // With no reference, or when time has run out, other source would tell no more.
  const bool excused = examined.judgement.outcome == Outcome::Inconclusive &&
                       !examined.judgement.unverified && examined.run.ending != Ending::TimedOut;
  if (excused && is_doubtful(analyser, case_, target)) {
    const Case plain = self_contained(analyser, case_, target.profile);
    if (!is_doubtful(analyser, plain, target)) {
      Examination again = Examiner(plain, step_budget_).run(analyser, worker, options);
      if (is_failure(again.judgement.outcome))
        return {plain, std::move(again.judgement), std::move(again.run)};
    }
  }
  return {case_, std::move(examined.judgement), std::move(examined.run)};
}

}  // namespace clobber
