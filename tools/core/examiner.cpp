#include "tools/core/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reducer/publish.hpp"
#include "tools/cli/status_line.hpp"

namespace clobber {
namespace {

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
