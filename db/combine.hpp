#pragma once

#include <map>

#include "db/database.hpp"

namespace clobber::db {

struct Combined {
  /// Those that were new here.
  uint64_t campaigns = 0;
  uint64_t findings = 0;
  /// Our id for each of their bugs.
  std::map<Id, Id> bugs;
  /// The targets that they have steering for.
  Names steered_targets;
  /// Pairs that have proved to be one bug: they claim one signature, or the first has lost its only finding
  /// to the second.
  std::vector<std::pair<Id, Id>> twins;
};

/// Adds to `ours` all that `theirs` holds, but for steering, whose names only campaigns understand. Rows are
/// matched by key, and of two versions of a row the later stands, so it does no harm to add a database twice,
/// or an old copy after a new one. Our ids stay; docs/clusters.md gives the rules for conflicts. The caller
/// holds a Transaction on `ours` and a Snapshot of `theirs`.
Combined combine(Database& ours, Database& theirs);

}  // namespace clobber::db
