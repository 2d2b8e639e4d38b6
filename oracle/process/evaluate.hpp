#pragma once

#include "oracle/evaluation.hpp"
#include "oracle/frontend/parse.hpp"

namespace clobber {

/// Lowers the program and runs the case's launches on the checking machine.
Evaluation evaluate(const ParsedProgram& program, const Case& test_case, const EvaluationOptions& options);

}  // namespace clobber
