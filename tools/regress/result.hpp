#pragma once

#include <span>

#include "tools/regress/history.hpp"
#include "tools/regress/subject.hpp"

namespace clobber {

/// One subject on one slot, set against its past.
struct Replayed {
  const Subject* subject = nullptr;
  /// Null if the target that it once failed on is not here today.
  const Slot* slot = nullptr;
  std::string label;
  std::optional<Outcome> before;
  Judgement judgement;
  Change change = Change::Untested;
  /// The driver's output and the stack, after a failure.
  std::string evidence;
  Seconds cpu{};

  /// True for a bug on some version of the driver where it was found.
  bool on_own_driver() const;
  /// "crash (was wrong): SIGSEGV in ...".
  std::string describe() const;
};

/// A suite for each target. New and regressed results are failures; known failures are skipped tests.
std::string format_junit(std::span<const Replayed> results);

}  // namespace clobber
