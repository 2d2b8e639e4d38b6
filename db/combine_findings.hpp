#pragma once

#include "db/records.hpp"

namespace clobber::db {

/// The part of `combine` that joins findings and hits. `ids` must hold the builds, campaigns and bugs. A bug
/// may be left with a best finding that is not its own, or with none. Returns how many findings were new.
uint64_t combine_findings(Database& ours, Database& theirs, IdMap& ids);

}  // namespace clobber::db
