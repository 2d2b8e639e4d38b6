#pragma once

#include "db/database.hpp"

namespace clobber::db {

enum class Status : uint8_t { Open, Reported, Duplicate, Ignored, Fixed, Regressed };
constexpr auto names_of(Status) {
  return names("open", "reported", "duplicate", "ignored", "fixed", "regressed");
}

/// The findings that are held to share a cause. Bugs are never deleted, so an id keeps its meaning.
struct Bug {
  Id id = 0;
  /// The same for this bug in every database: see `stable_key`.
  std::string key;
  /// Where it was first seen.
  Id build = 0;
  /// The names of an Outcome and a Stage.
  std::string outcome;
  std::string stage;
  std::string signature;
  /// The user's, if there is one.
  std::string title;
  /// Empty if it is not known.
  std::string guilty_pass;
  /// The finding that shows it best, and so holds its case, evidence and repeat rate. Unset only if all its
  /// findings were moved to other bugs.
  std::optional<Id> finding;
  Time first_seen{};

  // db/life_cycle.hpp changes these.
  Status status = Status::Open;
  /// Where it was reported.
  std::string link;
  /// Never itself a duplicate.
  std::optional<Id> duplicate_of;

  // These are read from other tables.
  std::string target;
  /// Its own and those of its duplicates.
  uint64_t hits = 0;
  Time last_seen{};
  /// Whether `finding` has been reduced.
  bool reduced = false;
};

/// Stores an open bug with no hits. Its key must be new.
Id add_bug(Database& database, const Bug& bug);
/// Stores what Clobber works out: `outcome` to `finding`. A title that a user gave stays in front.
void update_bug(Database& database, const Bug& bug);

/// Throws InputError if there is none.
Bug get_bug(Database& database, Id id);
std::optional<Bug> find_bug(Database& database, const std::string& key);
/// By rising id, duplicates included. The cost does not grow with the number of findings.
std::vector<Bug> list_bugs(Database& database);

/// Counts failures; `add_finding` does so for those that are kept.
void add_hits(Database& database, Id bug, std::optional<Id> campaign, int64_t count, Time time);

/// Says that failures with this signature on this target are this bug. A bug may have several; a wrong result
/// has none, as its signature says too little.
void set_signature(Database& database, const std::string& target, const std::string& signature, Id bug);
std::optional<Id> bug_with_signature(Database& database, const std::string& target,
                                     const std::string& signature);

/// A switch that was tried on a bug's case. One that cures it is a workaround.
struct SwitchResult {
  std::string name;
  /// What a person would do: "build with -cl-opt-disable".
  std::string advice;
  bool cures = false;
};
/// Replaces the bug's list.
void set_switches(Database& database, Id bug, const std::vector<SwitchResult>& results);
std::vector<SwitchResult> list_switches(Database& database, Id bug);

}  // namespace clobber::db
