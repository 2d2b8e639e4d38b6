#pragma once

// Campaigns that share a database may each have queued the same waiting finding.

#include "db/findings.hpp"
#include "runner/host_lock.hpp"

namespace clobber {

/// The sole right to work on a finding. Unset if another thread or process has it, or it waits no longer.
std::optional<HostLock> claim_finding(db::Database& database, db::Id finding);

/// Shelves a vague failure that there is no room for, unless somebody else has taken it up.
void give_up_finding(db::Database& database, db::Id finding);

}  // namespace clobber
