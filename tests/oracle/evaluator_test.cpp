// Launches, arguments, budgets, the trace and the helper process.

#include <gmock/gmock.h>

#include "tests/oracle/snippet.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

/// A case whose first argument is `long out[8]`.
Case with_arguments(const std::string& lines, const std::string& source) {
  Case made = parse_case("/*!\n[config]\nkernel_name: k\n[test]\narg_in: 0 buffer long[8] repeat 0\n" +
                         lines + "\n!*/");
  made.origin = {};
  made.source = source;
  return made;
}

/// The body may read `bytes`, a 2 by 1 image that counts from 1, and `unit`, and write `target`.
Case with_images(const std::string& sampler, const std::string& body) {
  const std::string shape =
      " image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type ";
  return with_arguments("arg_in: 1 image uchar4 1 2 3 4 5 6 7 8" + shape + "UNSIGNED_INT8\n" +
                            "arg_in: 2 image uchar4 0 51 255 255 255 0 0 0" + shape + "UNORM_INT8\n" +
                            "arg_in: 3 image uchar4 0 0 0 0 0 0 0 0" + shape + "UNORM_INT8",
                        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nconstant sampler_t s = " + sampler +
                            "; kernel void k(global long *out, read_only image2d_t bytes, "
                            "read_only image2d_t unit, write_only image2d_t target) {" +
                            body + "}");
}

TEST(Evaluator, JudgesTheSampleCases) {
  const std::map<std::string, std::string> faults = {
      {"barrier_divergence", "barrier-divergence"}, {"division_by_zero", "division-by-zero"},
      {"out_of_bounds_private", "out-of-bounds"},   {"race_between_groups", "race"},
      {"race_local_missing_barrier", "race"},       {"sampler_repeat_unnormalised", "sampler"},
      {"signed_overflow", "signed-overflow"},       {"uninitialised_read", "uninitialised"},
      {"clang_block_paren_segv", "not-modelled"}};
  size_t count = 0;
  for (const std::string folder : {"undefined", "defined", "defects", "reduce"}) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/cases/" + folder))) {
      if (entry.path().extension() != ".cl") continue;
      const auto fault = faults.find(entry.path().stem());
      const Problem problem = analyser().evaluate(read_case(entry.path())).problem;
      EXPECT_EQ(name_of(problem.kind), fault == faults.end() ? "" : fault->second)
          << entry.path() << problem.message;
      ++count;
    }
  }
  EXPECT_GE(count, 32U);
}

TEST(Evaluator, VouchesForEveryShippedCaseThatIsRun) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("corpus/cases"))) {
    if (entry.is_directory()) continue;
    const Case test_case = read_case(entry.path());
    if (test_case.launches.empty()) continue;
    const Evaluation evaluation = analyser().evaluate(test_case);
    EXPECT_EQ(name_of(evaluation.verdict), "defined") << entry.path() << evaluation.problem.message;
    EXPECT_EQ(evaluation.caveat, "") << entry.path();
    ++count;
  }
  EXPECT_GE(count, 50U);
}

TEST(Evaluator, RunsThreeDimensionsWithOffsets) {
  Case test_case = snippet(
      "if (get_global_linear_id() != 23) return; out[0] = get_global_id(0); out[1] = get_global_id(2);"
      "out[2] = get_group_id(1); out[3] = get_local_linear_id(); out[4] = get_num_groups(0);"
      "out[5] = get_work_dim(); out[6] = get_global_size(3); out[7] = get_global_offset(1);");
  Launch& launch = test_case.launches[0];
  launch.dimensions = 3;
  launch.global = {4, 3, 2};
  launch.local = Size3{2, 1, 2};
  launch.offset = {10, 20, 30};
  EXPECT_THAT(results(test_case), ElementsAre(13, 31, 2, 3, 2, 3, 1, 20));
}

TEST(Evaluator, RefusesResultsThatDependOnAnUnstatedLocalSize) {
  Case test_case = snippet("out[i] = l;", 8);
  test_case.launches[0].local.reset();
  EXPECT_EQ(outcome(analyser().evaluate(test_case)), "implementation-defined");
}

TEST(Evaluator, KeepsProgramScopeVariablesBetweenLaunches) {
  Case test_case = snippet("global int n = 5; $ out[0] = ++n;");
  test_case.launches.push_back(test_case.launches[0]);
  EXPECT_EQ(analyser().evaluate(test_case).launches.at(1).arguments[0].bytes[0], 7);
}

TEST(Evaluator, PassesStructsButNotPointersInThem) {
  const auto passing = [](const std::string& member) {
    Case made =
        with_arguments("", "typedef struct { char c; " + member +
                               "; } S;\nkernel void k(global long *out, S s) { out[0] = s.c + (long)s.m; }");
    made.build_options = "-cl-std=CL2.0";
    Bytes bytes(16);
    bytes[0] = 1;
    bytes[9] = 2;
    made.launches[0].arguments.push_back(
        {.kind = ArgumentKind::Struct, .type = {Scalar::UChar}, .count = 16, .input = bytes});
    return made;
  };
  EXPECT_EQ(results(passing("long m"))[0], 513);
  EXPECT_EQ(outcome(analyser().evaluate(passing("global int *m"))), "pointer-in-argument, line 2");
  EXPECT_EQ(outcome(analyser().evaluate(passing("int m"))), "bad-launch");
}

TEST(Evaluator, ReadsAndWritesImages) {
  const std::string nearest = "CLK_FILTER_NEAREST | ";
  const std::string outside = "out[0] = read_imageui(bytes, s, (int2)(2, 0)).y;";
  const std::string scaled = "out[0] = read_imageui(bytes, s, (float2)(1.25f, 0.5f)).y;";
  EXPECT_EQ(results(with_images(nearest + "CLK_ADDRESS_CLAMP_TO_EDGE", outside))[0], 6);
  EXPECT_EQ(results(with_images(nearest + "CLK_ADDRESS_CLAMP", outside))[0], 0);
  EXPECT_EQ(results(with_images(nearest + "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT", scaled))[0], 2);
  EXPECT_EQ(
      results(with_images(nearest + "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT", scaled))[0],
      6);
  for (const std::string suffix : {"f", "h"}) {
    const Evaluation copied = analyser().evaluate(with_images(
        "CLK_FILTER_NEAREST",
        "write_image" + suffix + "(target, (int2)(1, 0), read_image" + suffix + "(unit, (int2)(0)).wyxz);"));
    EXPECT_THAT(copied.launches.at(0).arguments[3].bytes, ElementsAre(0, 0, 0, 0, 255, 51, 0, 255));
  }
}

TEST(Evaluator, DoubtsAPixelThatIsReadAfterItIsWritten) {
  const auto caveat = [](const std::string& body) {
    Case test_case = with_images("CLK_FILTER_NEAREST", body);
    test_case.source.replace(test_case.source.find("write_only"), 10, "read_write");
    test_case.build_options = "-cl-std=CL2.0";
    return analyser().evaluate(test_case).caveat;
  };
  const std::string update = "write_imagef(target, (int2)(0), read_imagef(target, (int2)(0)));";
  EXPECT_EQ(caveat(update), "");
  EXPECT_THAT(caveat(update + update), HasSubstr("reads a pixel"));
}

TEST(Evaluator, RefusesUndefinedUsesOfImages) {
  const auto expect = [](const char* sampler, const std::string& use, const char* kind) {
    EXPECT_EQ(outcome(analyser().evaluate(with_images(sampler, use + ";"))), kind + std::string(", line 2"))
        << use;
  };
  expect("CLK_FILTER_NEAREST | CLK_ADDRESS_REPEAT", "read_imagef(unit, s, (float2)(0))", "sampler");
  expect("CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_TRUE", "read_imagef(unit, s, (int2)(0))", "sampler");
  expect("CLK_FILTER_LINEAR", "read_imageui(bytes, s, (float2)(0))", "sampler");
  expect("CLK_FILTER_NEAREST", "out[0] = read_imageui(bytes, s, (int2)(2, 0)).x", "sampler");
  expect("CLK_FILTER_NEAREST", "read_imagei(bytes, s, (int2)(0))", "domain");
  expect("CLK_FILTER_NEAREST", "write_imagef(target, (int2)(0, 1), 0.0f)", "out-of-bounds");
}

TEST(Evaluator, PrintsUnlessDevicesMayDiffer) {
  const auto printed = [](const char* text) {
    return analyser().evaluate(snippet(text)).launches.at(0).printed;
  };
  EXPECT_EQ(
      printed(R"(printf("%03d %#lx %s %c %.2f %v2hhd%%\n", -5, 255L, "ab", 65, 1.5f, (char2)(1, -2));)"),
      "-05 0xff ab A 1.50 1,-2%\n");
  EXPECT_EQ(printed(R"(printf("%f", sin(1.0f));)"), std::nullopt);
}

TEST(Evaluator, FollowsTheDeviceAndTheOptionsForFloats) {
  Case test_case = snippet("out[0] = FLT_MIN * (0.5f * one) > 0;");
  EvaluationOptions precise;
  precise.device.denormals = true;
  EXPECT_EQ(results(test_case, precise)[0], 1);
  test_case.build_options = "-cl-denorms-are-zero";
  EXPECT_EQ(outcome(analyser().evaluate(test_case, precise)), "float-latitude, line 1");
  test_case.build_options = "-cl-fast-relaxed-math";
  EXPECT_EQ(outcome(analyser().evaluate(test_case, precise)), "not-modelled, line 1");
}

TEST(Evaluator, KnowsOnlyTheFeaturesThatTheDeviceHas) {
  EvaluationOptions bare;
  bare.device.features = {"__opencl_c_int64"};
  for (const char* text :
       {"work_group_reduce_add(1);", "sub_group_barrier(0);", "get_sub_group_size();", "int *p = in;",
        "to_global(in);", "global int n; $", "double d;", "half h = 1;", "atom_inc(out);",
        "atomic_load((global atomic_int *)in);", "void f(read_write image2d_t p) {} $"}) {
    EXPECT_EQ(outcome(analyser().evaluate(snippet(text))), "defined") << text;
    EXPECT_EQ(outcome(analyser().evaluate(snippet(text), bare)), "compile-error, line 1") << text;
  }
}

TEST(Evaluator, FindsAWrongExpectation) {
  const Evaluation evaluation = analyser().evaluate(with_arguments(
      "arg_out: 1 buffer int[1] 4", "kernel void k(global long *out, global int *n) { *n = 5; }"));
  EXPECT_EQ(evaluation.verdict, Verdict::Mismatch);
  EXPECT_EQ(evaluation.problem.argument, 1U);
}

TEST(Evaluator, GivesUpOnLongAndEndlessLoops) {
  const Case counting = snippet("@for (int n = 0; n < 100000; ++n) out[0]++;");
  EXPECT_EQ(results(counting)[0], 100000);
  const Evaluation cut_short = analyser().evaluate(counting, {.step_budget = 10000});
  EXPECT_EQ(cut_short.verdict, Verdict::Unsupported);
  EXPECT_EQ(outcome(cut_short), "step-budget, line 2");
  EXPECT_THAT(analyser().evaluate(snippet("for (int n = 0; n < 2; n &= 0) ++n;")).problem.message,
              HasSubstr("never ends"));
  EXPECT_EQ(analyser().evaluate(snippet("char huge[1L << 40];")).problem.kind, ProblemKind::MemoryBudget);
}

TEST(Evaluator, OutlivesACrashOfClang) {
  EXPECT_EQ(outcome(analyser().evaluate(snippet("@#pragma clang __debug crash@"))), "front-end-crash");
  EXPECT_EQ(results(snippet("out[0] = 3;"))[0], 3);
}

TEST(Evaluator, TracesStatementsAndValues) {
  const Case test_case = snippet(
      "const int two = 2; if (zero) out[7] = 1; for (int n = 0; n < 3; ++n) out[i] += n + two * 4;", 2);
  const Trace trace = analyser().evaluate(test_case, {.trace = true}).trace;
  const auto text = [&](SourceSpan span) {
    return test_case.source.substr(span.begin, span.end - span.begin);
  };
  std::map<std::string, uint64_t> executions;
  for (const auto& statement : trace.statements) executions[text(statement.span)] = statement.executions;
  EXPECT_THAT(executions, Contains(Pair("out[7] = 1", 0)));
  EXPECT_THAT(executions, Contains(Pair("out[i] += n + two * 4", 6)));
  std::map<std::string, std::string> values;
  for (const auto& value : trace.values)
    values[text(value.span)] = value.literal + (value.constant ? "" : "...");
  EXPECT_THAT(values, Contains(Pair("two * 4", "8")));
  EXPECT_THAT(values, Contains(Pair("n + two * 4", "8...")));
}

}  // namespace
}  // namespace clobber::testing
