#pragma once

// The database's side of `clobber regress`.

#include "tools/regress/result.hpp"

namespace clobber {

/// The bugs that are neither ignored nor duplicates.
std::vector<Subject> bugs_to_replay(db::Database& database);

/// What earlier replays saw, and what campaigns and people have found out about these bugs.
History load_history(db::Database& database, std::span<const Subject> subjects);

/// Corrects the change of a bug's failure on its own driver: it is never new there, and it is a regression
/// if the bug was held to be fixed.
Change weigh_against_bug(const Replayed& result);

/// Stores one subject's results. A bug becomes fixed when no target that had it still has it; a target that
/// was not run still has it, unless a later release has taken its place.
void record(db::Database& database, std::span<const Replayed> results, Coverage coverage);

}  // namespace clobber
