#include "tools/campaign/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "corpus/text.hpp"
#include "generator/generator.hpp"
#include "tools/campaign/memory.hpp"
#include "tools/triage/claim.hpp"

namespace clobber {
namespace {

using Fate = TestReport::Fate;
using db::FindingState;
using db::Source;

/// A test that runs longer is too dear to evaluate again for every step of a reduction.
constexpr uint64_t step_budget = 200'000'000;
constexpr uint64_t seeds_at_once = 64;
/// Where not every target's worker can be kept warm, a job stays this long with one.
constexpr Seconds stay{15};

/// A test that is ready to run.
struct Specimen {
  Case test_case;
  Evaluation evaluation;
};

class Job {
 public:
  explicit Job(Commons& commons)
      : commons_(commons),
        settings_(commons.settings),
        planner_(commons.planner),
        database_(settings_.database, db::Access::Write),
        lab_(commons.run_options, commons.warm_workers, step_budget),
        desk_{database_, lab_, settings_.targets, settings_.switches} {}

  void run() {
    while (!done_ && !lab_.stopped()) {
      Task task =
          planner_.next([&](size_t target) { return commons_.nursery.size(target) != 0; }, staying_on());
      std::visit([&](auto& held) { carry_out(held); }, task);
    }
  }

 private:
  void carry_out(const task::Quit& /*quit*/) { done_ = true; }
  void carry_out(const task::Wait& /*wait*/) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

  void carry_out(const task::Checkup& checkup) {
    const Target& target = settings_.targets[checkup.target];
    std::string complaint;
    const bool healthy = is_healthy(lab_, target, &complaint);
    // The campaign is over, so nobody waits for the answer.
    if (lab_.stopped()) return;
    if (!planner_.finish(checkup, healthy, take_cost())) return;
    commons_.observer.notice(
        healthy ? target.name + " works again"
                : fmt::format("{} is paused: it fails a trivial kernel ({}); `clobber doctor` may say why",
                              target.name, complaint));
  }

  void carry_out(const task::Test& test) {
    if (!staying_on() || last_target_ != test.arm.target) stay_until_ = lab_.cpu() + stay;
    last_target_ = test.arm.target;
    TestReport report;
    if (const auto specimen = prepare(test, report)) run_test(test, *specimen, report);
    planner_.finish(test, report, take_cost());
  }

  void carry_out(const task::FollowUp& follow_up) {
    const Target& target = settings_.targets[follow_up.arm.target];
    lab_.worker(target).restart();
    Trial trial = lab_.run(target, follow_up.failure.test_case);
    const Outcome outcome = excuse_rejection(trial);
    if (outcome == Outcome::Hang && !is_vague(trial) && is_healthy(lab_, target)) {
      // It has now hung twice, the second time in a fresh worker and for the whole limit.
      const Filed filed =
          file_failure(database_, target, trial, provenance(follow_up.arm, follow_up.features), {1, 1});
      take_up(follow_up.arm, follow_up.features, trial, filed);
      // So that the next test that is stopped at this place is not followed up.
      if (!known_bug(database_, target, follow_up.failure)) {
        db::set_signature(database_, target.name, follow_up.failure.judgement.signature, *filed.bug);
      }
    } else if (is_failure(outcome)) {
      admit(follow_up.arm, follow_up.features, trial);
    } else if (outcome == Outcome::Pass && was_worse_than_slow(follow_up.failure.run, trial.run)) {
      admit(follow_up.arm, follow_up.features, follow_up.failure);
    }
    planner_.finish(follow_up, outcome, take_cost());
  }

  /// True if a case that has now passed did far worse in a used worker, so that earlier builds may be to
  /// blame.
  static bool was_worse_than_slow(const RunResult& used, const RunResult& fresh) {
    return !used.history.empty() && (used.symptom == Symptom::Asleep || used.cpu > 2 * fresh.cpu);
  }

  /// Unset if another campaign has the finding, or has had it: then its id may even be a new finding's.
  std::optional<HostLock> claim(const Pending& pending) {
    auto claimed = claim_finding(database_, pending.finding);
    if (!claimed) return claimed;
    const db::Finding finding = db::get_finding(database_, pending.finding);
    if (finding.bug.has_value() != pending.bug.has_value() ||
        db::get_build(database_, finding.build).target != settings_.targets[pending.arm.target].name) {
      claimed.reset();
    }
    return claimed;
  }

  void carry_out(task::Probe& probe) {
    const Pending& pending = probe.pending;
    std::vector<db::Id> cleared;
    if (const auto claimed = claim(pending))
      cleared = rule_out(desk_, settings_.targets[pending.arm.target], pending.finding, pending.suspects);
    planner_.finish(std::move(probe), cleared, take_cost());
  }

  void carry_out(task::Resolve& resolve) {
    Pending& pending = resolve.pending;
    const auto claimed = claim(pending);
    if (!claimed) return planner_.finish(resolve, {.filed = {.state = FindingState::Duplicate}}, take_cost());
    const Resolution resolution =
        resolve_finding(desk_, settings_.targets[pending.arm.target], pending.finding,
                        {.budget = resolve.budget,
                         .suspects = pending.suspects,
                         .failure = std::exchange(pending.failure, {}),
                         .history = pending.history});
    announce(pending, resolution.filed);
    recall_bugs(commons_, database_);
    if (resolution.filed.state == FindingState::Reduced)
      adopt(commons_, database_, lab_.analyser(), pending.finding);
    for (const auto& [target, trial] : resolution.leads) {
      admit({static_cast<size_t>(target - settings_.targets.data()), pending.arm.source}, {}, trial);
    }
    planner_.finish(resolve, resolution, take_cost());
  }

  void announce(const Pending& pending, const Filed& filed) {
    CampaignObserver& observer = commons_.observer;
    if (filed.state == FindingState::Doubted) return doubt(filed);
    if (filed.state != FindingState::Reduced) return;
    const db::Bug bug = db::get_bug(database_, *filed.bug);
    if (filed.is_new) observer.found(bug);
    if (bug.finding == filed.finding) observer.reduced(bug, db::get_case(database_, filed.finding));
    if (pending.bug && pending.bug != filed.bug) {
      observer.notice(fmt::format("bug {} is a duplicate of bug {}", *pending.bug, bug.id));
    }
  }

  void doubt(const Filed& filed) {
    commons_.observer.notice(fmt::format(
        "every driver disagrees with Clobber's evaluator in the same way, so none is blamed (finding {})",
        filed.finding));
  }

  std::optional<Specimen> prepare(const task::Test& test, TestReport& report) {
    if (test.arm.source == Source::User) return prepare_corpus_case(settings_.corpus[test.corpus_index]);
    if (test.arm.source != Source::Mutant) return prepare_generated(test, report);
    auto mutant = commons_.nursery.breed(lab_.analyser(), test.arm.target, next_seed());
    if (!mutant) return std::nullopt;
    return Specimen{std::move(mutant->first), std::move(mutant->second)};
  }

  /// One that the evaluator cannot vouch for is only built.
  Specimen prepare_corpus_case(const Case& test_case) {
    Specimen specimen{test_case, lab_.evaluate(test_case)};
    if (!specimen.evaluation.defined()) {
      specimen.test_case.launches.clear();
      specimen.evaluation = {.verdict = Verdict::Invalid};
    }
    return specimen;
  }

  std::optional<Specimen> prepare_generated(const task::Test& test, TestReport& report) {
    const auto mode =
        test.arm.source == Source::CrashOnly ? GenerationMode::CrashOnly : GenerationMode::Defined;
    const uint64_t seed = next_seed();
    GeneratedCase generated = generate({.seed = seed,
                                        .mode = mode,
                                        .device = settings_.targets[test.arm.target].profile,
                                        .with = settings_.with,
                                        .without = settings_.without,
                                        .bias = test.bias});
    report.features = std::move(generated.features);
    // Whether it is valid does not matter, so Clang is not asked.
    if (generated.mode == GenerationMode::CrashOnly)
      return Specimen{std::move(generated.test_case), {.verdict = Verdict::Invalid}};
    Evaluation evaluation = lab_.evaluate(generated.test_case);
    if (lab_.stopped()) return std::nullopt;
    if (!evaluation.defined()) {
      report.fate = Fate::Discarded;
      if (commons_.discarded++ == 0) {
        commons_.observer.notice(
            fmt::format("left out a generated case that is {} ({}); this is a fault of Clobber's",
                        name_of(evaluation.verdict), evaluation.problem.message));
      }
      return std::nullopt;
    }
    if (test.wants_constructs) report.constructs = find_constructs(generated.test_case, lab_.analyser());
    return Specimen{std::move(generated.test_case), std::move(evaluation)};
  }

  void run_test(const task::Test& test, const Specimen& specimen, TestReport& report) {
    const Target& target = settings_.targets[test.arm.target];
    const bool warm = target.is_offline() || lab_.worker(target).builds() != 0;
    std::optional<Seconds> deadline = test.deadline;
    // A user's kernel may be of any size, and is run only once.
    if (test.arm.source == Source::User) deadline.reset();
    Trial trial = lab_.run(target, specimen.test_case, specimen.evaluation, deadline);
    if (trial.run.ending == Ending::Interrupted && lab_.stopped()) return;
    report.fate = Fate::Ran;
    report.outcome = excuse_rejection(trial);
    report.lost_device = trial.run.ending == Ending::DeviceLost;
    const Stage stage = trial.run.stage;
    if (stage < Stage::Build) {
      // The driver did not start, which is not this case's doing.
      report.outcome = Outcome::Inconclusive;
      return;
    }
    const bool timed_out = trial.run.ending == Ending::TimedOut;
    if (warm && (timed_out || report.outcome == Outcome::Pass)) report.warm_cpu = trial.run.cpu;

    const Seconds given = lab_.limits(deadline).of(stage);
    const bool may_be_slow = timed_out_in_driver(trial.run) || given < longest_run(specimen.evaluation);
    if (timed_out && may_be_slow && given < lab_.options().limits.of(stage)) {
      report.fate = Fate::Slow;
      if (report.outcome == Outcome::Hang && timed_out_in_driver(trial.run) &&
          !known_bug(database_, target, trial)) {
        planner_.note_slow({test.arm, report.features, std::move(trial)});
      }
    } else if (is_failure(report.outcome)) {
      admit(test.arm, report.features, trial);
    } else if (report.outcome == Outcome::Pass && test.arm.source == Source::User) {
      if (auto parent = make_parent(lab_.analyser(), specimen.test_case)) {
        commons_.nursery.add(test.arm.target, std::make_shared<Parent>(std::move(*parent)));
      }
    }
  }

  /// For a program that is only built, a clean rejection is a pass. Returns the outcome.
  static Outcome excuse_rejection(Trial& trial) {
    Outcome& outcome = trial.judgement.outcome;
    if (trial.test_case.launches.empty() && trial.run.ending == Ending::Refused &&
        trial.run.stage >= Stage::Build) {
      outcome = Outcome::Pass;
    }
    return outcome;
  }

  void admit(Arm arm, const db::Names& features, const Failure& failure) {
    const auto filed =
        admit_failure(desk_, settings_.targets[arm.target], failure, provenance(arm, features));
    if (filed) take_up(arm, features, failure, *filed);
  }

  void take_up(Arm arm, const db::Names& features, const Failure& failure, const Filed& filed) {
    if (filed.bug) planner_.note_filed(arm, features, filed);
    if (filed.is_new) commons_.observer.found(db::get_bug(database_, *filed.bug));
    if (filed.state == FindingState::Doubted) doubt(filed);
    if (filed.state != FindingState::Waiting) return;
    Pending pending{.finding = filed.finding,
                    .arm = arm,
                    .bug = filed.bug,
                    .outcome = failure.judgement.outcome,
                    .features = features,
                    .size = failure.test_case.source.size()};
    if (filed.bug) {
      pending.failure = failure;
    } else {
      pending.history = failure.run.history;
      pending.family = family_of(db::get_finding(database_, filed.finding));
      pending.constructs =
          find_constructs(failure.test_case, lab_.analyser(), settings_.targets[arm.target].profile);
    }
    if (const auto dropped = planner_.note_found(std::move(pending))) give_up_finding(database_, *dropped);
  }

  Provenance provenance(Arm arm, const db::Names& features) const {
    return {commons_.campaign, arm.source, features};
  }

  /// Campaigns with one seed share a stream, so a later one goes on where the earlier stopped.
  uint64_t next_seed() {
    const std::string stream = std::to_string(settings_.seed);
    if (next_place_ % seeds_at_once == 0) next_place_ = db::reserve_seeds(database_, stream, seeds_at_once);
    return stable_hash("campaign " + stream + " seeds") + next_place_++;
  }

  std::optional<size_t> staying_on() const {
    const bool stays = commons_.warm_workers < settings_.targets.size() && lab_.cpu() < stay_until_;
    return stays ? std::optional(last_target_) : std::nullopt;
  }

  /// What has been used since the last call.
  Cost take_cost() {
    const Cost before = std::exchange(used_, {lab_.cpu(), lab_.driver_cpu(), lab_.builds()});
    return {used_.cpu - before.cpu, used_.drivers - before.drivers, used_.builds - before.builds};
  }

  Commons& commons_;
  const CampaignSettings& settings_;
  Planner& planner_;
  db::Database database_;
  Lab lab_;
  Desk desk_;
  Cost used_;
  uint64_t next_place_ = 0;
  size_t last_target_ = 0;
  Seconds stay_until_{};
  bool done_ = false;
};

}  // namespace

void run_job(Commons& commons) { Job(commons).run(); }

}  // namespace clobber
