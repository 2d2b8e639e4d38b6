#include "tools/triage/filing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "oracle/signature.hpp"

namespace clobber {
namespace {

using db::FindingState;

constexpr unsigned duplicates_kept = 5;
constexpr unsigned strays_kept = 100;

db::Finding finding_of(db::Database& database, const Target& target, const Failure& failure,
                       const Provenance& provenance, Repeats repeats) {
  db::Finding finding{.campaign = provenance.campaign,
                      .build = db::add_build(database, build_of(target)),
                      .time = db::now(),
                      .source = provenance.source,
                      .features = provenance.features,
                      .attempts = repeats.attempts,
                      .repeats = repeats.repeats};
  describe(finding, failure.judgement);
  return finding;
}

db::Id store(db::Database& database, const db::Finding& finding, const Failure& failure) {
  return db::add_finding(
      database, finding,
      {.original = format_case(failure.test_case), .evidence = format_evidence(failure.run)});
}

/// Notes that the finding's build has the bug. A fixed bug on a build that was not known to have it is back.
void note_sighting(db::Database& database, db::Id id, const db::Finding& finding) {
  const auto checks = db::list_checks(database, id);
  const auto check = std::ranges::find(checks, finding.build, &db::Check::build);
  if (check != checks.end() && check->status && check->status != db::Status::Fixed) return;
  const db::Bug bug = db::get_bug(database, id);
  const bool back =
      bug.status == db::Status::Fixed && db::get_build(database, finding.build).target == bug.target;
  const db::Status status = back ? db::Status::Regressed : db::Status::Open;
  db::set_check(
      database, id,
      {.build = finding.build, .outcome = finding.outcome, .signature = finding.signature, .status = status});
  if (back) {
    db::add_event(
        database, id,
        {.author = db::Author::Clobber, .status = status, .build = finding.build, .text = "found again"});
  }
}

/// Puts the finding in the bug that it would start; one with that key may exist.
Filed start_bug(db::Database& database, const db::Finding& finding, const Failure& failure) {
  const db::Bug bug = bug_for(db::get_build(database, finding.build), finding, failure);
  const auto existing = db::find_bug(database, bug.key);
  const db::Id id = existing ? existing->id : db::add_bug(database, bug);
  db::move_finding(database, finding.id, id, db::Author::Clobber);
  note_sighting(database, id, finding);
  return {finding.id, original_of(database, id), !existing, finding.state};
}

/// Whether two bugs whose cases crash alike on one version of a driver may still have two causes: the
/// rival's case passes on the version where the finding's dies in another manner.
bool may_differ(db::Database& database, const db::Finding& finding, db::Id rival,
                const std::string& signature) {
  const auto manner = [](const std::string& text) { return text.substr(0, text.find(' ')); };
  return manner(finding.signature) != manner(signature) &&
         std::ranges::any_of(db::list_checks(database, rival), [&](const db::Check& check) {
           return check.build == finding.build && check.outcome == name_of(Outcome::Pass);
         });
}

/// Gives the bug the signature that its case has on another version of the driver. If that has a bug already,
/// the two become one.
void claim_signature(db::Database& database, const db::Finding& finding, const TargetTrial& other) {
  const db::Id bug = *finding.bug;
  const auto rival = known_bug(database, *other.target, other.trial);
  if (!rival) return db::set_signature(database, other.target->name, other.trial.judgement.signature, bug);
  if (may_differ(database, finding, *rival, other.trial.judgement.signature)) return;
  const db::Id own = original_of(database, bug);
  if (*rival < own && db::get_bug(database, *rival).reduced) {
    merge_automatically(database, own, *rival);
  } else {
    merge_automatically(database, *rival, own);
  }
}

void store_facts(db::Database& database, const Target& target, const db::Finding& finding,
                 const Failure& reduced, const Facts& facts) {
  db::Bug bug = db::get_bug(database, *finding.bug);
  bug.finding = finding.id;
  bug.title = bug_for(db::get_build(database, finding.build), finding, reduced).title;
  db::update_bug(database, bug);
  db::set_switches(database, bug.id, facts.switches);
  for (const TargetTrial& other : facts.others) {
    const Judgement& judgement = other.trial.judgement;
    const bool shared = shares_bug(target, reduced, other);
    db::set_check(database, bug.id,
                  {.build = db::add_build(database, build_of(*other.target)),
                   .outcome = std::string(name_of(judgement.outcome)),
                   .signature = judgement.signature,
                   .status = shared ? std::optional(db::Status::Open) : std::nullopt});
    if (shared && !is_vague(reduced)) claim_signature(database, finding, other);
  }
}

std::string title_of(const db::Finding& finding, const Failure& failure) {
  const std::string what = failure_signature(failure.run).title;
  if (is_vague(failure)) {
    const std::string constructs = describe_constructs(finding.constructs);
    const std::string with = "with " + (constructs.empty() ? "plain arithmetic" : constructs);
    return failure.judgement.outcome == Outcome::Wrong ? "wrong result " + with : what + ", " + with;
  }
  // An option that has survived reduction is needed.
  const Case options_alone{.build_options = failure.test_case.build_options};
  const std::string options = describe_constructs(find_constructs(options_alone, SyntaxTree()));
  return finding.state != FindingState::Reduced || options.empty() ? what : what + ", with " + options;
}

}  // namespace

void describe(db::Finding& finding, const Judgement& judgement) {
  finding.outcome = name_of(judgement.outcome);
  finding.stage = name_of(judgement.stage);
  finding.signature = judgement.signature;
  finding.detail = judgement.detail;
  finding.rules = signature_rules_version;
  finding.unverified = judgement.unverified;
}

db::Id original_of(db::Database& database, db::Id bug) {
  return db::get_bug(database, bug).duplicate_of.value_or(bug);
}

bool merge_automatically(db::Database& database, db::Id duplicate, db::Id original) {
  if (original_of(database, duplicate) != duplicate || original_of(database, original) == duplicate)
    return false;
  if (std::ranges::count(db::list_events(database, duplicate), db::Author::User, &db::Event::author) != 0)
    return false;
  db::merge_bugs(database, duplicate, original, db::Author::Clobber);
  return true;
}

db::Build build_of(const Target& target) {
  const Fingerprint& print = target.fingerprint;
  db::Build build{.target = target.name,
                  .title = target.title,
                  .library = target.library,
                  .platform = print.platform,
                  .device = print.device,
                  .driver = print.driver,
                  .build_id = print.build_id,
                  .host_cpu = print.host_cpu,
                  .build_options = target.build_options,
                  .command = target.command};
  for (const auto& [name, value] : target.environment) build.environment.push_back(name + "=" + value);
  return build;
}

std::optional<db::Id> known_bug(db::Database& database, const Target& target, const Failure& failure) {
  if (is_vague(failure)) return std::nullopt;
  const auto bug = db::bug_with_signature(database, target.name, failure.judgement.signature);
  return bug ? std::optional(original_of(database, *bug)) : std::nullopt;
}

Filed file_failure(db::Database& database, const Target& target, const Failure& failure,
                   const Provenance& provenance, Repeats repeats) {
  db::Transaction transaction(database);
  db::Finding finding = finding_of(database, target, failure, provenance, repeats);
  Filed filed;
  if (const auto known = known_bug(database, target, failure)) {
    filed = {.bug = known, .state = FindingState::Duplicate};
    finding.state = filed.state;
    // Not `known`: should a merge be undone, each bug has its own hits.
    finding.bug = db::bug_with_signature(database, target.name, finding.signature);
    // A campaign meets its corpus again at every start.
    finding.pinned = provenance.source == db::Source::User && !provenance.campaign;
    const auto kept =
        db::list_findings(database, {.bug = finding.bug, .state = filed.state, .limit = duplicates_kept});
    if (kept.size() < duplicates_kept || finding.pinned) {
      filed.finding = store(database, finding, failure);
    } else {
      db::add_hits(database, *finding.bug, finding.campaign, 1, finding.time);
    }
    note_sighting(database, *known, finding);
  } else {
    filed.finding = finding.id = store(database, finding, failure);
    if (!is_vague(failure)) {
      filed = start_bug(database, finding, failure);
      db::set_signature(database, target.name, finding.signature, *filed.bug);
    }
  }
  transaction.commit();
  return filed;
}

Filed file_stray(db::Database& database, const Target& target, const Failure& failure,
                 const Provenance& provenance, Repeats repeats, FindingState state) {
  db::Transaction transaction(database);
  db::Finding finding = finding_of(database, target, failure, provenance, repeats);
  finding.id = store(database, finding, failure);
  shelve(database, finding, state);
  transaction.commit();
  return {.finding = finding.id, .state = state};
}

void shelve(db::Database& database, db::Finding finding, FindingState state) {
  db::Transaction transaction(database);
  finding.state = state;
  db::update_finding(database, finding);
  db::trim_strays(database, finding.build, state, strays_kept);
  transaction.commit();
}

Filed file_reduced(db::Database& database, const Target& target, db::Finding finding, const Failure& reduced,
                   const Facts& facts) {
  db::Transaction transaction(database);
  finding.bug = db::get_finding(database, finding.id).bug;
  finding.state = FindingState::Reduced;
  finding.cures.clear();
  finding.affected.clear();
  for (const db::SwitchResult& result : facts.switches) {
    if (result.cures) finding.cures.push_back(result.name);
  }
  for (const auto& [other, trial] : facts.others) {
    // Another driver fails for reasons of its own, which say nothing of this cause.
    if (same_driver(target, *other) && is_failure(trial.judgement.outcome))
      finding.affected.push_back(other->name);
  }
  Filed filed{.finding = finding.id, .state = finding.state};
  if (!finding.bug) {
    const auto known = known_exemplars(database, db::get_build(database, finding.build));
    if (const Exemplar* like = closest(known, exemplar_of(finding, target.name))) {
      finding.bug = like->bug;
      db::move_finding(database, finding.id, like->bug, db::Author::Clobber);
      note_sighting(database, like->bug, finding);
    } else {
      filed = start_bug(database, finding, reduced);
      finding.bug = filed.bug;
    }
  }
  db::update_finding(database, finding);
  const db::Bug bug = db::get_bug(database, *finding.bug);
  if (bug.finding == finding.id || !bug.reduced) store_facts(database, target, finding, reduced, facts);
  filed.bug = original_of(database, bug.id);
  transaction.commit();
  return filed;
}

Filed file_duplicate(db::Database& database, db::Finding finding, db::Id bug) {
  db::Transaction transaction(database);
  finding.state = FindingState::Duplicate;
  db::update_finding(database, finding);
  db::move_finding(database, finding.id, bug, db::Author::Clobber);
  note_sighting(database, bug, finding);
  db::trim_duplicates(database, bug, duplicates_kept);
  const Filed filed{finding.id, original_of(database, bug), false, finding.state};
  transaction.commit();
  return filed;
}

Failure stored_failure(const db::Finding& finding, const db::FindingCase& texts) {
  return {.test_case = parse_case(texts.best()),
          .judgement = {.outcome = from_name<Outcome>(finding.outcome).value_or(Outcome::Inconclusive),
                        .signature = finding.signature},
          .run = parse_evidence(texts.best_evidence()).value_or(RunResult())};
}

Exemplar exemplar_of(const db::Finding& finding, const std::string& target) {
  Exemplar exemplar{finding.bug.value_or(0), finding.affected, finding.constructs, finding.cures,
                    family_of(finding)};
  exemplar.targets.push_back(target);
  if (finding.outcome == name_of(Outcome::Rejected)) exemplar.refusal = finding.signature;
  return exemplar;
}

std::vector<Exemplar> known_exemplars(db::Database& database, const db::Build& build) {
  std::vector<Exemplar> known;
  for (const auto& [finding, target] : db::list_reduced_vague(database, build.platform)) {
    Exemplar exemplar = exemplar_of(finding, target);
    if (std::ranges::count(exemplar.targets, build.target) != 0) known.push_back(std::move(exemplar));
  }
  return known;
}

db::Bug bug_for(const db::Build& build, const db::Finding& finding, const Failure& failure) {
  db::Names identity{build.target, finding.signature};
  if (is_vague(failure)) {
    identity.insert(identity.end(), finding.constructs.begin(), finding.constructs.end());
    identity.insert(identity.end(), finding.cures.begin(), finding.cures.end());
  }
  return {.key = db::stable_key(identity),
          .build = finding.build,
          .outcome = finding.outcome,
          .stage = finding.stage,
          .signature = finding.signature,
          .title = build.title + ": " + title_of(finding, failure) +
                   (failure.test_case.note(earlier_build_key) ? ", after other builds" : ""),
          .finding = finding.id,
          .first_seen = finding.time};
}

}  // namespace clobber
