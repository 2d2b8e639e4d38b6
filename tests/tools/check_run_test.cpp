#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string sample(const std::string& name) { return source_path("tests/cases/" + name); }

TEST(Check, ShowsBothSidesOfARace) {
  const auto text = run_clobber({"check", sample("undefined/race_local_missing_barrier.cl")});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("18 |   t[l] = in[g];"));
  EXPECT_THAT(text.out, HasSubstr(":19:12: earlier read by work-item (1) of group (0)"));
  const auto json = run_clobber(
      {"check", "--json", sample("undefined/signed_overflow.cl"), sample("defined/atomic_sum.cl")});
  EXPECT_THAT(json_values(json.out, "verdict"), ElementsAre("undefined", "defined"));
  EXPECT_THAT(json_values(json.out, "kind"), ElementsAre("signed-overflow", "null"));
  EXPECT_THAT(json_values(json.out, "line"), ElementsAre("18", "null"));
}

TEST(Check, SaysWhichArgumentsItMadeUp) {
  const TemporaryFolder folder;
  folder.write("inc/far.h", "#define FAR (STEP * 1000)\n");
  folder.write("k.cl",
               "#include \"far.h\"\nkernel void near(global int *p) {}\n"
               "kernel void far(global int *p, int n) { p[FAR + get_global_id(0)] = n; }\n");
  const std::vector<std::string> command = {"check", "k.cl", "--options=-I inc -DSTEP=5"};
  const auto guessed = run_clobber(command, folder.path());
  EXPECT_EQ(guessed.status, 1);
  EXPECT_THAT(guessed.out, HasSubstr("that size was made up"));
  EXPECT_THAT(guessed.out, HasSubstr("made up: far(p = int[1024], n = 16)"));
  auto told = command;
  told.insert(told.end(), {"--kernel", "far", "--global", "4", "--arg", "p=[5004]", "--arg", "n=1"});
  EXPECT_EQ(run_clobber(told, folder.path()).out, "k.cl: defined\n");
}

TEST(Check, SaysWhatABareKernelMayLackAndCountsVerdicts) {
  const TemporaryFolder folder;
  folder.write("a.cl", "kernel void k(global int *p) { p[get_global_id(0)] = N; }\n");
  folder.write("b.cl", "kernel void fine(int n) {}\nkernel void alone(global int *p) { *p = 1; }\n");
  const std::string out = run_clobber({"check", "."}, folder.path()).out;
  EXPECT_THAT(out,
              ::testing::AllOf(HasSubstr("give them with --options"), HasSubstr("made up: alone("),
                               ::testing::Not(HasSubstr("made up: fine(")), HasSubstr("give the real launch"),
                               ::testing::EndsWith("\n1 undefined, 1 invalid\n")));
}

TEST(Check, SourceThatIsSharedWithCudaRaisesNoDoubt) {
  const TemporaryFolder folder;
  const auto out = [&](const std::string& macro) {
    return run_clobber({"check", folder.write("k.cl", "#ifdef " + macro + "\n#endif\nkernel void k() {}\n")})
        .out;
  };
  EXPECT_THAT(out("__CUDACC__"), ::testing::EndsWith(": defined\n"));
  EXPECT_THAT(out("__CUDA_ARCH__"), HasSubstr("differs between compilers"));
}

TEST(Check, UpdateMendsExpectedValues) {
  const TemporaryFolder folder;
  const std::string head = "/*!\n[config]\nkernel_name: k\n[test]\n";
  const std::string tail = "!*/\nkernel void k(global int *p) { *p = 6 * 7; }\n";
  const std::string file = folder.write("k.cl", head + "arg_out: 0 buffer int[1] 41\n" + tail);
  EXPECT_THAT(json_values(run_clobber({"check", "--json", file}).out, "verdict"), ElementsAre("mismatch"));
  EXPECT_EQ(run_clobber({"check", "--update", file, "missing.cl"}).status, 2);
  EXPECT_THAT(read_text(file), HasSubstr("41"));
  EXPECT_EQ(run_clobber({"check", "--update", file}).status, 0);
  EXPECT_EQ(read_text(file), head + "arg_out: 0 buffer int[1] 42\n" + tail);
}

TEST(Check, ExitsWithThreeWhenItCannotTell) {
  const TemporaryFolder folder;
  const auto result = run_clobber({"check", "--json", folder.write("k.cl", "#pragma clang __debug crash\n"),
                                   sample("defined/atomic_sum.cl")});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(json_values(result.out, "kind"), ElementsAre("front-end-crash", "null"));
}

TEST(BadInput, GetsOneMessageAndStatusTwo) {
  const TemporaryFolder folder;
  folder.write("bad.cl", "/*!\n[config]\nglobal_size: many\n!*/\n");
  const std::string good = sample("defined/atomic_sum.cl");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"check", "missing.cl"}, "missing.cl: cannot read it"},
      {{"run", "bad.cl"}, "bad.cl:3: 'many' is not a size"},
      {{"run", good, "--target", "nonesuch"}, "nonesuch"},
      {{"check", good, "--kernel", "other"}, "choose from k"},
      {{"check", good, "--arg", "nobody=1"}, "no such parameter"},
      {{"run", good, "--timeout", "soon"}, "not a length of time"},
      {{"check"}, "clobber check --help"}};
  for (const auto& [command, message] : cases) {
    const auto result = run_clobber(command, folder.path());
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(split_lines(result.err), ElementsAre(HasSubstr(message)));
  }
}

TEST(BadInput, OneBadFileDoesNotHideTheOthers) {
  const auto result = run_clobber({"check", "--json", "missing.cl", sample("defined/atomic_sum.cl")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(json_values(result.out, "verdict"), ElementsAre("defined"));
}

std::vector<std::string> on_debian_drivers(const std::vector<std::string>& cases, const std::string& key) {
  std::vector<std::string> command = {"run",      "--json",  "--target", "pocl-3.1",
                                      "--target", "rusticl", "--target", "oclgrind"};
  for (const auto& name : cases) command.push_back(sample(name));
  return json_values(run_clobber(command).out, key);
}

TEST(Run, PassesDefinedKernelsAndBlamesNoTargetForUndefinedOnes) {
  EXPECT_THAT(on_debian_drivers({"defined/atomic_sum.cl", "defined/shift_count_is_masked.cl"}, "outcome"),
              ::testing::AllOf(::testing::SizeIs(6), Each("pass")));
  EXPECT_THAT(
      on_debian_drivers({"undefined/race_between_groups.cl", "undefined/uninitialised_read.cl"}, "outcome"),
      ::testing::AllOf(::testing::SizeIs(6), Each("undefined")));
}

TEST(Run, GoesOnWithNoReferencePastItsSteps) {
  const auto result =
      run_clobber({"run", "--json", "--steps", "1", "--target", "pocl-3.1", sample("defined/atomic_sum.cl")});
  EXPECT_THAT(json_values(result.out, "unverified"), ElementsAre("true"));
}

/// It takes the evaluator more than its first look.
constexpr const char* long_kernel =
    "kernel void k(global uint *p) { uint x = *p; for (uint i = 0; i < 20000000; i++) x = x * 5 + (x >> 7) + "
    "i; "
    "*p = x; }\n";

TEST(Run, EvaluatesAtLengthOnlyWhenARunNeedsItAndSaysSo) {
  const TemporaryFolder folder;
  const auto run = [&](const std::string& source, const std::string& target) {
    return run_clobber({"run", "--json", "--global", "1", "-t", target, folder.write("k.cl", source)});
  };
  const auto ran = run(long_kernel, "pocl-3.1");
  EXPECT_THAT(ran.err, HasSubstr("it has run on pocl-3.1, but evaluating it may take"));
  EXPECT_THAT(json_values(ran.out, "outcome"), ElementsAre("pass"));
  EXPECT_THAT(json_values(ran.out, "unverified"), ElementsAre("false"));
  const auto crashed = run(std::string("// fake_crash_build\n") + long_kernel, sibling_program("fake.icd"));
  EXPECT_EQ(crashed.err, "");
  EXPECT_THAT(json_values(crashed.out, "outcome"), ElementsAre("crash"));
}

TEST(Run, ACompilerThatIsSlowOnAHugeProgramDoesNotHang) {
  const TemporaryFolder folder;
  folder.write("clobber.toml",
               "[target.slow]\ncommand = [\"sh\", \"-c\", \"while :; do :; done\", \"{source}\"]\n");
  const auto run = [&](size_t size) {
    folder.write("big.h", "constant char text[] = \"" + std::string(size, 'x') + "\";\n");
    folder.write("k.cl", "#include \"big.h\"\nkernel void k() {}\n");
    return run_clobber({"run", "-t", "slow", "--timeout", "0.2s", "k.cl"}, folder.path()).out;
  };
  EXPECT_THAT(run(600'000), ::testing::AllOf(HasSubstr("inconclusive"), HasSubstr("try --timeout 30s")));
  EXPECT_THAT(run(1000), HasSubstr("hang in build"));
}

TEST(Run, GivesTheKnownOutcomesOfRealDefects) {
  EXPECT_THAT(on_debian_drivers({"defects/dim_out_of_range.cl", "defects/intel_fma_barrier_segv.cl",
                                 "defects/oclgrind_loop_sum_rejected.cl"},
                                "outcome"),
              ElementsAre("wrong", "crash", "wrong", "pass", "skipped", "pass", "pass", "pass", "rejected"));
}

TEST(Run, ACrashKeepsItsStageAndSignature) {
  const std::string crashing = sample("defects/pocl_goto_barrier_abort.cl");
  const auto result = run_clobber({"run", "--json", "--target", "pocl-3.1", crashing, crashing});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(json_values(result.out, "stage"), ElementsAre("launch", "launch"));
  const auto signatures = json_values(result.out, "signature");
  ASSERT_EQ(signatures.size(), 2);
  EXPECT_THAT(signatures[0], ::testing::AllOf(::testing::Ne(""), ::testing::Eq(signatures[1])));
}

}  // namespace
}  // namespace clobber::testing
