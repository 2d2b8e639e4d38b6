#include "tools/triage/resolve.hpp"

#include <algorithm>
#include <utility>

#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "oracle/signature.hpp"
#include "tools/core/expected_values.hpp"
#include "tools/triage/claim.hpp"
#include "tools/triage/kindred.hpp"
#include "tools/triage/needed_builds.hpp"

namespace clobber {
namespace {

using db::FindingState;

/// A case that has a known bug's constructs and hardly any more will not end as anything else.
constexpr double nothing_else_left = 0.7;
/// Parsing a larger case to find that out is wasted.
constexpr size_t tokens_worth_comparing = 400;
/// Of a bug's oldest reduced findings, and as many of its newest. Each new vague failure is compared with
/// all.
constexpr unsigned reduced_kept = 25;
/// These take the large steps, and leave time to go back to a case that hangs for the whole limit.
constexpr uint64_t builds_for_a_hang = 40;

class Resolver {
 public:
  Resolver(const Desk& desk, const Target& target, db::Id finding, const ResolveOptions& options)
      : desk_(desk),
        lab_(desk.lab),
        target_(target),
        options_(options),
        finding_(db::get_finding(desk.database, finding)),
        texts_(db::get_case(desk.database, finding)) {}

  Resolution resolve() && {
    result_.filed = carry_out();
    return std::move(result_);
  }

 private:
  Filed carry_out() {
    if (!reproduce()) return leave_unrepeated();
    if (!finding_.bug && !is_healthy(lab_, target_)) return leave(FindingState::Waiting);
    if (options_.reduce && !is_too_dear() && !reduce()) return leave_unrepeated();
    result_.constructs = find_constructs(failure_.test_case, lab_.analyser(), target_.profile);
    if (lab_.stopped()) return leave(FindingState::Waiting);
    if (suspect_) return file_duplicate(desk_.database, finding_, *suspect_);
    if (is_vague(failure_)) finding_.constructs = result_.constructs;

    Facts facts = is_too_dear() ? Facts() : investigate();
    if (lab_.stopped()) return leave(FindingState::Waiting);
    if (!finding_.bug && evaluator_is_suspect(target_, failure_, facts.others))
      return leave(FindingState::Doubted);
    Filed filed = file_reduced(desk_.database, target_, finding_, failure_, facts);
    if (join_kindred_crash(desk_.database, lab_.analyser(), *filed.bug))
      filed.bug = original_of(desk_.database, *filed.bug);
    db::trim_reduced(desk_.database, *db::get_finding(desk_.database, finding_.id).bug, reduced_kept);
    if (db::get_bug(desk_.database, *filed.bug).finding == finding_.id) name_guilty_pass(*filed.bug);
    for (TargetTrial& other : facts.others) {
      if (!shares_bug(target_, failure_, other)) offer(std::move(other));
    }
    return filed;
  }

  /// True if each run has so many builds before it that a few would use up the budget.
  bool is_too_dear() const {
    constexpr size_t most_earlier_builds = 8;
    return options_.budget && earlier_builds(failure_.test_case).size() > most_earlier_builds;
  }

  /// Gets the failure in hand and sees that it repeats. False if it does not.
  bool reproduce() {
    if (options_.failure && finding_.repeats > 0) {
      failure_ = *options_.failure;
      // Admission may have found that it needs some.
      set_earlier_builds(failure_.test_case, earlier_builds(parse_case(texts_.best())));
      return true;
    }
    Failure seen = options_.failure ? *options_.failure : stored_failure(finding_, texts_);
    if (!options_.failure) seen.run.history = options_.history;
    // In a fresh worker, or the reduction might follow a failure that only a used one makes of this case.
    Confirmation confirmation = confirm(lab_, target_, seen);
    const bool passes = !confirmation.alike && !confirmation.different;
    return accept(std::move(confirmation)) || (passes && accept_after_history(seen));
  }

  /// Takes the failure with the earlier builds that it needs. False if none bring it back.
  bool accept_after_history(const Failure& seen) {
    if (finding_.bug) return false;
    auto confirmation = confirm_after_history(lab_, target_, seen);
    if (!confirmation) return false;
    finding_.attempts = finding_.repeats = 0;
    accept(std::move(*confirmation));
    const bool resumed = !texts_.reduced.empty();
    (resumed ? texts_.reduced : texts_.original) = format_case(failure_.test_case);
    db::update_case(desk_.database, finding_.id, texts_);
    return true;
  }

  /// Counts the runs, and takes the failure that they showed. False if there was none to take.
  bool accept(Confirmation confirmation) {
    finding_.attempts += confirmation.repeats.attempts;
    finding_.repeats += confirmation.repeats.repeats;
    if (confirmation.alike) failure_ = std::move(*confirmation.alike);
    if (!confirmation.different) return confirmation.alike.has_value();
    if (finding_.bug || !is_vague(*confirmation.different)) {
      offer({&target_, std::move(*confirmation.different)});
      return false;
    }
    // What a used worker makes of a miscompiled kernel may depend on the kernels before it. The report tells
    // what an application would see.
    failure_ = std::move(*confirmation.different);
    describe(finding_, failure_.judgement);
    finding_.attempts = finding_.repeats = 1;
    return true;
  }

  void offer(TargetTrial lead) {
    if (is_news(lead)) result_.leads.push_back(std::move(lead));
  }

  /// False if neither the result nor the case that it began with fails in a fresh worker.
  bool reduce() {
    const Seconds start = lab_.cpu();
    const RunOptions& run = lab_.options();
    const unsigned attempts =
        finding_.flaky() ? std::max(3U, 2 * finding_.attempts / std::max(1U, finding_.repeats)) : 1;
    ReduceOptions how{.stop = run.stop, .attempts = attempts};
    how.limits = lab_.limits(deadline_for(failure_, lab_.evaluate(failure_.test_case)));
    if (options_.budget && timed_out_in_driver(failure_.run)) how.builds = builds_for_a_hang;
    how.progress = [&](const ReduceProgress& progress) {
      if (progress.improved && progress.tokens <= tokens_worth_comparing) recognise(progress.best);
      return !suspect_ && !lab_.stopped() && (!options_.budget || lab_.cpu() - start < *options_.budget);
    };
    Reduction reduction = reduce_failure(lab_.worker(target_), lab_.analyser(), target_, failure_, how);
    lab_.count_builds(reduction.builds);
    for (Failure& other : reduction.others) offer({&target_, std::move(other)});
    const Failure unreduced = std::exchange(failure_, std::move(reduction.result));
    if (reduction.confirmed) {
      ++finding_.attempts;
      ++finding_.repeats;
    } else if (!lab_.stopped() && !suspect_ && !accept(confirm(lab_, target_, failure_)) && !lab_.stopped()) {
      // A smaller case that only a used worker gets wrong is worth less than the one that we came with.
      if (!accept(confirm(lab_, target_, unreduced))) {
        // With its earlier builds, each candidate gets a fresh worker, so this happens only once.
        const bool needs_others =
            accept_after_history(unreduced) && failure_.test_case.note(earlier_build_key);
        return needs_others ? reduce() : lab_.stopped();
      }
      reduction.tokens_after = reduction.tokens_before;
    }
    keep(reduction);
    return true;
  }

  void keep(const Reduction& reduction) {
    finding_.detail = failure_.judgement.detail;
    if (texts_.reduced.empty()) texts_.tokens_before = reduction.tokens_before;
    texts_.tokens_after = reduction.tokens_after;
    texts_.reduced = format_case(failure_.test_case);
    texts_.reduced_evidence = format_evidence(failure_.run);
    db::update_case(desk_.database, finding_.id, texts_);
  }

  void recognise(const Case& best) {
    if (options_.suspects.empty()) return;
    const Constructs left = find_constructs(best, lab_.analyser(), target_.profile);
    for (const Exemplar& known : possible_causes(options_.suspects, family_of(finding_), left)) {
      if (coverage(left, known.constructs) >= nothing_else_left) suspect_ = known.bug;
    }
  }

  Facts investigate() {
    Facts facts{.others = try_other_targets(lab_, target_, desk_.targets, failure_)};
    for (const Switch& change : desk_.switches.switches) {
      if (auto result = try_switch(lab_, target_, failure_, change))
        facts.switches.push_back(std::move(*result));
    }
    return facts;
  }

  /// After filing, so that no duplicate pays for the search.
  void name_guilty_pass(db::Id id) {
    const std::string pass = find_guilty_pass(lab_, target_, failure_, desk_.switches);
    db::Bug bug = db::get_bug(desk_.database, id);
    bug.guilty_pass = pass;
    db::update_bug(desk_.database, bug);
  }

  bool is_news(const TargetTrial& other) const {
    // Older compilers rightly refuse some of the odd programs that are only built.
    if (other.trial.judgement.outcome == Outcome::Rejected && other.trial.test_case.launches.empty())
      return false;
    return is_failure(other.trial.judgement.outcome) &&
           !known_bug(desk_.database, *other.target, other.trial);
  }

  /// Runs on a target that has broken down meanwhile do not count.
  Filed leave_unrepeated() {
    if (is_healthy(lab_, target_)) return leave(FindingState::Unrepeated);
    return {finding_.id, finding_.bug, false, FindingState::Waiting};
  }

  /// A finding that has a bug stays in it, as it is.
  Filed leave(FindingState state) {
    if (finding_.bug && state != FindingState::Waiting) state = FindingState::Duplicate;
    if (state == FindingState::Waiting) {
      db::update_finding(desk_.database, finding_);
    } else {
      shelve(desk_.database, finding_, state);
    }
    return {finding_.id, finding_.bug, false, state};
  }

  const Desk& desk_;
  Lab& lab_;
  const Target& target_;
  const ResolveOptions& options_;
  db::Finding finding_;
  db::FindingCase texts_;
  Failure failure_;
  /// The known bug that the reduction has come to.
  std::optional<db::Id> suspect_;
  Resolution result_;
};

}  // namespace

std::optional<Filed> admit_failure(const Desk& desk, const Target& target, const Failure& failure,
                                   const Provenance& provenance) {
  Failure whole = failure;
  state_expected(desk.lab.analyser(), target.profile, whole);
  // Most vague failures are never reduced, so they are confirmed only when their turn comes.
  const auto needs_no_run = [&] { return is_vague(whole) || known_bug(desk.database, target, whole); };
  if (needs_no_run()) return file_failure(desk.database, target, whole, provenance);
  Confirmation confirmation = confirm(desk.lab, target, whole);
  if (confirmation.different) {
    // The failure to report is the one that a fresh worker shows.
    whole = std::move(*confirmation.different);
    if (needs_no_run()) return file_failure(desk.database, target, whole, provenance);
    confirmation = confirm(desk.lab, target, whole);
  }
  if (!is_healthy(desk.lab, target)) return std::nullopt;
  Repeats repeats = confirmation.repeats;
  if (repeats.repeats == 0) {
    auto after_others = confirm_after_history(desk.lab, target, whole);
    if (desk.lab.stopped()) return std::nullopt;
    if (!after_others)
      return file_stray(desk.database, target, whole, provenance, repeats, FindingState::Unrepeated);
    whole = std::move(*after_others->alike);
    repeats = after_others->repeats;
  }
  if (whole.judgement.outcome == Outcome::Rejected) {
    const auto others = try_other_targets(desk.lab, target, desk.targets, whole);
    if (desk.lab.stopped()) return std::nullopt;
    if (evaluator_is_suspect(target, whole, others)) {
      return file_stray(desk.database, target, whole, provenance, repeats, FindingState::Doubted);
    }
  }
  return file_failure(desk.database, target, whole, provenance, repeats);
}

Resolution resolve_finding(const Desk& desk, const Target& target, db::Id finding,
                           const ResolveOptions& options) {
  return Resolver(desk, target, finding, options).resolve();
}

std::vector<db::Id> rule_out(const Desk& desk, const Target& target, db::Id finding,
                             std::span<const Exemplar> suspects) {
  const Failure failure =
      stored_failure(db::get_finding(desk.database, finding), db::get_case(desk.database, finding));
  std::vector<Exemplar> left(suspects.begin(), suspects.end());
  // Makes the test only if some suspect that is left has the name in that list, and drops those if it fails.
  const auto require = [&](db::Names Exemplar::* list, const std::string& name, const auto& test) {
    const auto predicts = [&](const Exemplar& suspect) {
      return std::ranges::count(suspect.*list, name) != 0;
    };
    if (std::ranges::any_of(left, predicts) && !test()) std::erase_if(left, predicts);
  };
  for (const Switch& change : desk.switches.switches) {
    require(&Exemplar::cures, change.name, [&] {
      const auto result = try_switch(desk.lab, target, failure, change);
      return !result || result->cures;
    });
  }
  for (const Target& other : desk.targets) {
    if (other.name == target.name || !same_driver(other, target)) continue;
    require(&Exemplar::targets, other.name, [&] {
      return try_other_targets(desk.lab, target, {&other, 1}, failure).front().trial.judgement.outcome !=
             Outcome::Pass;
    });
  }
  std::vector<db::Id> cleared;
  for (const Exemplar& suspect : suspects) {
    if (std::ranges::count(left, suspect.bug, &Exemplar::bug) == 0) cleared.push_back(suspect.bug);
  }
  return cleared;
}

std::optional<Filed> track_failure(const Desk& desk, const Target& target, const Failure& failure,
                                   const ResolveOptions& options) {
  const auto admitted = admit_failure(desk, target, failure, {});
  if (!admitted || admitted->state != FindingState::Waiting) return admitted;
  const auto claim = claim_finding(desk.database, admitted->finding);
  if (!claim) return admitted;
  ResolveOptions with_failure = options;
  with_failure.failure = failure;
  Filed filed = resolve_finding(desk, target, admitted->finding, with_failure).filed;
  filed.is_new |= admitted->is_new && filed.bug == admitted->bug;
  return filed;
}

}  // namespace clobber
