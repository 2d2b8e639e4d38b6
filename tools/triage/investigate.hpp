#pragma once

// Experiments on a failure. None touches the database; one that the lab's stop cut short proves nothing.

#include <span>

#include "db/bugs.hpp"
#include "tools/triage/lab.hpp"
#include "tools/triage/switches.hpp"

namespace clobber {

/// True if the trial failed as `failure` did, as far as a signature can tell.
bool fails_alike(const Trial& trial, const Failure& failure);

/// More than any target needs to run a kernel that has been compiled.
Seconds longest_run(const Evaluation& evaluation);

/// How long a run of the failing case, or of one like it, is worth waiting for; unset for the full limit.
std::optional<Seconds> deadline_for(const Failure& failure, const Evaluation& evaluation);

/// Runs a form of the failing case under that deadline. A run that it cuts short is not said to hang.
Trial retry(Lab& lab, const Target& target, const Case& test_case, const Evaluation& evaluation,
            const Failure& failure);

struct Repeats {
  unsigned attempts = 0;
  unsigned repeats = 0;
};

struct Confirmation {
  Repeats repeats;
  /// The last run that failed alike; or, if none did, one that failed in another way.
  std::optional<Failure> alike;
  std::optional<Failure> different;
};

/// Runs the case again in fresh workers: once if it fails, and if it passes a few more times to learn its
/// rate.
Confirmation confirm(Lab& lab, const Target& target, const Failure& failure);

/// True if the target computes a trivial kernel. If it does not, its other failures mean nothing.
bool is_healthy(Lab& lab, const Target& target, std::string* complaint = nullptr);

struct TargetTrial {
  const Target* target = nullptr;
  Trial trial;
};

/// Runs the case on each of `targets` but `target`; on offline ones only if it fails in a compiler.
std::vector<TargetTrial> try_other_targets(Lab& lab, const Target& target, std::span<const Target> targets,
                                           const Failure& failure);

/// True if `other` shows the bug that `failure` shows on `target`: the same kind of failure in the same
/// driver, or a crash in the same function of another.
bool shares_bug(const Target& target, const Failure& failure, const TargetTrial& other);

/// True if the failure rests on the evaluator's word, and every target that could run the case, of two
/// drivers or more, goes against it in the same way.
bool evaluator_is_suspect(const Target& target, const Failure& failure, std::span<const TargetTrial> others);

/// Unset if the switch does not apply, or the run told nothing.
std::optional<db::SwitchResult> try_switch(Lab& lab, const Target& target, const Failure& failure,
                                           const Switch& change);

/// The compiler pass at fault: the one that a crash names, or, where the driver takes LLVM's
/// `-opt-bisect-limit`, the first whose running brings the failure. Empty if neither tells.
std::string find_guilty_pass(Lab& lab, const Target& target, const Failure& failure, const SwitchBook& book);

/// How a case fares elsewhere, which has a part in choosing its bug.
struct Facts {
  std::vector<TargetTrial> others;
  std::vector<db::SwitchResult> switches;
};

}  // namespace clobber
