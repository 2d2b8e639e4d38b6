// Discovery, and runs on Debian's real drivers.

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "runner/declarations.hpp"
#include "runner/describe.hpp"
#include "runner/environment.hpp"
#include "tests/runner/support.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Target target_named(const std::string& name) { return find_targets({name}).front(); }
Case defect(const std::string& name) { return read_case(source_path("tests/cases/defects/" + name + ".cl")); }

Argument uints(ArgumentKind kind, const std::vector<uint32_t>& values) {
  Argument argument{.kind = kind, .count = values.size(), .input = Bytes(4 * values.size())};
  for (size_t i = 0; i < values.size(); ++i) store_scalar(argument.input, Scalar::UInt, i, values[i]);
  return argument;
}

Case one_launch(const std::string& source, std::vector<Argument> arguments) {
  return {.source = source,
          .launches = {{.kernel = "k", .local = Size3{1, 1, 1}, .arguments = std::move(arguments)}}};
}

std::vector<uint64_t> output(const RunResult& run, size_t launch = 0) {
  EXPECT_EQ(run.ending, Ending::Finished) << run.detail << run.build_log << run.log;
  const Bytes& bytes = run.launches.at(launch).arguments.at(0).bytes;
  std::vector<uint64_t> values(bytes.size() / 4);
  for (size_t i = 0; i < values.size(); ++i) values[i] = load_scalar(bytes, Scalar::UInt, i);
  return values;
}

void check_arguments(Worker& worker) {
  const Case test_case = one_launch(
      "kernel void k(global uint *out, uint value, global uint *none, local uint *shared, constant uint "
      "*table) {\n"
      "  shared[63] = value; barrier(CLK_LOCAL_MEM_FENCE); out[0] = shared[63]; out[1] = !none; out[2] = "
      "table[1];\n}",
      {{.count = 4},
       uints(ArgumentKind::Value, {7}),
       {.kind = ArgumentKind::Null},
       {.kind = ArgumentKind::Local, .count = 64},
       uints(ArgumentKind::Buffer, {8, 9})});
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(7, 1, 9, 0xCDCDCDCD));
}

void check_images(Worker& worker) {
  const Argument image{.kind = ArgumentKind::Image,
                       .type = {Scalar::UChar, 4},
                       .count = 2,
                       .input = {1, 2, 3, 4, 5, 6, 7, 8},
                       .image = {2, 1, ChannelOrder::RGBA, ChannelType::UnsignedInt8}};
  const Case test_case = one_launch(
      "kernel void k(write_only image2d_t out, read_only image2d_t in, sampler_t s) {\n"
      "  write_imageui(out, (int2)(0, 0), read_imageui(in, s, (int2)(9, 0)));\n}",
      {image, image, {.kind = ArgumentKind::Sampler, .sampler = {.addressing = Addressing::ClampToEdge}}});
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(0x08070605, 0x08070605));
}

void check_launches_and_printing(Worker& worker) {
  Case test_case =
      one_launch("kernel void k(global uint *p) { printf(\"%u\\n\", p[0]); p[0] += get_global_id(0); }",
                 {uints(ArgumentKind::Buffer, {5})});
  test_case.launches.push_back(test_case.launches[0]);
  test_case.launches[1].arguments[0] = uints(ArgumentKind::Buffer, {6});
  test_case.launches[1].offset[0] = 10;
  const RunResult run = worker.run(test_case);
  EXPECT_THAT(output(run, 1), ElementsAre(16));
  EXPECT_EQ(run.launches[0].printed, "5\n");
  EXPECT_EQ(run.launches[1].printed, "6\n");
  EXPECT_EQ(run.sub_group_sizes.size(), 2U);
}

void check_includes(Worker& worker) {
  const TemporaryFolder folder;
  folder.write("a folder/own.h", "#define OWN 20\n");
  folder.write("a folder/more headers/other.h", "#define OTHER 3\n");
  Case test_case = one_launch(
      "#include \"own.h\"\n#include \"other.h\"\nkernel void k(global uint *p) { *p = OWN + OTHER + D; }",
      {{}});
  test_case.origin.path = folder.path() / "a folder/case.cl";
  test_case.build_options = "-I \"more headers\" -DD=100";
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(123));
}

void check_limits_and_errors(Worker& worker) {
  const RunResult invalid = worker.run({.source = "kernel void k() { undeclared = 1; }"});
  EXPECT_EQ(std::tuple(invalid.ending, invalid.stage), std::tuple(Ending::Refused, Stage::Build));
  EXPECT_THAT(invalid.build_log, HasSubstr("undeclared"));

  const RunResult spill = worker.run(
      one_launch("kernel void k(global uint *p) { p[p[0]] = 0; }", {uints(ArgumentKind::Buffer, {3, 0})}));
  EXPECT_EQ(spill.launches.at(0).arguments.at(0).guard_damage, 12);

  Case wide = one_launch("kernel void k(global uint *p) { p[get_local_id(0)] = get_local_size(0); }",
                         {{.count = 256}});
  wide.launches[0].local = wide.launches[0].global = {256, 1, 1};
  EXPECT_EQ(output(worker.run(wide)).back(), 256U);
  // Oclgrind's limit on a group is 1,024 items, and PoCL's 4,096.
  wide.launches[0].local = wide.launches[0].global = {256, 32, 1};
  EXPECT_EQ(worker.run(wide).ending, Ending::OutOfResources);

  const Case greedy =
      one_launch("kernel void k(global uint *p, local uint *l) { l[*p] = 1; *p = l[0]; }",
                 {uints(ArgumentKind::Buffer, {0}), {.kind = ArgumentKind::Local, .count = 100 << 20}});
  EXPECT_EQ(worker.run(greedy).ending, Ending::OutOfResources);
}

class OnDriver : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Debian, OnDriver, ::testing::Values("pocl-3.1", "rusticl", "oclgrind"));

// One test, so that the checks share a warm worker.
TEST_P(OnDriver, RunsEveryKindOfCase) {
  Worker worker(target_named(GetParam()));
  for (const auto check : {check_arguments, check_images, check_launches_and_printing, check_includes})
    check(worker);
  EXPECT_EQ(worker.builds(), 4U);
  check_limits_and_errors(worker);
  EXPECT_GT(worker.cpu(), 0us);
}

TEST(Pocl, ACopyOfAWarmProcessCrashesAndComputesAsANewOneDoes) {
  Worker worker(target_named("pocl-3.1"));
  const Case crashing = defect("pocl_goto_barrier_abort");
  const RunResult first = worker.run(crashing);
  ASSERT_EQ(first.ending, Ending::Signalled);
  for (int round = 0; round < 2; ++round) {
    const RunResult again = worker.run(crashing);
    EXPECT_THAT(again.log, HasSubstr("Incoming edges to non-entry block"));
    EXPECT_TRUE(
        std::ranges::equal(again.stacks.at(0), first.stacks.at(0), {}, &Frame::offset, &Frame::offset));
    EXPECT_TRUE(is_healthy(worker.run(health_case())));
  }
}

TEST(Pocl, TheLeanHeaderChangesNoResult) {
  Worker worker(target_named("pocl-3.1"));
  Case test_case = one_launch(
      "kernel void k(global uint *p) { p[0] = F(p[0], 4u) + convert_uchar_sat(p[1]) + atomic_inc(p + 1); }",
      {uints(ArgumentKind::Buffer, {1, 1000})});
  test_case.build_options = "-DF=rotate";
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(1271, 1001));
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(1271, 1001));
  // PoCL's own name for rotate is not in the lean header, so this needs the second try.
  test_case.build_options = "-DF=_cl_rotate";
  EXPECT_THAT(output(worker.run(test_case)), ElementsAre(1271, 1001));
}

TEST(Pocl, PrivateMemoryBeyondTheStackIsNotACrash) {
  const Case deep =
      one_launch("kernel void k(global uint *p) { volatile uint a[1 << 28]; a[*p] = 1; *p = a[0]; }",
                 {uints(ArgumentKind::Buffer, {0})});
  EXPECT_FALSE(is_crash(Worker(target_named("pocl-3.1")).run(deep).ending));
}

TEST(Declarations, DropsOnlyWholeDeclarationsOfUnnamedFunctions) {
  const std::string kept =
      "#if A\n/* int __ovld ghost(int);\nint __ovld ghost(long); */\n#define M \\\nint __ovld macro(int);\n"
      "__attribute__((const))\nint __ovld split(int);\nint plain(int);\nint __ovld abs(int);\n";
  const Declarations header(kept + "int __ovld __cnfn abs_diff(int,\n    int);\n#endif\n");
  EXPECT_EQ(header.only_for("x = abs(y)"), kept + "#endif\n");
  EXPECT_THAT(header.only_for("abs_diff"), HasSubstr("abs_diff(int,\n    int);\n#endif"));
  EXPECT_THAT(header.only_for("abs_diff"), Not(HasSubstr("abs(int)")));
  EXPECT_TRUE(shows_every_name("#define A x \\\n + y"));
  for (const auto* hiding : {"a##bs", "#include <x>", "a\\\nbs"}) EXPECT_FALSE(shows_every_name(hiding));
}

TEST(Worker, LinksOnlyTheCLibraryAndTheLoader) {
  const std::string libraries = run_program({"ldd", sibling_program("clobber-worker")}).out;
  EXPECT_THAT(libraries, HasSubstr("libOpenCL"));
  for (const auto* name : {"libstdc++", "libgcc", "libfmt", "libseccomp"})
    EXPECT_THAT(libraries, Not(HasSubstr(name)));
}

TEST(Environment, ACaseSetsOnlyItsDriversVariables) {
  const Case test_case{.notes = {{"env", "LD_PRELOAD=x.so"},
                                 {"env", "POCL_CACHE_DIR=/"},
                                 {"env", "LP_DEBUG=1"},
                                 {"env", "POCL_WORK_GROUP_METHOD=cbs"}}};
  EXPECT_EQ(case_environment(test_case, "libpocl.so.2"), (Environment{{"POCL_WORK_GROUP_METHOD", "cbs"}}));
}

TEST(Discovery, FindsDebiansDriversWithTheirProfiles) {
  const auto targets = find_targets({"rust", "oclgrind", "pocl-3.1", "rusticl-22.3"});
  ASSERT_EQ(targets.size(), 3U);
  EXPECT_EQ(targets[0].name, "rusticl-22.3");
  EXPECT_FALSE(targets[0].profile.has("cl_khr_fp64"));
  EXPECT_THAT(targets[1].profile.language_versions, ElementsAre(100, 110, 120));
  EXPECT_TRUE(targets[1].profile.has("__opencl_c_images"));
  EXPECT_EQ(targets[2].title, "PoCL 3.1");
  EXPECT_TRUE(targets[2].profile.has_language(300));
  EXPECT_EQ(targets[2].fingerprint.build_id.size(), 40U);
}

TEST(Discovery, NamesReleasesAsTheirMakersDo) {
  const auto name = [](const std::string& library, const std::string& version,
                       const std::string& label = {}) {
    return describe_target({.library = library, .label = label}, "",
                           {.platform = "Acme(R) CL", .driver_version = version})
        .name;
  };
  EXPECT_EQ(name("/opt/libintelocl.so", "2021.13.11.0.23_160000"), "intel-2022");
  EXPECT_EQ(name("/opt/libintelocl.so", "2026.22.10.0.01_160000"), "intel-2026");
  EXPECT_EQ(name("/opt/libintelocl.so", "2024.18.7.0", "intel-2024.2"), "intel-2024.2");
  EXPECT_EQ(name("libnvidia-opencl.so.1", "580.65.06"), "nvidia-580");
  EXPECT_EQ(name("libother.so", "v2.5-rc1"), "acme-2.5");
}

TEST(Discovery, ReadsTargetsFromAConfigurationFile) {
  const TemporaryFolder folder;
  const ScopedVariable vendors("OCL_ICD_VENDORS", sibling_program("fake.icd"));
  folder.write("mine.icd", read_text(sibling_program("fake.icd")));
  const auto config =
      folder.write("c.toml",
                   "[target.fake-new]\nbase = 'fake-1'\nenv = { FAKE_DRIVER_VERSION = '2.0' }\n"
                   "[target.own]\nbase = 'mine.icd'\noptions = '-Dfake_wrong_read'\n");
  const auto targets = discover_targets(config);
  ASSERT_EQ(targets.size(), 3U);
  EXPECT_EQ(targets[1].fingerprint.driver, "2.0");
  EXPECT_TRUE(is_healthy(Worker(targets[1]).run(health_case())));
  EXPECT_FALSE(is_healthy(Worker(targets[2]).run(health_case())));
  EXPECT_THAT([&] { find_targets({"fake"}, config); },
              ThrowsMessage<InputError>(HasSubstr("fake-1.0, fake-new")));
}

TEST(Discovery, ABadConfigurationNamesItsLine) {
  const TemporaryFolder folder;
  const ScopedVariable vendors("OCL_ICD_VENDORS", sibling_program("fake.icd"));
  for (const auto* text :
       {"\n[target", "\n[targets.a]", "\n[target.a]", "[target.a]\nbase = 3", "[target.a]\nbsae = 'fake'",
        "\n[target.a]\nbase = 'absent'", "\n[target.'a b']\nbase = 'fake'", "[target.a]\nenv = { A = 1 }",
        "\n[target.'fake-1.0']\nbase = 'fake'"}) {
    const auto config = folder.write("c.toml", text);
    EXPECT_THAT([&] { discover_targets(config); }, ThrowsMessage<InputError>(HasSubstr("c.toml:2: ")))
        << text;
  }
}

}  // namespace
}  // namespace clobber::testing
