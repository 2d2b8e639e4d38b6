#include "tools/cluster/merge.hpp"

#include <fmt/format.h>

#include "db/snapshot.hpp"
#include "tools/campaign/steering.hpp"
#include "tools/triage/filing.hpp"

namespace clobber {
namespace {

void merge_steering(db::Database& ours, db::Database& theirs, const db::Combined& combined) {
  for (const std::string& target : combined.steered_targets) {
    Steering steering(db::load_steering(ours, target));
    steering.absorb(Steering(db::load_steering(theirs, target)), combined.bugs);
    db::save_steering(ours, target, steering.state());
  }
}

/// By platform and target.
using Exemplars = std::map<std::pair<std::string, std::string>, std::vector<Exemplar>>;

/// What we know of vague failures on their targets. Their own are left out: they have been compared already.
Exemplars exemplars_for(db::Database& ours, db::Database& theirs) {
  Exemplars known;
  for (const db::Build& build : db::list_builds(theirs)) {
    const auto [entry, is_new] = known.try_emplace({build.platform, build.target});
    if (is_new) entry->second = known_exemplars(ours, build);
  }
  return known;
}

/// Marks a new bug as a duplicate of the one that its case would have joined, had one campaign found both.
void join_lookalike(db::Database& database, const db::Bug& bug, Exemplars& known) {
  const db::Finding best = db::get_finding(database, *bug.finding);
  if (best.pinned || !is_vague(stored_failure(best, db::get_case(database, best.id)))) return;
  const db::Build build = db::get_build(database, best.build);
  if (const Exemplar* like = closest(known[{build.platform, build.target}], exemplar_of(best, build.target)))
    merge_automatically(database, bug.id, like->bug);
}

}  // namespace

db::Combined merge_database(db::Database& ours, const std::filesystem::path& file) {
  db::Database theirs(file, db::Access::Read);
  try {
    db::Transaction transaction(ours);
    const db::Snapshot snapshot(theirs);
    const size_t old_bugs = db::list_bugs(ours).size();
    Exemplars known = exemplars_for(ours, theirs);
    db::Combined combined = db::combine(ours, theirs);
    merge_steering(ours, theirs, combined);
    for (const auto& [duplicate, original] : combined.twins) merge_automatically(ours, duplicate, original);
    const auto bugs = db::list_bugs(ours);
    for (const db::Bug& bug : std::span(bugs).subspan(old_bugs)) {
      if (bug.reduced) join_lookalike(ours, bug, known);
    }
    transaction.commit();
    return combined;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is not merged: {}", file.string(), error.what()));
  }
}

}  // namespace clobber
