#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Reduce : public ::testing::Test {
 protected:
  CommandResult clobber(std::vector<std::string> arguments) const {
    return run_clobber(std::move(arguments), folder.path());
  }

  CommandResult reduce(const fs::path& input, std::vector<std::string> options) const {
    options.insert(options.begin(), {"reduce", input, "-o", "small.cl", "--json"});
    return clobber(std::move(options));
  }

  /// Reduces a kernel on the fake driver, whose requests are names in the source.
  CommandResult reduce_on_fake(const std::string& source, std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"--target", sibling_program("fake.icd"), "--keep-names", "--global", "4"});
    return reduce(folder.write("big.cl", source), std::move(options));
  }

  static unsigned long number(const CommandResult& result, const std::string& key) {
    return std::stoul(json_values(result.out, key).at(0));
  }

  /// Checks that the result is small, defined, and fails as the input does on `target` alone.
  void expect_reduces(const std::string& name, const std::string& target, const std::string& other,
                      unsigned tokens) const {
    const fs::path input = source_path("tests/cases/reduce/" + name);
    const CommandResult result = reduce(input, {"--target", other, "--target", target});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(json_values(result.out, "target"), ElementsAre(target));
    EXPECT_GT(number(result, "tokens_before"), 7000U);
    EXPECT_LE(number(result, "tokens_after"), tokens) << small();
    EXPECT_LE(number(result, "builds"), 120U);
    EXPECT_THAT(small(), Not(::testing::ContainsRegex("acme|mass|drift|spin|pocl|rusticl")));
    EXPECT_THAT(json_values(clobber({"check", "small.cl", "--json"}).out, "verdict"), ElementsAre("defined"));
    EXPECT_EQ(json_values(clobber({"run", "small.cl", "--target", target, "--json"}).out, "signature"),
              json_values(clobber({"run", input, "--target", target, "--json"}).out, "signature"));
    EXPECT_EQ(clobber({"run", "small.cl", "--target", other}).status, 0);
  }

  std::string small() const { return read_text(folder.path() / "small.cl"); }
  bool wrote() const { return fs::exists(folder.path() / "small.cl"); }

  TemporaryFolder folder;
};

const std::string padding = "int g = get_global_id(0); for (int i = 0; i < 3; i++) o[g] = i * 7 + g;";

TEST_F(Reduce, ACompilerCrash) { expect_reduces("pocl_abort.cl", "pocl-3.1", "rusticl-22.3", 55); }

TEST_F(Reduce, AWrongResult) { expect_reduces("rusticl_wrong.cl", "rusticl-22.3", "oclgrind-21.10", 85); }

TEST_F(Reduce, BareSourceWithIncludesBecomesOneFile) {
  folder.write("acme.h",
               "#define TABLE(n) constant int n##_a = 1; constant int *constant n[2] = {&n##_a, 0};\n");
  const std::string source = "#include \"acme.h\"\nTABLE(acme)\nkernel void acme_k(global int *o) { " +
                             padding + " o[g] = *acme[0]; }\n";
  const fs::path input = folder.write("big.cl", source);
  const CommandResult result = reduce(input, {"--target", "rusticl-22.3", "--jobs", "2"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(small(), Not(::testing::ContainsRegex("acme|#include|/tmp")));
  EXPECT_LE(number(result, "tokens_after"), 35U);
  EXPECT_EQ(read_text(input), source);
}

TEST_F(Reduce, ARejectionAndACrashOnInvalidSource) {
  const auto rejected =
      reduce_on_fake("kernel void k(global int *o) { int fake_refuse_build = 1; " + padding + " }");
  EXPECT_THAT(json_values(rejected.out, "outcome"), ElementsAre("rejected"));
  EXPECT_THAT(small(), Not(HasSubstr("for")));

  const auto invalid = reduce(folder.write("bad.cl", "kernel void k( { " + padding + " fake_crash_build @ ;"),
                              {"--target", sibling_program("fake.icd")});
  EXPECT_THAT(invalid.err, HasSubstr("own names"));
  EXPECT_EQ(small(), "fake_crash_build\n");
}

TEST_F(Reduce, AHang) {
  const auto result = reduce_on_fake("kernel void k(global int *o) { int fake_sleep_build; " + padding + " }",
                                     {"--timeout", "0.3s"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(json_values(result.out, "outcome"), ElementsAre("hang"));
  EXPECT_LE(number(result, "tokens_after"), 15U);
}

TEST_F(Reduce, SavesAnotherFailureThatItMeets) {
  // The crash hides the exit, which comes at a later stage.
  const auto result =
      reduce_on_fake("kernel void fake_exit_kernel(global int *o) { int fake_crash_build; " + padding + " }");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(small(), HasSubstr("fake_crash_build"));
  EXPECT_THAT(read_text(folder.path() / "small.other-1.cl"), Not(HasSubstr("fake_crash_build")));
}

TEST_F(Reduce, AFailureThatAFreshWorkerDoesNotShowIsNotConfirmed) {
  const auto result =
      reduce_on_fake("kernel void k(global int *o) { int fake_later_crash_build; " + padding + " }");
  EXPECT_EQ(result.status, 3) << result.err;
  EXPECT_THAT(json_values(result.out, "confirmed"), ElementsAre("false"));
  EXPECT_THAT(small(), HasSubstr("fake_later_crash_build"));
}

TEST_F(Reduce, AFlakyWrongResult) {
  const auto result =
      reduce_on_fake("kernel void k(global int *o) { int fake_odd_wrong_read; " + padding + " }");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(json_values(result.out, "confirmed"), ElementsAre("true"));
  EXPECT_THAT(small(), Not(HasSubstr("for")));
}

TEST_F(Reduce, SaysWhenNoTargetIsAtFault) {
  const auto passing = reduce(source_path("tests/cases/defined/atomic_sum.cl"), {"--target", "rusticl-22.3"});
  EXPECT_EQ(passing.status, 1);
  EXPECT_THAT(passing.err, HasSubstr("rusticl-22.3: pass"));
  const auto racy =
      reduce(source_path("tests/cases/undefined/race_between_groups.cl"), {"--target", "rusticl-22.3"});
  EXPECT_EQ(racy.status, 1);
  EXPECT_THAT(racy.err, HasSubstr("the kernel is at fault"));
  EXPECT_FALSE(wrote());
}

TEST_F(Reduce, SettlesTheSourcesQuestionsAboutItsCompiler) {
  const CommandResult result = reduce_on_fake(
      "#ifdef __clang__\n#define ONE 1\n#endif\n"
      "kernel void fake_wrong_read(global int *o) { o[get_global_id(0)] = ONE; }\n");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(json_values(result.out, "outcome"), ElementsAre("wrong"));
  EXPECT_THAT(small(), Not(HasSubstr("__clang__")));
}

TEST_F(Reduce, StatesTheValuesOfAWrongBufferThatShouldNotChange) {
  const CommandResult result = reduce_on_fake("kernel void fake_wrong_read(global int *o) {}\n");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(small(), HasSubstr("arg_out: 0 buffer int["));
}

TEST_F(Reduce, RefusesToOverwriteItsInput) {
  const fs::path input = folder.write("small.cl", "kernel void k() {}\n");
  const auto result = reduce(input, {"--test", "true"});
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(small(), "kernel void k() {}\n");
  EXPECT_EQ(clobber({"reduce", "small.cl", "-o", "absent/out.cl", "--test", "true"}).status, 2);
}

TEST_F(Reduce, WithAScript) {
  const fs::path input =
      folder.write("big.cl", "kernel void k(global int *o) { " + padding + " *o = clz(g); }");
  EXPECT_EQ(reduce(input, {"--test", "false"}).status, 1);
  EXPECT_FALSE(wrote());
  fs::permissions(folder.write("test.sh", "#!/bin/sh\ngrep -q clz big.cl\n"), fs::perms::owner_all);
  const auto result = reduce(input, {"--test", "test.sh"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(small(), HasSubstr("clz"));
  EXPECT_LE(number(result, "tokens_after"), 20U);
}

TEST_F(Reduce, AScriptGetsTheBuildAndLaunchOptionsToo) {
  folder.write("inc/count.h", "#if ZEROS\n#define COUNT clz\n#endif\n");
  const fs::path input = folder.write(
      "big.cl", "#include <count.h>\nkernel void k(global int *o) { o[get_global_id(0)] = COUNT(7); }");
  const std::string options = "--options=-I inc -DZEROS";
  ASSERT_EQ(reduce(input, {options, "--test", "grep -q clz $1"}).status, 0);
  EXPECT_THAT(small(), Not(HasSubstr("[test]")));
  EXPECT_EQ(reduce(input, {options, "--global", "3", "--test", "grep -q 'global_size: 3' $1"}).status, 0);
}

TEST_F(Reduce, AnInterruptLeavesTheBestCase) {
  // The test interrupts its parent on its fourth run, and waits to be killed.
  const std::string count = (folder.path() / "count").string();
  const auto result = reduce(source_path("tests/cases/reduce/pocl_abort.cl"),
                             {"--test", "echo >> " + count + "; [ $(wc -l < " + count +
                                            ") -lt 4 ] || { kill -INT $PPID; sleep 60; }; grep -q goto $1"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(json_values(result.out, "finished"), ElementsAre("false"));
  EXPECT_THAT(small(), HasSubstr("goto"));
  EXPECT_THAT(json_values(clobber({"check", "small.cl", "--json"}).out, "verdict"), ElementsAre("defined"));
}

}  // namespace
}  // namespace clobber::testing
