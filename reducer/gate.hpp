#pragma once

#include <optional>

#include "oracle/analyser.hpp"
#include "reducer/specimen.hpp"

namespace clobber {

/// What every candidate must be before it is tested.
enum class Standard : uint8_t { Anything, Valid, Defined };

/// Stands between the search and the driver: what Clang or the evaluator refuses costs no build.
class Gate {
 public:
  Gate(Analyser& analyser, EvaluationOptions options, Standard standard);

  /// Studies a case that is known to fail, refreshes its expected values, and makes it the one to beat. The
  /// standard rises to what this case meets.
  Specimen adopt(Candidate candidate, Clues clues);

  /// Unset unless the case meets the standard and is lighter than the one to beat. Sets its expected values.
  std::optional<Evaluation> admit(Case& test_case) const;

  /// True if the last case adopted runs too long to be evaluated at every step.
  bool is_slow() const { return slow_; }

 private:
  Evaluation evaluate(Case& test_case, uint64_t step_budget, bool trace) const;

  bool keeps_element(Case test_case, const Difference& difference) const;

  Analyser* analyser_;
  EvaluationOptions options_;
  Standard standard_;
  uint64_t step_budget_;
  Evaluation best_;
  double best_weight_ = 0;
  bool slow_ = false;
};

}  // namespace clobber
