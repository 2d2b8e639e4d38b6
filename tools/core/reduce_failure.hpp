#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "oracle/judge.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// A case that fails on a target, with the run that shows it.
struct Failure {
  Case test_case;
  Judgement judgement;
  RunResult run;
};

struct ReduceProgress {
  /// The smallest case so far that fails. Its expected values are fresh; its names may be the original ones.
  const Case& best;
  size_t tokens = 0;
  uint64_t builds = 0;
  /// The pass at work.
  std::string_view pass;
  /// True if `best` has changed since the last call.
  bool improved = false;
};

struct ReduceOptions {
  /// Candidates tested at once. Each job after the first starts a worker of its own.
  unsigned jobs = 1;
  /// Also interrupts the build in flight.
  std::stop_token stop;
  /// When either runs out the search ends; naming and confirming the result take a few more builds.
  std::optional<std::chrono::milliseconds> time;
  std::optional<uint64_t> builds;
  bool keep_names = false;
  /// How often a candidate is run before it counts as passing: more than 1 for a flaky failure.
  unsigned attempts = 1;
  /// Called on the caller's thread after each build, when the worker and the analyser are free. Returning
  /// false ends the search as a spent budget does.
  std::function<bool(const ReduceProgress&)> progress;
  /// Those under which the failure was seen. Candidates get shorter ones; the result is confirmed under
  /// these.
  StageLimits limits;
};

struct Reduction {
  /// The reduced case, with fresh expected values, and its last failing run.
  Failure result;
  size_t tokens_before = 0;
  size_t tokens_after = 0;
  uint64_t builds = 0;
  /// False if it was stopped or ran out of budget, so that the case may shrink further.
  bool finished = false;
  /// True if the result failed again in a fresh worker. Not tried once `stop` is requested.
  bool confirmed = false;
  /// Failures with other signatures that candidates met: the smallest of each, not confirmed.
  std::vector<Failure> others;
};

/// Shrinks a case while it fails on `target` with the same signature. A case that is defined stays defined,
/// and one that compiles still compiles. `worker` is the caller's for `target`; it may be left cold.
Reduction reduce_failure(Worker& worker, Analyser& analyser, const Target& target, const Failure& failure,
                         const ReduceOptions& options = {});

}  // namespace clobber
