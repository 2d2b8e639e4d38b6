#include "tools/campaign/memory.hpp"

#include <algorithm>

#include "corpus/case_file.hpp"
#include "tools/triage/claim.hpp"

namespace clobber {
namespace {

/// Each costs an evaluation before the first test.
constexpr size_t most_adopted_at_start = 50;

void queue_waiting(Commons& commons, db::Database& database, Analyser& analyser, size_t target) {
  const db::FindingFilter filter{.state = db::FindingState::Waiting,
                                 .target = commons.settings.targets[target].name};
  for (const db::Finding& finding : db::list_findings(database, filter)) {
    if (!commons.settings.takes_up(finding)) continue;
    // Another campaign may finish it and delete it at any time, but not during a transaction.
    db::Transaction reading(database);
    if (db::key_if_waiting(database, finding.id).empty()) continue;
    const Failure failure = stored_failure(finding, db::get_case(database, finding.id));
    reading.commit();
    Pending pending{.finding = finding.id,
                    .arm = {target, finding.source},
                    .bug = finding.bug,
                    .outcome = failure.judgement.outcome,
                    .features = finding.features,
                    .size = failure.test_case.source.size(),
                    .family = family_of(finding)};
    if (!finding.bug)
      pending.constructs =
          find_constructs(failure.test_case, analyser, commons.settings.targets[target].profile);
    if (const auto dropped = commons.planner.note_waiting(std::move(pending)))
      give_up_finding(database, *dropped);
  }
}

}  // namespace

void recall_bugs(Commons& commons, db::Database& database) {
  const auto& targets = commons.settings.targets;
  for (size_t target = 0; target < targets.size(); ++target) {
    commons.planner.set_known(target, with_essences(known_exemplars(database, build_of(targets[target]))));
  }
  std::vector<db::Id> settled;
  for (const db::Bug& bug : db::list_bugs(database)) {
    if (bug.reduced || bug.duplicate_of || bug.status == db::Status::Ignored) settled.push_back(bug.id);
  }
  commons.planner.drop_bugs(settled);
}

void adopt(Commons& commons, db::Database& database, Analyser& analyser, db::Id finding) {
  const CampaignSettings& settings = commons.settings;
  // Such a case need not keep to the features that were asked for.
  if (!settings.with.empty() || !settings.without.empty()) return;
  auto made = make_parent(analyser, parse_case(db::get_case(database, finding).best()));
  if (!made) return;
  const auto parent = std::make_shared<const Parent>(std::move(*made));
  const db::Finding stored = db::get_finding(database, finding);
  db::Names failing = exemplar_of(stored, db::get_build(database, stored.build).target).targets;
  for (const db::Check& check : db::list_checks(database, *stored.bug)) {
    if (is_failure(from_name<Outcome>(check.outcome).value_or(Outcome::Pass)))
      failing.push_back(db::get_build(database, check.build).target);
  }
  for (size_t target = 0; target < settings.targets.size(); ++target) {
    const Target& candidate = settings.targets[target];
    if (std::ranges::count(failing, candidate.name) != 0 || reason_to_skip(parent->test_case, candidate))
      continue;
    commons.nursery.add(target, parent);
  }
}

void resume(Commons& commons, db::Database& database, Analyser& analyser) {
  recall_bugs(commons, database);
  for (size_t target = 0; target < commons.settings.targets.size(); ++target) {
    queue_waiting(commons, database, analyser, target);
  }
  // Again, for the findings that have been queued since.
  recall_bugs(commons, database);
  const auto bugs = db::list_bugs(database);
  for (size_t i = bugs.size() - std::min(bugs.size(), most_adopted_at_start); i < bugs.size(); ++i) {
    if (bugs[i].reduced && !bugs[i].duplicate_of) adopt(commons, database, analyser, *bugs[i].finding);
  }
}

}  // namespace clobber
