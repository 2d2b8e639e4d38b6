#include "tools/triage/investigate.hpp"

#include <algorithm>

#include "oracle/signature_frames.hpp"
#include "runner/health.hpp"

namespace clobber {
namespace {

constexpr unsigned attempts_when_flaky = 4;
/// A forbidden order of atomics shows only while two work-items happen to run at the same moment.
constexpr unsigned attempts_for_memory_order = 24;

bool is_answer(Outcome outcome) { return outcome != Outcome::Skipped && outcome != Outcome::Inconclusive; }

bool same_difference(const std::optional<Difference>& a, const std::optional<Difference>& b) {
  return a && b ? a->describe() == b->describe() : !a && !b;
}

bool is_build_failure(const Judgement& judgement) {
  return judgement.in_compiler || judgement.outcome == Outcome::Rejected;
}

/// Drivers that are built on one Clang or LLVM crash in the same function of it.
bool crash_in_shared_code(const Failure& a, const Failure& b) {
  const auto innermost = [](const Failure& failure) {
    const bool telling = failure.judgement.outcome == Outcome::Crash && failure.judgement.in_compiler &&
                         !is_vague(failure) && !failure.run.stacks.empty();
    auto frames = telling ? meaningful_frames(failure.run.stacks.front()) : std::vector<std::string>();
    frames.resize(std::min<size_t>(frames.size(), 2));
    return frames;
  };
  const auto frames = innermost(a);
  return std::ranges::find_first_of(frames, innermost(b)) != frames.end();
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

Confirmation confirm(Lab& lab, const Target& target, const Failure& failure) {
  const Evaluation evaluation = lab.evaluate(failure.test_case);
  // A hang costs its whole deadline each time.
  unsigned most = failure.judgement.outcome == Outcome::Hang ? 1 : attempts_when_flaky;
  if (failure.judgement.outcome == Outcome::Wrong &&
      failure.test_case.source.find("memory_order_") != std::string::npos)
    most = attempts_for_memory_order;
  Confirmation result;
  Repeats& count = result.repeats;
  do {
    lab.worker(target).restart();
    Trial trial = retry(lab, target, failure.test_case, evaluation, failure);
    if (lab.stopped()) break;
    ++count.attempts;
    if (fails_alike(trial, failure)) {
      ++count.repeats;
      result.alike = std::move(trial);
    } else if (!result.alike && is_failure(trial.judgement.outcome)) {
      result.different = std::move(trial);
      break;
    }
  } while (count.repeats < count.attempts && count.attempts < most);
  return result;
}

bool is_healthy(Lab& lab, const Target& target, std::string* complaint) {
  Judgement judgement = lab.run(target, health_case()).judgement;
  if (judgement.outcome != Outcome::Pass) {
    // It may be only that process that is unwell.
    lab.worker(target).restart();
    judgement = lab.run(target, health_case()).judgement;
  }
  if (complaint != nullptr) *complaint = std::string(name_of(judgement.outcome)) + ": " + judgement.detail;
  return judgement.outcome == Outcome::Pass;
}

std::vector<TargetTrial> try_other_targets(Lab& lab, const Target& target, std::span<const Target> targets,
                                           const Failure& failure) {
  const Evaluation evaluation = lab.evaluate(failure.test_case);
  std::vector<TargetTrial> trials;
  for (const Target& other : targets) {
    // That a case compiles says nothing of a failure that needs it to run.
    if (other.name != target.name && (!other.is_offline() || is_build_failure(failure.judgement)))
      trials.push_back({&other, retry(lab, other, failure.test_case, evaluation, failure)});
  }
  return trials;
}

bool shares_bug(const Target& target, const Failure& failure, const TargetTrial& other) {
  if (!is_failure(other.trial.judgement.outcome)) return false;
  if (!same_driver(target, *other.target)) return crash_in_shared_code(failure, other.trial);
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
    if (other->is_offline() && !target.is_offline()) continue;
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
