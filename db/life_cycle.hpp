#pragma once

#include "db/bugs.hpp"
#include "db/findings.hpp"

namespace clobber::db {

/// A line of a bug's history: a change of status, or a note.
struct Event {
  Time time = now();
  Author author = Author::User;
  /// Unset for a note.
  std::optional<Status> status;
  /// The driver build that it is about, if one.
  std::optional<Id> build;
  /// The note, or the reason. With Status::Reported, the link.
  std::string text;
};

/// Adds to the bug's history. A status becomes the bug's own, and undoes a merge; but Clobber's never
/// replaces `ignored` or `duplicate`. Use `merge_bugs` for Status::Duplicate.
void add_event(Database& database, Id bug, const Event& event);
/// Oldest first.
std::vector<Event> list_events(Database& database, Id bug);

/// A title that re-bucketing keeps. An empty one brings back Clobber's.
void set_title(Database& database, Id bug, const std::string& title);

/// Marks a bug as a duplicate. It keeps its findings and signatures, so a later status undoes the merge.
/// Throws InputError if the two are one bug already.
void merge_bugs(Database& database, Id duplicate, Id original, Author author);
/// Pins some findings of one bug in a new bug, and returns it. Throws InputError if they are of several bugs,
/// or all that their bug has.
Id split_bug(Database& database, const std::vector<Id>& findings);

/// The latest run of a bug's case on one driver build: of its own target, or of another.
struct Check {
  Id build = 0;
  Time time = now();
  /// The name of an Outcome.
  std::string outcome;
  std::string signature;
  /// Open, Fixed or Regressed on this build; unset if the build was never seen to have the bug.
  std::optional<Status> status;
};
/// Replaces the check on that build. The bug's own status changes only through `add_event`.
void set_check(Database& database, Id bug, const Check& check);
/// Oldest first.
std::vector<Check> list_checks(Database& database, Id bug);

}  // namespace clobber::db
