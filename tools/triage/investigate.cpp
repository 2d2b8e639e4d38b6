#include "tools/triage/investigate.hpp"

#include <algorithm>

#include "runner/health.hpp"

namespace clobber {
namespace {

constexpr unsigned attempts_when_flaky = 4;

bool is_answer(Outcome outcome) { return outcome != Outcome::Skipped && outcome != Outcome::Inconclusive; }

bool same_difference(const std::optional<Difference>& a, const std::optional<Difference>& b) {
  return a && b ? a->describe() == b->describe() : !a && !b;
}

}  // namespace

Seconds longest_run(const Evaluation& evaluation) {
  // Compiled code takes nanoseconds for a step of the evaluator, and an interpreter about a microsecond.
  return 3 * std::chrono::microseconds(evaluation.steps);
}

std::optional<Seconds> deadline_for(const Failure& failure, const Evaluation& evaluation) {
  constexpr Seconds least{3};
  if (failure.judgement.outcome != Outcome::Hang) return least + 4 * failure.run.cpu;
  if (!is_vague(failure)) return std::nullopt;
  return least + longest_run(evaluation);
}

Trial retry(Lab& lab, const Target& target, const Case& test_case, const Evaluation& evaluation,
            const Failure& failure) {
  const auto deadline = deadline_for(failure, evaluation);
  Trial trial = lab.run(target, test_case, evaluation, deadline);
  const bool cut_short = deadline && trial.judgement.outcome == Outcome::Hang &&
                         (timed_out_in_driver(trial.run) || *deadline < longest_run(evaluation));
  if (cut_short) trial.judgement = {.outcome = Outcome::Inconclusive, .detail = "too slow to wait for"};
  return trial;
}

bool fails_alike(const Trial& trial, const Failure& failure) {
  // Where a hang is sampled varies from run to run.
  return trial.judgement.outcome == failure.judgement.outcome &&
         (trial.judgement.signature == failure.judgement.signature ||
          trial.judgement.outcome == Outcome::Hang);
}

Repeats confirm(Lab& lab, const Target& target, const Failure& failure, Failure* again) {
  const Evaluation evaluation = lab.evaluate(failure.test_case);
  // A hang costs its whole deadline each time.
  const unsigned most = failure.judgement.outcome == Outcome::Hang ? 1 : attempts_when_flaky;
  Repeats result;
  do {
    lab.worker(target).restart();
    Trial trial = retry(lab, target, failure.test_case, evaluation, failure);
    const bool alike = fails_alike(trial, failure);
    if (alike && again != nullptr) *again = std::move(trial);
    if (!alike && lab.stopped()) break;
    ++result.attempts;
    result.repeats += alike ? 1 : 0;
  } while (result.repeats < result.attempts && result.attempts < most);
  return result;
}

bool is_healthy(Lab& lab, const Target& target, std::string* complaint) {
  const Judgement judgement = lab.run(target, health_case()).judgement;
  if (complaint != nullptr) *complaint = std::string(name_of(judgement.outcome)) + ": " + judgement.detail;
  return judgement.outcome == Outcome::Pass;
}

std::vector<TargetTrial> try_other_targets(Lab& lab, const Target& target, std::span<const Target> targets,
                                           const Failure& failure) {
  const Evaluation evaluation = lab.evaluate(failure.test_case);
  std::vector<TargetTrial> trials;
  for (const Target& other : targets) {
    if (other.name != target.name)
      trials.push_back({&other, retry(lab, other, failure.test_case, evaluation, failure)});
  }
  return trials;
}

bool shares_bug(const Target& target, const Failure& failure, const TargetTrial& other) {
  if (!same_driver(target, *other.target) || !is_failure(other.trial.judgement.outcome)) return false;
  if (is_vague(failure) != is_vague(other.trial)) return false;
  const Judgement& own = failure.judgement;
  const Judgement& its = other.trial.judgement;
  return own.outcome == its.outcome ||
         (is_vague(failure) && own.stage >= Stage::Launch && its.stage >= Stage::Launch);
}

bool evaluator_is_suspect(const Target& target, const Failure& failure, std::span<const TargetTrial> others) {
  const Judgement& own = failure.judgement;
  if (own.outcome != Outcome::Wrong && own.outcome != Outcome::Rejected) return false;
  bool another_driver_agrees = false;
  for (const auto& [other, trial] : others) {
    const Judgement& its = trial.judgement;
    if (!is_answer(its.outcome) || its.outcome == Outcome::Undefined) continue;
    if (its.outcome != own.outcome || !same_difference(its.difference, own.difference)) return false;
    another_driver_agrees |= !same_driver(*other, target);
  }
  return another_driver_agrees;
}

std::optional<db::SwitchResult> try_switch(Lab& lab, const Target& target, const Failure& failure,
                                           const Switch& change) {
  const auto variant = apply_switch(change, lab.analyser(), target, failure.test_case);
  if (!variant) return std::nullopt;
  const Outcome outcome =
      retry(lab, variant->target, variant->test_case, lab.evaluate(variant->test_case), failure)
          .judgement.outcome;
  if (!is_answer(outcome)) return std::nullopt;
  return db::SwitchResult{change.name, change.advice, !is_failure(outcome)};
}

}  // namespace clobber
