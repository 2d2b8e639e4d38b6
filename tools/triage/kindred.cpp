#include "tools/triage/kindred.hpp"

#include "tools/triage/filing.hpp"

namespace clobber {
namespace {

/// Unset unless the bug is a reduced crash whose signature says where, and is cured as `like` is, if that is
/// given.
std::optional<Exemplar> crash_exemplar(db::Database& database, Analyser& analyser, const db::Bug& bug,
                                       const Exemplar* like = nullptr) {
  if (!bug.reduced || bug.outcome != name_of(Outcome::Crash)) return std::nullopt;
  db::Finding finding = db::get_finding(database, *bug.finding);
  if (finding.pinned || finding.cures.empty()) return std::nullopt;
  if (like != nullptr && !cured_alike(exemplar_of(finding, bug.target), *like)) return std::nullopt;
  const Failure failure = stored_failure(finding, db::get_case(database, finding.id));
  if (is_vague(failure)) return std::nullopt;
  finding.constructs = find_constructs(failure.test_case, analyser);
  return exemplar_of(finding, bug.target);
}

}  // namespace

bool join_kindred_crash(db::Database& database, Analyser& analyser, db::Id bug) {
  const db::Bug own = db::get_bug(database, bug);
  const auto found = crash_exemplar(database, analyser, own);
  if (!found) return false;
  for (const db::Bug& other : db::list_bugs(database)) {
    if (other.id >= own.id || other.target != own.target) continue;
    const auto known = crash_exemplar(database, analyser, other, &*found);
    if (known && are_kindred(*known, *found)) return merge_automatically(database, own.id, other.id);
  }
  return false;
}

}  // namespace clobber
