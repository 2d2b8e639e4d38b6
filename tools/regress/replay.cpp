#include "tools/regress/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/printable.hpp"
#include "runner/discovery.hpp"
#include "tools/core/run_matrix.hpp"
#include "tools/regress/ledger.hpp"
#include "tools/report/dossier.hpp"

namespace clobber {
namespace {

bool is_file(const std::string& name) { return name.ends_with(".icd"); }

/// A label is one word of a baseline.
std::string label_of(const std::string& name) {
  std::string label = printable(name);
  std::ranges::replace(label, ' ', '_');
  return label;
}

Replayed weigh(Lab& lab, const Subject& subject, const Slot& slot, const Examination& examined,
               const History& history) {
  Trial trial{subject.test_case, examined.judgement, examined.run};
  Replayed result{&subject, &slot, slot.label, last_outcome(history, subject.name, slot)};
  const auto was = subject.bug ? from_name<Outcome>(subject.bug->outcome) : result.before;
  trial.judgement.outcome = standing(trial, was);
  // An offline compiler's own failure on a driver's case can still be mended.
  const bool failed_here = result.before && is_failure(*result.before) && result.before != Outcome::Wrong &&
                           !result.on_own_driver();
  if (trial.judgement.outcome == Outcome::Pass && is_beyond(slot.target, subject, was) && !failed_here)
    trial.judgement = {.outcome = Outcome::Skipped, .detail = "the target only builds"};
  // A driver that dies before it has seen the case has not shown this bug.
  if (subject.bug && trial.run.stage <= Stage::Context) trial.judgement.outcome = Outcome::Inconclusive;
  if (classify(result.before, trial.judgement.outcome) == Change::Fixed) {
    trial = try_to_provoke(lab, slot.target, subject).value_or(trial);
  }
  result.judgement = trial.judgement;
  result.change = classify(result.before, trial.judgement.outcome);
  result.change = weigh_against_bug(result);
  result.cpu = trial.run.cpu;
  if (is_bad_news(result.change)) result.evidence = log_text(trial.run) + "\n" + stack_text(trial.run);
  return result;
}

void add_missing_targets(std::vector<Replayed>& results, std::span<const Slot> slots,
                         const History& history) {
  const Subject& subject = *results.front().subject;
  const auto entry = history.find(subject.name);
  if (entry == history.end()) return;
  for (const auto& known : entry->second) {
    const auto stands_for = [&](const Slot& slot) {
      return slot.label == known.first || is_earlier_release(known.first, slot.label);
    };
    // A file is a target only when it is named.
    if (!is_failure(known.second) || is_file(known.first) || std::ranges::any_of(slots, stands_for)) continue;
    results.push_back({&subject,
                       nullptr,
                       known.first,
                       known.second,
                       {.outcome = Outcome::Skipped, .detail = "the target is not here"}});
  }
}

/// Nobody asked for the offline compilers, so that they cannot test a bug is no news.
void drop_idle_compilers(std::vector<Replayed>& results) {
  const auto is_idle = [](const Replayed& result) {
    return result.slot != nullptr && result.change == Change::Untested &&
           is_beyond(result.slot->target, *result.subject, result.before);
  };
  if (!std::ranges::all_of(results, is_idle)) std::erase_if(results, is_idle);
}

}  // namespace

std::vector<Slot> find_slots(const TargetOptions& options) {
  TargetOptions named = options;
  std::erase_if(named.names, is_file);
  std::vector<Slot> slots;
  if (options.names.empty() || !named.names.empty()) {
    for (const Target& target : named.targets()) slots.push_back({target, target.name});
  }
  for (const std::string& name : options.names) {
    if (!is_file(name) || std::ranges::count(slots, label_of(name), &Slot::label) != 0) continue;
    const std::vector<Target> devices = find_targets({name}, options.config);
    for (size_t i = 0; i < devices.size(); ++i) {
      slots.push_back({devices[i], label_of(i == 0 ? name : fmt::format("{}#{}", name, i + 1))});
    }
  }
  return slots;
}

void replay(std::span<const Subject> subjects, std::span<const Slot> slots, unsigned jobs,
            const RunOptions& options, Coverage coverage,
            const std::function<const History&(const Subject&)>& history_of,
            const std::function<void(std::span<const Replayed>)>& take) {
  std::vector<Case> cases(subjects.size());
  std::ranges::transform(subjects, cases.begin(), &Subject::test_case);
  std::vector<Target> targets(slots.size());
  std::ranges::transform(slots, targets.begin(), &Slot::target);
  const auto is_known = [&](size_t index, size_t slot, Outcome outcome) {
    return last_outcome(history_of(subjects[index]), subjects[index].name, slots[slot]) == outcome;
  };
  run_matrix(cases, targets, {jobs, options, is_known}, [&](size_t index, const CaseReport& report) {
    if (options.should_stop()) return;
    const History& history = history_of(subjects[index]);
    Lab lab(options);
    std::vector<Replayed> results;
    results.reserve(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      results.push_back(weigh(lab, subjects[index], slots[i], report.targets[i], history));
    }
    if (coverage == Coverage::Everything) {
      add_missing_targets(results, slots, history);
      drop_idle_compilers(results);
    }
    take(results);
  });
}

}  // namespace clobber
