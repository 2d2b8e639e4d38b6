#pragma once

#include <map>

#include "db/database.hpp"

namespace clobber::db {

/// The last outcome that `clobber regress` saw for a case on a target.
struct Replay {
  /// A file's path from the database's folder, or "bug " and a bug's key.
  std::string name;
  /// A target's name, or the `.icd` file that it was given as.
  std::string target;
  /// The name of an Outcome.
  std::string outcome;
  Time time = now();
};

/// Replaces the one with its name and target.
void set_replay(Database& database, const Replay& replay);
std::vector<Replay> list_replays(Database& database);

/// For each bug, the names of the targets that have or had it, in order.
std::map<Id, Names> affected_targets(Database& database);

}  // namespace clobber::db
