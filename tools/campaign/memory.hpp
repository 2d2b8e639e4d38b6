#pragma once

// What a campaign takes from the database.

#include "tools/campaign/job.hpp"

namespace clobber {

/// Tells the planner of the known vague failures, and of the bugs that need no reduction any more.
void recall_bugs(Commons& commons, db::Database& database);

/// Makes a reduced finding's case a parent of mutants, on the targets that it does not fail on.
void adopt(Commons& commons, db::Database& database, Analyser& analyser, db::Id finding);

/// Takes up what earlier campaigns left: their bugs, their waiting findings and their latest reduced cases.
void resume(Commons& commons, db::Database& database, Analyser& analyser);

}  // namespace clobber
