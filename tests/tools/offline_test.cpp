// Offline compilers: Debian's clang-19, and a script for the faults that it cannot be made to have.

#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "runner/offline_command.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tools/regress/history.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

class Offline : public ::testing::Test {
 protected:
  CommandResult clobber(const Words& arguments) { return run_clobber(arguments, folder.path()); }
  Words values(Words arguments, const std::string& key) {
    arguments.emplace_back("--json");
    return json_values(clobber(arguments).out, key);
  }

  /// Makes the target `mine` a shell script, whose last argument is the source.
  void install(const std::string& script, const std::string& settings = "opencl_c = ['1.2']") {
    fs::permissions(folder.write("mycc", "#!/bin/sh\n" + script + "\n"), fs::perms::owner_all);
    folder.write("clobber.toml", "[target.mine]\ncommand = ['./mycc', '{options}', '{source}']\n" + settings);
  }

  /// "outcome: detail" of the kernel on the target.
  std::string verdict(const std::string& target, const std::string& source = valid, Words more = {}) {
    more.insert(more.begin(), {"run", "--json", "-t", target, folder.write("k.cl", source)});
    const CommandResult result = clobber(more);
    if (result.out.empty()) return result.err;
    return json_values(result.out, "outcome").at(0) + ": " + json_values(result.out, "detail").at(0);
  }

  int run_repro(const Words& arguments = {}) {
    EXPECT_EQ(run_program({"cc", "-Wall", "-Wextra", "-Werror", "bug-1/repro.c"}, folder.path()).status, 0);
    Words command{"./a.out"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_program(command, folder.path()).status;
  }

  static constexpr const char* valid = "kernel void k(global int *p) { p[get_global_id(0)] = 1; }\n";
  TemporaryFolder folder;
};

TEST(OfflineCommand, PassesOnlyOpenCLsOptionsAndKeepsTextAsText) {
  const Words options{"-D", "@A={source}", "-Xclang", "-Dload", "-fplugin=x.so", "-cl-nv-verbose",
                      "-g", "-D"};
  EXPECT_THAT(expand_command({"cc", "{options}", "--in={source}"}, options, {"inc"}),
              ElementsAre("cc", "-I", "inc", "-D@A={source}", "-g", "--in=case.cl"));
  EXPECT_THAT(expand_command({"cc", "{options}", "{joined-options}"}, {}), ElementsAre("cc", ""));
  EXPECT_EQ(shell_line({"cc", "", "-DA=$(b) 'c'"}), R"(cc '' '-DA=$(b) '\''c'\''')");
}

TEST(OfflineCommand, ReleasesOfOneBackEndFollowEachOther) {
  EXPECT_TRUE(is_earlier_release("clang-19-amdgpu", "clang-22-amdgpu"));
  EXPECT_FALSE(is_earlier_release("clang-19-amdgpu", "clang-22-nvptx"));
}

TEST_F(Offline, PresetsClaimWhatTheirBackEndHas) {
  const Words both{"devices", "-t", "clang-19-amdgpu", "-t", "clang-19-nvptx"};
  EXPECT_THAT(values(both, "features"),
              ElementsAre(HasSubstr("cl_khr_fp16"), AllOf(HasSubstr("cl_khr_fp64"), Not(HasSubstr("fp16")))));
  EXPECT_THAT(values(both, "opencl_c"), ElementsAre(HasSubstr("2.0"), Not(HasSubstr("2.0"))));
  EXPECT_THAT(values({"doctor", "-t", "clang-19-nvptx"}, "health"), ElementsAre("works"));
  EXPECT_THAT(verdict("clang-19-nvptx",
                      "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                      "kernel void k(global int *p) { half h = 2; p[get_global_id(0)] = h; }"),
              HasSubstr("skipped"));
}

TEST_F(Offline, ClangBuildsWhatADriverWould) {
  folder.write("a folder/n.h", "#define N __OPENCL_VERSION__\n");
  EXPECT_EQ(
      verdict("clang-19-amdgpu",
              "#include \"n.h\"\nkernel void k(global float *p) { p[get_global_id(0)] = sin((float)N + M); }",
              {"--options=-I \"a folder\" -D M=2 -cl-no-subgroup-ifp"}),
      "pass: built, and not run");
  EXPECT_THAT(verdict("clang-19-amdgpu",
                      "kernel void k(global int *p) { volatile local int a[20000];\n"
                      "a[get_local_id(0)] = 1; p[get_global_id(0)] = a[get_local_id(0)]; }"),
              AllOf(HasSubstr("skipped"), HasSubstr("exceeds limit")));
}

TEST_F(Offline, OptionsChooseTheArchitecture) {
  folder.write("clobber.toml",
               "[target.new]\nbase = 'clang-19-amdgpu'\noptions = '-mcpu=gfx1100 -w'\n"
               "[target.bad]\nbase = 'clang-amdgpu'\nprogram = 'clang-19'\noptions = '-mcpu=none'\n");
  EXPECT_THAT(values({"devices", "-t", "new"}, "device"), ElementsAre("gfx1100 (offline)"));
  EXPECT_THAT(verdict("new", std::string("#ifdef __gfx90a__\n#error\n#endif\n") + valid), HasSubstr("pass"));
  EXPECT_THAT(verdict("bad"), AllOf(HasSubstr("clobber.toml:4: "), HasSubstr("'none'")));
}

TEST_F(Offline, AClangCrashIsTrackedAndExported) {
  const std::string crash = source_path("tests/cases/defects/clang_block_paren_segv.cl");
  EXPECT_THAT(values({"bugs", "add", crash, "-t", "clang-19-amdgpu", "--no-reduce"}, "title"),
              ElementsAre(HasSubstr("Clang 19 AMDGPU: segmentation fault in ")));
  ASSERT_EQ(clobber({"bugs", "export", "1"}).status, 0);
  EXPECT_THAT(read_text(folder.path() / "bug-1/report.md"),
              HasSubstr("\nclang-19 -x cl --target=amdgcn-amd-amdhsa -mcpu=gfx90a"));
  EXPECT_EQ(run_repro(), 1);
  EXPECT_EQ(run_repro({"true"}), 0);
  EXPECT_EQ(run_repro({"false"}), 2);
  EXPECT_EQ(run_repro({"no-such-compiler"}), 2);
}

TEST_F(Offline, EachEndOfACommandHasItsOutcome) {
  const std::vector<std::pair<std::string, std::string>> ends{
      {"echo 'LLVM ERROR: only words'", "pass"},
      {"kill -SEGV $$", "crash: segmentation fault"},
      {"sh -c 'kill -ABRT $$'; exit $?", "crash: abort"},
      {"trap 'exit 1' SEGV; kill -SEGV $$", "crash: segmentation fault"},
      {"echo 'fatal error: error in backend: Cannot select: 0x55: i33 = bswap t1'; exit 1",
       "crash: LLVM cannot select bswap"},
      {"echo 'case.cl:1:2: error: no such thing'; exit 1", "rejected: build fails: no such thing"},
      {"echo 'error: case.cl:1:2: in function k void (): unsupported dynamic alloca'; exit 1", "skipped"},
      {"echo 'LLVM ERROR: unable to legalize instruction: %5:_(s33) = nsw G_ADD %3 (in function: k)'; exit 1",
       "crash: LLVM cannot legalize G_ADD"},
      {"echo 'LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.shfl'; exit 1",
       "crash: LLVM cannot select llvm.nvvm.shfl"},
      {"echo 'LLVM ERROR: Module has aliases, which NVPTX does not support.'; exit 1", "skipped"},
      {"echo 'fatal error: error in backend: it needs SPV_X'; exit 1",
       "rejected: build fails: it needs SPV_X"},
      {"no-such-compiler", "inconclusive"},
      {"while :; do :; done", "hang"}};
  for (const auto& [script, start] : ends) {
    install(script);
    const Words limit{"--timeout", start == "hang" ? "200ms" : "20s"};
    EXPECT_THAT(verdict("mine", valid, limit), ::testing::StartsWith(start)) << script;
  }
}

TEST_F(Offline, ACommandOfUnknownPowersMayRefuseButNotCrash) {
  install("echo 'error: no'; exit 1", "");
  EXPECT_THAT(verdict("mine"), AllOf(HasSubstr("inconclusive"), HasSubstr("opencl_c")));
  install("kill -SEGV $$", "");
  EXPECT_THAT(verdict("mine"), HasSubstr("crash"));
}

TEST_F(Offline, ACommandWritesOnlyInItsScratchFolder) {
  if (values({"doctor", "-t", "clang-19-nvptx"}, "sandbox").at(0).find("\"writes\":true") ==
      std::string::npos)
    GTEST_SKIP() << "this host has no Landlock";
  install("touch '" + (folder.path() / "outside").string() + "'; touch inside");
  EXPECT_THAT(verdict("mine"), HasSubstr("pass"));
  EXPECT_FALSE(fs::exists(folder.path() / "outside"));
}

TEST_F(Offline, ACrashIsReducedThenSeenToBeFixed) {
  install("! grep -q popcount case.cl || kill -SEGV $$");
  folder.write("k.cl", "kernel void k(global int *p) { int a = 3; p[get_global_id(0)] = popcount(a) + 77; }");
  ASSERT_EQ(clobber({"bugs", "add", "k.cl", "-t", "mine"}).status, 0);
  EXPECT_THAT(values({"bugs", "show", "1"}, "case"),
              ElementsAre(AllOf(HasSubstr("popcount"), Not(HasSubstr("77")))));
  EXPECT_THAT(values({"regress", "-t", "mine"}, "status"), ElementsAre("still failing"));
  install("true");
  EXPECT_THAT(values({"regress", "-t", "mine"}, "status"), ElementsAre("fixed"));
}

TEST_F(Offline, ABuildSaysNothingOfAWrongResult) {
  install("true");
  const std::string wrong = source_path("tests/cases/defects/rusticl_long_loop_wrong.cl");
  ASSERT_EQ(clobber({"bugs", "add", wrong, "-t", "rusticl", "-t", "mine", "--no-reduce"}).status, 0);
  EXPECT_THAT(values({"bugs", "show", "1"}, "builds"), Each(Not(HasSubstr("mine"))));
  EXPECT_THAT(values({"regress", "-t", "mine"}, "status"), ElementsAre("untested"));
  EXPECT_EQ(clobber({"bisect", "1", "-t", "mine"}).status, 125);
  EXPECT_THAT(values({"bugs"}, "status"), Not(Contains("fixed")));
}

TEST_F(Offline, ABadEntryNamesItsLineAndTheMend) {
  const std::vector<std::pair<std::string, std::string>> entries{
      {"command = 'cc {source}'", "write command = ["},
      {"command = ['cc', 'k.cl']", "must take the source"},
      {"command = ['./absent', '{source}']", "not a program"},
      {"command = ['cc', '{source}']\nbase = 'pocl'", "stands alone"},
      {"command = ['cc', '{source}']\nopencl_c = ['1.3']", "no version `1.3`"},
      {"base = 'pocl'\nfeatures = ['cl_khr_fp64']", "describe a command"},
      {"base = 'pocl'\nprogram = 'cc'", "clang-amdgpu"}};
  for (const auto& [entry, mend] : entries) {
    folder.write("clobber.toml", "[target.mine]\n" + entry);
    const CommandResult result = clobber({"devices", "-t", "mine"});
    EXPECT_EQ(result.status, 2) << entry;
    EXPECT_THAT(result.err, AllOf(HasSubstr("clobber.toml:"), HasSubstr(mend)));
  }
}

}  // namespace
}  // namespace clobber::testing
