#include "tools/cluster/merge.hpp"

#include <fmt/format.h>

#include <set>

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

/// The older bug that the bug's reduced case would have joined, had one campaign found both.
std::optional<db::Id> older_lookalike(db::Database& database, const db::Bug& bug) {
  const db::Finding best = db::get_finding(database, *bug.finding);
  if (best.pinned || !is_vague(stored_failure(best, db::get_case(database, best.id)))) return std::nullopt;
  const db::Build build = db::get_build(database, best.build);
  auto known = known_exemplars(database, build);
  std::erase_if(known,
                [&](const Exemplar& exemplar) { return original_of(database, exemplar.bug) >= bug.id; });
  const Exemplar* like = closest(known, exemplar_of(best, build.target));
  return like != nullptr ? std::optional(like->bug) : std::nullopt;
}

}  // namespace

db::Combined merge_database(db::Database& ours, const std::filesystem::path& file) {
  db::Database theirs(file, db::Access::Read);
  try {
    db::Transaction transaction(ours);
    const db::Snapshot snapshot(theirs);
    std::set<db::Id> filed;
    for (const db::Bug& bug : db::list_bugs(ours)) {
      if (bug.reduced) filed.insert(bug.id);
    }
    db::Combined combined = db::combine(ours, theirs);
    merge_steering(ours, theirs, combined);
    for (const auto& [duplicate, original] : combined.twins) merge_automatically(ours, duplicate, original);
    for (const db::Bug& bug : db::list_bugs(ours)) {
      if (!bug.reduced || filed.contains(bug.id)) continue;
      if (const auto original = older_lookalike(ours, bug)) merge_automatically(ours, bug.id, *original);
    }
    transaction.commit();
    return combined;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is not merged: {}", file.string(), error.what()));
  }
}

}  // namespace clobber
