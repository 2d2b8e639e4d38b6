#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "reducer/bundle.hpp"
#include "reducer/gate.hpp"

namespace clobber {

/// Says whether a candidate still fails. `job` is below `SearchOptions::jobs`, and calls that overlap have
/// different ones. The evaluation is complete only while the standard is Defined.
using FailureTest = std::function<std::optional<Clues>(const Case&, const Evaluation&, unsigned job)>;

/// The state of the search after a test.
struct SearchStep {
  const Case& best;
  /// The pass behind the largest edit of the candidate.
  std::string_view pass;
  /// If the candidate became the best, the job that tested it.
  std::optional<unsigned> improved_by;
};

struct SearchOptions {
  /// The least that candidates must meet; it rises to what the best case meets.
  Standard standard = Standard::Anything;
  EvaluationOptions evaluation;
  Appetite appetite;
  /// The result does not depend on it.
  unsigned jobs = 1;
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> stop_at;
  /// Counts the tests that one job would have made.
  std::optional<uint64_t> tests;
  /// Called on the caller's thread while no test runs. Returning false ends the search.
  std::function<bool(const SearchStep&)> progress;
};

struct SearchResult {
  Case best;
  /// False if it ended before it ran out of edits.
  bool finished = false;
};

/// Shrinks a case that fails with `clues` for as long as `test` says that it still does.
SearchResult search(Analyser& analyser, const Case& test_case, const Clues& clues, const FailureTest& test,
                    const SearchOptions& options = {});

}  // namespace clobber
