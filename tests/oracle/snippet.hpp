#pragma once

// Turns a line of OpenCL C into a case, so that the evaluator's tests can be tables.

#include <gtest/gtest.h>

#include <algorithm>

#include "corpus/case_file.hpp"
#include "oracle/analyser.hpp"

namespace clobber::testing {

/// One helper process serves all the tests.
inline Analyser& analyser() {
  static Analyser shared;
  return shared;
}

/// The text is a kernel's body, after any program-scope code and a `$`. An `@` starts a new line.
/// The body has `long out[8]` and `float real[8]`, which hold zeros; `int in[16]`, which counts from 0; its
/// global and local ids `i` and `l`; and `zero` and `one`, which no compiler can fold.
inline Case snippet(std::string text, uint64_t items = 1, uint64_t group = 1) {
  std::ranges::replace(text, '@', '\n');
  const size_t split = text.find('$');
  Case made = parse_case(R"(/*!
[config]
kernel_name: k
build_options: -cl-std=CL3.0
[test]
arg_in: 0 buffer long[8] repeat 0
arg_in: 1 buffer float[8] repeat 0
arg_in: 2 buffer int[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
arg_in: 3 int 0
arg_in: 4 int 1
!*/)");
  made.origin = {};
  made.source = "_Pragma(\"OPENCL EXTENSION cl_khr_fp16 : enable\") " +
                (split == std::string::npos ? "" : text.substr(0, split)) +
                "kernel void k(global long *out, global float *real, global int *in, int zero, int one) {"
                "int i = get_global_id(0), l = get_local_id(0);" +
                text.substr(split + 1) + "}\n";
  made.launches[0].global = {items, 1, 1};
  made.launches[0].local = Size3{group, 1, 1};
  return made;
}

/// For comparing with what is wanted: "defined", or "race, line 2".
inline std::string outcome(const Evaluation& evaluation) {
  if (evaluation.verdict == Verdict::Defined) return "defined";
  const Problem& problem = evaluation.problem;
  const unsigned line = problem.sites.empty() ? 0 : problem.sites[0].line;
  return std::string(name_of(problem.kind)) + (line == 0 ? "" : ", line " + std::to_string(line));
}

/// What a defined snippet left in `out`; else nothing, and the test fails.
inline std::vector<int64_t> results(const Case& test_case, const EvaluationOptions& options = {}) {
  const Evaluation evaluation = analyser().evaluate(test_case, options);
  EXPECT_EQ(outcome(evaluation), "defined") << evaluation.problem.message << "\n" << test_case.source;
  std::vector<int64_t> values(8);
  for (size_t i = 0; evaluation.defined() && i < values.size(); ++i)
    values[i] = static_cast<int64_t>(load_scalar(evaluation.launches[0].arguments[0].bytes, Scalar::Long, i));
  return values;
}

}  // namespace clobber::testing
