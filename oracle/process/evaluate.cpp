#include "oracle/process/evaluate.hpp"

namespace clobber {

Evaluation evaluate(const ParsedProgram& program, const Case& test_case,
                    const EvaluationOptions& /*options*/) {
  Evaluation evaluation{.warnings = program.remarks().warnings};
  if (!program.valid()) {
    evaluation.verdict = Verdict::Invalid;
    evaluation.problem = program.remarks().error;
  } else if (!test_case.launches.empty()) {
    evaluation.verdict = Verdict::Unsupported;
    evaluation.problem = {ProblemKind::NotModelled, "launches are not evaluated"};
  }
  return evaluation;
}

}  // namespace clobber
