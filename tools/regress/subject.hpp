#pragma once

#include "db/builds.hpp"
#include "db/life_cycle.hpp"
#include "tools/triage/lab.hpp"

namespace clobber {

/// A case to replay: a file's, or a bug's.
struct Subject {
  /// For a person: the path as it was given, or "bug 3".
  std::string title;
  /// In a history.
  std::string name;
  Case test_case;
  std::optional<db::Bug> bug;
  /// The bug's.
  std::string platform;
  bool flaky = false;
};

/// Throws InputError if the bug has no case of its own.
Subject subject_of(db::Database& database, const db::Bug& bug);

/// What a trial says of a case that once ended as `was`. A source that is not defined cannot be said to give
/// right results; but if it crashed or hung the compiler, it passes once the driver copes with it.
Outcome standing(const Trial& trial, std::optional<Outcome> was);

/// True if the target only builds, and the subject's bug, or an earlier failure that ended as `was`, takes a
/// run to show. A pass there says nothing.
bool is_beyond(const Target& target, const Subject& subject, std::optional<Outcome> was);

/// One pass does not clear a flaky bug. Runs the case several times more, and returns the first failure.
std::optional<Trial> try_to_provoke(Lab& lab, const Target& target, const Subject& subject);

}  // namespace clobber
