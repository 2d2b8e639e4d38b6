#pragma once

#include "db/database.hpp"

namespace clobber::db {

enum class FindingState : uint8_t {
  Waiting,     ///< Not reduced yet; a later campaign takes it up. A crash has its bug already.
  Reduced,     ///< Reduced and in a bug.
  Duplicate,   ///< Not fully reduced, and never will be: in a known bug, or in none if that is only likely.
  Unrepeated,  ///< It never happened again, so it is in no bug.
  Doubted,     ///< Every target disagrees with the evaluator in the same way, so it is in no bug.
};
constexpr auto names_of(FindingState) {
  return names("waiting", "reduced", "duplicate", "unrepeated", "doubted");
}

enum class Source : uint8_t { Generated, Mutant, CrashOnly, User };
constexpr auto names_of(Source) { return names("generated", "mutant", "crash-only", "user"); }

/// One failure of one case on one target.
struct Finding {
  Id id = 0;
  std::optional<Id> bug;
  /// Unset if it was added by hand.
  std::optional<Id> campaign;
  Id build = 0;
  Time time{};
  FindingState state = FindingState::Waiting;
  Source source = Source::Generated;
  /// The generator's features that the case uses.
  Names features;
  /// The names of an Outcome and a Stage.
  std::string outcome;
  std::string stage;
  std::string signature;
  /// One line for a person; about the reduced case once there is one.
  std::string detail;
  /// The version of the rules that made `signature`.
  unsigned rules = 0;
  /// The evaluator could not vouch for the case.
  bool unverified = false;
  /// It was run `attempts` more times, and failed in the same way in `repeats` of them.
  unsigned attempts = 0;
  unsigned repeats = 0;
  /// Of the reduced case: what a vague failure is made of, the switches that cure it, the other targets that
  /// it fails on.
  Names constructs;
  Names cures;
  Names affected;
  /// A person put it in its bug, so re-bucketing leaves it there.
  bool pinned = false;

  bool flaky() const { return repeats < attempts; }
};

/// A finding's long texts. Cases are as `format_case` writes them; evidence is the text form of the run.
struct FindingCase {
  std::string original;
  std::string evidence;
  /// Empty until a reduction has made progress.
  std::string reduced;
  std::string reduced_evidence;
  uint64_t tokens_before = 0;
  uint64_t tokens_after = 0;

  const std::string& best() const { return reduced.empty() ? original : reduced; }
  const std::string& best_evidence() const { return reduced.empty() ? evidence : reduced_evidence; }
};

/// Stores the finding, and counts a hit if it has a bug.
Id add_finding(Database& database, const Finding& finding, const FindingCase& texts);
/// Stores every field but `bug` and `pinned`, which `move_finding` changes.
void update_finding(Database& database, const Finding& finding);
void update_case(Database& database, Id finding, const FindingCase& texts);

enum class Author : uint8_t { Clobber, User };
constexpr auto names_of(Author) { return names("clobber", "user"); }

/// Puts the finding, and its hit, in another bug. A user's move pins it; Clobber's leaves a pinned one alone.
void move_finding(Database& database, Id finding, Id bug, Author author);

/// Deletes all but the `kept` oldest of the bug's unpinned duplicates. Their hits stay.
void trim_duplicates(Database& database, Id bug, unsigned kept);
/// The same for its reduced findings, of which the `kept` newest stay too.
void trim_reduced(Database& database, Id bug, unsigned kept);
/// Deletes all but the `kept` newest of the build's findings that are in this state and in no bug.
void trim_strays(Database& database, Id build, FindingState state, unsigned kept);

/// Empty if there is no such finding, or it does not wait.
std::string key_if_waiting(Database& database, Id finding);

/// These throw InputError if there is no such finding.
Finding get_finding(Database& database, Id id);
FindingCase get_case(Database& database, Id finding);

struct FindingFilter {
  std::optional<Id> bug;
  std::optional<FindingState> state;
  std::optional<std::string> target;
  /// With `limit`, for going through many findings a page at a time.
  Id after = 0;
  unsigned limit = 1000;
};
/// By rising id.
std::vector<Finding> list_findings(Database& database, const FindingFilter& filter);

/// The reduced findings with constructs, on builds of this platform, each with its target's name.
std::vector<std::pair<Finding, std::string>> list_reduced_vague(Database& database,
                                                                const std::string& platform);

}  // namespace clobber::db
