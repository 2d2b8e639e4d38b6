#pragma once

#include <optional>

#include "oracle/analyser.hpp"
#include "oracle/syntax.hpp"

namespace clobber {

/// A defined case that mutants are made from.
struct Parent {
  /// With no expected values.
  Case test_case;
  SyntaxTree tree;
  /// The statements that may be replaced, by whether the evaluator saw them run.
  std::vector<NodeId> live;
  std::vector<NodeId> dead;
  uint64_t steps = 0;
};

/// Unset if the case has no launch or no statement, is not defined, or takes long to evaluate.
std::optional<Parent> make_parent(Analyser& analyser, Case test_case);

/// The parent with a few changes: dead code pruned, filled or planted, live code wrapped or given a barrier,
/// a statement of `donor` spliced in. The same seed gives the same mutant. It may be invalid or undefined:
/// only the evaluator can tell.
Case mutate(const Parent& parent, const Parent& donor, uint64_t seed);

}  // namespace clobber
