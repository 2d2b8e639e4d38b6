#pragma once

#include "db/database.hpp"
#include "oracle/analyser.hpp"

namespace clobber {

struct RebucketSummary {
  uint64_t findings = 0;
  uint64_t moved = 0;
  uint64_t new_bugs = 0;
  uint64_t merged_bugs = 0;
};

/// Works out every kept finding's signature, constructs and bug again, from its stored evidence and case,
/// under today's rules. No driver is run. Bugs keep their ids, and what a person decided stands: statuses,
/// titles, merges and splits. A bug whose findings all belong elsewhere becomes a duplicate.
RebucketSummary rebucket(db::Database& database, Analyser& analyser);

/// True if some bug's signature was made under other rules than today's.
bool needs_rebucketing(db::Database& database);

}  // namespace clobber
