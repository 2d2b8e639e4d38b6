#include "tools/triage/claim.hpp"

#include "tools/triage/filing.hpp"

namespace clobber {

std::optional<HostLock> claim_finding(db::Database& database, db::Id finding) {
  const std::string key = db::key_if_waiting(database, finding);
  if (key.empty()) return std::nullopt;
  auto claim = HostLock::try_take("finding " + key);
  // Its last holder may have finished it just now.
  if (db::key_if_waiting(database, finding) != key) claim.reset();
  return claim;
}

void give_up_finding(db::Database& database, db::Id finding) {
  const auto claim = claim_finding(database, finding);
  if (!claim) return;
  const db::Finding stored = db::get_finding(database, finding);
  if (!stored.bug) shelve(database, stored, db::FindingState::Duplicate);
}

}  // namespace clobber
