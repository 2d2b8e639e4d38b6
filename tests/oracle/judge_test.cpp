#include "oracle/judge.hpp"

#include <gmock/gmock.h>

#include "corpus/case_file.hpp"

namespace clobber {
namespace {

using ::testing::HasSubstr;

Case make_case(const std::string& body, const std::string& type = "int", const std::string& header = {}) {
  return parse_case("/*!\n[config]\nkernel_name: k\nglobal_size: 2 0 0\n" + header +
                    "\n[test]\narg_in: 0 buffer " + type + "[2] 1 3\n!*/\nkernel void k(global " + type +
                    " *p) { int g = get_global_id(0); " + body + " }\n");
}

RunResult finished(Scalar scalar, uint64_t first, uint64_t second) {
  Bytes bytes(2 * size_of(scalar));
  store_scalar(bytes, scalar, 0, first);
  store_scalar(bytes, scalar, 1, second);
  return {.launches = {{.arguments = {{bytes}}}}};
}

const RunResult refused{
    .ending = Ending::Refused, .stage = Stage::Build, .code = -11, .build_log = "error: no"};
const RunResult crashed_in_build{.ending = Ending::Signalled, .stage = Stage::Build, .code = 11};
const RunResult crashed_in_launch{.ending = Ending::Signalled, .stage = Stage::Launch, .code = 11};

class Judging : public ::testing::Test {
 protected:
  Judgement of(const Case& test_case, const RunResult& run) {
    return judge(analyser_, test_case, analyser_.evaluate(test_case), target_, run);
  }

  Analyser analyser_;
  Target target_{.profile = generic_device()};
};

TEST_F(Judging, NamesTheFirstElementThatDiffers) {
  const Case doubling = make_case("p[g] *= 2;");
  EXPECT_EQ(of(doubling, finished(Scalar::Int, 2, 6)).outcome, Outcome::Pass);
  const Judgement judgement = of(doubling, finished(Scalar::Int, 2, 7));
  EXPECT_EQ(judgement.outcome, Outcome::Wrong);
  EXPECT_EQ(judgement.detail, "launch 0, argument 0, element 1: expected 6, got 7");
}

TEST_F(Judging, ADamagedGuardIsAWrongResult) {
  RunResult run = finished(Scalar::Int, 1, 3);
  run.launches[0].arguments[0].guard_damage = -4;
  EXPECT_THAT(of(make_case(""), run).detail, HasSubstr("guard byte at offset -4"));
}

TEST_F(Judging, ADifferenceWithinTheAllowedUlpsIsNoBug) {
  const Case dividing = make_case("p[g] /= 3;", "float");
  const uint64_t third = floating_bits(Scalar::Float, 1.0 / 3);
  const uint64_t one = floating_bits(Scalar::Float, 1);
  EXPECT_EQ(of(dividing, finished(Scalar::Float, third - 2, one + 2)).outcome, Outcome::Pass);
  EXPECT_EQ(of(dividing, finished(Scalar::Float, third + 5, one)).outcome, Outcome::Wrong);
}

TEST_F(Judging, SaysWhichSubGroupSizeItWentBy) {
  const Case counting =
      make_case("p[g] = get_num_sub_groups();", "int", "local_size: 2 0 0\nbuild_options: -cl-std=CL3.0");
  RunResult run = finished(Scalar::Int, 2, 2);
  run.sub_group_sizes = {1};
  EXPECT_EQ(of(counting, run).outcome, Outcome::Pass);
  run.sub_group_sizes = {64};
  EXPECT_THAT(of(counting, run).detail, ::testing::EndsWith("; the driver reports sub-groups of 64"));
}

TEST_F(Judging, PrintedTextMayComeInAnyOrder) {
  const Case printing = make_case(R"(printf("%d\n", p[g]);)");
  RunResult run = finished(Scalar::Int, 1, 3);
  run.launches[0].printed = "3\n1\n";
  EXPECT_EQ(of(printing, run).outcome, Outcome::Pass);
  run.launches[0].printed = "3\n";
  EXPECT_EQ(of(printing, run).outcome, Outcome::Wrong);
  run.launches[0].printed = "1\n3\n3\n";
  EXPECT_THAT(of(printing, run).detail, ::testing::HasSubstr(R"(expected no more text, got "3")"));
}

TEST_F(Judging, OnlyTheCompilerIsBlamedForAnUndefinedKernel) {
  const Case overrun = make_case("p[g + 1] = 0;");
  EXPECT_EQ(of(overrun, finished(Scalar::Int, 9, 9)).outcome, Outcome::Undefined);
  EXPECT_EQ(of(overrun, crashed_in_launch).outcome, Outcome::Undefined);
  EXPECT_EQ(of(overrun, crashed_in_build).outcome, Outcome::Crash);
  EXPECT_EQ(of(make_case("syntax error"), crashed_in_build).outcome, Outcome::Crash);
  EXPECT_EQ(of(make_case("syntax error"), refused).outcome, Outcome::Undefined);
  EXPECT_EQ(of(make_case(""), crashed_in_launch).outcome, Outcome::Crash);
}

TEST_F(Judging, AMissingFeatureIsSkippedAndNotRejected) {
  const Case doubles = make_case("double d = p[g]; p[g] = d;");
  EXPECT_EQ(of(doubles, refused).outcome, Outcome::Rejected);
  std::erase_if(target_.profile.features,
                [](const std::string& feature) { return feature.ends_with("fp64"); });
  EXPECT_EQ(of(doubles, refused).outcome, Outcome::Skipped);
  target_.profile.language_versions = {120};
  EXPECT_EQ(of(make_case("", "int", "build_options: -cl-std=CL2.0"), refused).outcome, Outcome::Skipped);
}

TEST_F(Judging, AnOptionThatIsNewerThanTheDeviceMayBeRefused) {
  const Case debugged = make_case("", "int", "build_options: -g -D A=1");
  EXPECT_EQ(of(debugged, refused).outcome, Outcome::Rejected);
  target_.profile.version = 120;
  EXPECT_EQ(of(debugged, refused).outcome, Outcome::Skipped);
}

TEST_F(Judging, ATargetIsJudgedByItsOwnMacros) {
  const Case asking = make_case("\n#ifdef cl_khr_fp16\np[g] = 16;\n#endif\n");
  EXPECT_EQ(of(asking, finished(Scalar::Int, 1, 3)).outcome, Outcome::Wrong);
  std::erase(target_.profile.features, "cl_khr_fp16");
  EXPECT_EQ(of(asking, finished(Scalar::Int, 1, 3)).outcome, Outcome::Pass);
}

TEST_F(Judging, WhatACorrectCompilerMayDoIsInconclusive) {
  EXPECT_EQ(of(make_case("p[g] = ({ 1; });"), refused).outcome, Outcome::Inconclusive);
  EXPECT_EQ(of(make_case("", "int", "build_options: -Werror"), refused).outcome, Outcome::Inconclusive);
  EXPECT_EQ(of(make_case("\n#ifdef __clang__\np[g] = 0;\n#endif\n"), finished(Scalar::Int, 1, 3)).outcome,
            Outcome::Inconclusive);
  EXPECT_EQ(of(make_case("float f = 1; *(int *)&f = 0; p[g] = f;"), finished(Scalar::Int, 1, 1)).outcome,
            Outcome::Inconclusive);
  const RunResult timed_out{.ending = Ending::TimedOut, .stage = Stage::Launch};
  EXPECT_EQ(of(make_case("for (int i = 0; i < 3000000; i++) g ^= i;"), timed_out).outcome,
            Outcome::Inconclusive);
  EXPECT_EQ(of(make_case(""), timed_out).outcome, Outcome::Hang);
  EXPECT_EQ(of(make_case(""), {.ending = Ending::OutOfResources}).outcome, Outcome::Skipped);
}

TEST_F(Judging, WithNoReferenceTheFilesValuesDecide) {
  Case relaxed = make_case("p[g] *= 2;", "float", "build_options: -cl-fast-relaxed-math");
  const RunResult zeros = finished(Scalar::Float, 0, 0);
  EXPECT_EQ(of(relaxed, zeros).outcome, Outcome::Inconclusive);
  relaxed.launches[0].arguments[0].expected = relaxed.launches[0].arguments[0].input;
  const Judgement judgement = of(relaxed, zeros);
  EXPECT_EQ(judgement.outcome, Outcome::Wrong);
  EXPECT_TRUE(judgement.unverified);
}

TEST_F(Judging, ExpectedValuesCarryATolerance) {
  Case roots = make_case("p[g] = sqrt(p[g]);", "float");
  set_expected(roots, analyser_.evaluate(roots));
  const Argument& argument = roots.launches[0].arguments[0];
  EXPECT_EQ(load_scalar(argument.expected, Scalar::Float, 0), floating_bits(Scalar::Float, 1));
  EXPECT_THAT(argument.tolerance, ::testing::AllOf(::testing::Ge(3), ::testing::Le(5)));
  EXPECT_EQ(analyser_.evaluate(roots).verdict, Verdict::Defined);
}

}  // namespace
}  // namespace clobber
