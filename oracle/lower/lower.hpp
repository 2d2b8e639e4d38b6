#pragma once

#include "oracle/frontend/parse.hpp"
#include "oracle/machine/program.hpp"

namespace clobber::lower {

class Survey;

struct Options {
  machine::FloatRules float_rules;
  /// Count statements and observe values.
  bool trace = false;
  /// Evaluate operands in the opposite order wherever the language leaves the order open.
  bool reversed = false;
};

struct Lowered {
  machine::Program program;
  /// By SiteId: raw source locations.
  std::vector<unsigned> sites{0};
  /// The first expression whose operands may affect each other.
  std::optional<machine::SiteId> order_matters;
};

/// Lowers the kernels that the case launches, and all that they use. What the machine cannot model becomes a
/// trap, so it matters only if it runs. Throws machine::Fault if the variables are too large.
void lower(const ParsedProgram& parsed, Survey& survey, const Case& test_case, const Options& options,
           Lowered& lowered);

}  // namespace clobber::lower
