#include "corpus/case_file.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

#include "corpus/bare_kernel.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/wire.hpp"
#include "tests/support/files.hpp"

namespace clobber {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::TemporaryFolder;

const std::string sample = R"(// Licence.
/*!
[config]  # a comment
name: sample
#@ seed: 7
build_options: -DN=2
kernel_name: k
global_size: 4 0 0

[test]
arg_in: 1 buffer short3[2] 1 -2 3 \
    4 5 0x10
# Kept by an update.
arg_out: 0 buffer float[2] repeat 0.5 tolerance 3 ulp
#@ arg_in: 2 local int[8]
#@ arg_in: 3 struct 1 2
!*/
kernel void k() {}
)";

std::string error_of(const std::string& header) {
  try {
    parse_case("/*!\n[config]\nkernel_name: k\n" + header + "\n!*/\n", "a.cl");
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::optional<std::vector<KernelSignature>> sim_kernels(const Case& /*unused*/) {
  const KernelSignature kernel{"k",
                               {{"n", "int", ArgumentKind::Value, {Scalar::Int}, 4},
                                {"data", "global float *", ArgumentKind::Buffer, {Scalar::Float}, 4},
                                {"tile", "local int *", ArgumentKind::Local, {Scalar::Int}, 4}}};
  return std::vector{kernel};
}

TEST(CaseFile, ReadsEveryPartOfAHeader) {
  const Case read = parse_case(sample);
  EXPECT_EQ(read.source, "// Licence.\nkernel void k() {}\n");
  EXPECT_EQ(read.file_line(1), 1);
  EXPECT_EQ(read.file_line(2), 18);
  EXPECT_EQ(read.note("seed"), "7");
  ASSERT_EQ(read.launches.size(), 1);
  EXPECT_EQ(read.launches[0].global, (Size3{4, 1, 1}));
  EXPECT_EQ(read.launches[0].local, (Size3{1, 1, 1}));
  const auto& arguments = read.launches[0].arguments;
  ASSERT_EQ(arguments.size(), 4);
  EXPECT_TRUE(arguments[0].input.empty());
  EXPECT_THAT(arguments[0].expected, ElementsAre(0, 0, 0, 0x3f, 0, 0, 0, 0x3f));
  EXPECT_EQ(arguments[0].tolerance, 3);
  EXPECT_THAT(arguments[1].input, ElementsAre(1, 0, 0xfe, 0xff, 3, 0, 0, 0, 4, 0, 5, 0, 16, 0, 0, 0));
  EXPECT_EQ(arguments[2].kind, ArgumentKind::Local);
  EXPECT_EQ(arguments[2].size(), 32);
  EXPECT_THAT(arguments[3].input, ElementsAre(1, 2));
}

TEST(CaseFile, ReadsFilesAsWindowsSavesThem) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : sample) text += c == '\n' ? "\r\n" : std::string(1, c);
  const TemporaryFolder folder;
  const auto file = folder.write("a.cl", text);
  EXPECT_EQ(read_case(file), parse_case(sample, file));
}

TEST(CaseFile, NamesThePlaceAndTheMendOfEachFault) {
  EXPECT_THAT(error_of("colour: red"), HasSubstr("a.cl:4: 'colour' is not a key"));
  EXPECT_THAT(error_of("[test]\narg_in: 0 buffer int[3] 1 2"),
              HasSubstr("a.cl:5: 3 values are needed but 2"));
  EXPECT_THAT(error_of("[test]\narg_in: 0 int x"), HasSubstr("'x' is not a value of type int"));
  EXPECT_THAT(error_of("[test]\narg_in: 1 int 1"), HasSubstr("a.cl:4: this test has no argument 0"));
  EXPECT_THAT(error_of("[test]\narg_in: 0 buffer int[99999999999] repeat 0"), HasSubstr("over the limit"));
  EXPECT_THAT(error_of("global_size: 99999999999 0 0\n[test]"), HasSubstr("over the limit"));
  EXPECT_THAT(error_of("dimensions: 2\nglobal_size: 4 0 0\n[test]"), HasSubstr("global size is 0"));
  EXPECT_THROW(parse_case("/*!\n[config]\n*/ kernel void k() {}"), InputError);
}

TEST(CaseFile, TakesNoBreakSpacesInTheHeaderForSpaces) {
  const Case read = parse_case(
      "/*!\n\u00A0[config]\nkernel_name:\u00A0k\n[test]\u00A0\n\u00A0#@ arg_in: 0\u00A0local int[2]\n!*/\n");
  ASSERT_EQ(read.launches.size(), 1);
  EXPECT_EQ(read.launches[0].kernel, "k");
  EXPECT_EQ(read.launches[0].arguments.at(0).count, 2);
}

TEST(CaseFile, TakesADoxygenCommentForSource) {
  const std::string text = "/*! Adds [two] numbers. */\nkernel void k() {}\n";
  EXPECT_EQ(parse_case(text).source, text);
}

TEST(CaseFile, KeepsTextInsideTheHeader) {
  const Case written{
      .name = "a */ b", .source = "x", .build_options = "-DA=#", .notes = {{"why", "one\ntwo */"}}};
  const Case read = parse_case(format_case(written));
  EXPECT_EQ(read.source, "x");
  EXPECT_EQ(read.build_options, "-DA=#");
  EXPECT_EQ(read.note("why"), "one two * /");
}

TEST(CaseFile, UpdateChangesOnlyTheExpectedValues) {
  const TemporaryFolder folder;
  const auto file = folder.write("a.cl", sample);
  Case changed = read_case(file);
  changed.launches[0].arguments[0].expected.assign(8, 0);
  update_case_file(file, changed);
  EXPECT_EQ(read_case(file), changed);
  EXPECT_THAT(read_text(file), HasSubstr("4 5 0x10\n# Kept by an update.\n"));
}

Argument arbitrary_argument() {
  Argument argument;
  argument.kind =
      *rc::gen::element(ArgumentKind::Value, ArgumentKind::Buffer, ArgumentKind::Local, ArgumentKind::Null);
  argument.type = {static_cast<Scalar>(*rc::gen::inRange(0, 11)),
                   static_cast<uint8_t>(*rc::gen::element(1, 2, 3, 4, 16))};
  argument.count = argument.kind == ArgumentKind::Value ? 1 : *rc::gen::inRange(1, 9);
  if (argument.kind == ArgumentKind::Local || argument.kind == ArgumentKind::Null) return argument;
  const Scalar scalar = argument.type.scalar;
  Bytes bytes(argument.size());
  for (size_t i = 0; i < argument.count * argument.type.stride(); ++i) {
    const uint64_t bits = *rc::gen::arbitrary<uint64_t>() * 0x9e3779b97f4a7c15;
    const bool nan = is_floating(scalar) && std::isnan(floating_value(scalar, bits));
    if (i % argument.type.stride() < argument.type.lanes && !nan) store_scalar(bytes, scalar, i, bits);
  }
  if (argument.kind == ArgumentKind::Value || *rc::gen::arbitrary<bool>()) argument.input = bytes;
  if (argument.kind == ArgumentKind::Buffer && *rc::gen::arbitrary<bool>()) argument.expected = bytes;
  return argument;
}

TEST(CaseFile, ReadsBackWhatItWrites) {
  EXPECT_TRUE(rc::check([] {
    Case written{.name = "n", .source = "kernel void k() {}\n"};
    written.launches.resize(*rc::gen::inRange(0, 3), {.name = "run", .kernel = "k", .dimensions = 2});
    for (Launch& launch : written.launches) {
      launch.global[1] = *rc::gen::inRange(1, 4);
      launch.offset[0] = *rc::gen::inRange(0, 2);
      if (*rc::gen::arbitrary<bool>()) launch.local = Size3{1, 1, 1};
      for (int n = *rc::gen::inRange(0, 4); n > 0; --n) launch.arguments.push_back(arbitrary_argument());
    }
    Case read = parse_case(format_case(written));
    read.origin = {};
    RC_ASSERT(read == written);
    RC_ASSERT(wire::decode<Case>(wire::encode(written)) == written);
  }));
}

TEST(Wire, RefusesEveryTruncatedMessage) {
  const Bytes whole = wire::encode(parse_case(sample));
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(wire::decode<Case>(std::span(whole).first(size)), wire::Malformed);
  }
}

TEST(Wire, ReplacesWhatAValueHeld) {
  const Case sent{.launches = {{.name = "only"}}};
  const Bytes message = wire::encode(sent);
  std::span<const uint8_t> rest = message;
  Case held = parse_case(sample);
  wire::read(rest, held);
  EXPECT_EQ(held, sent);
}

TEST(Scalars, HalvesRoundTripAndRoundToEven) {
  for (uint64_t bits = 0; bits <= 0x7c00; ++bits)
    ASSERT_EQ(floating_bits(Scalar::Half, floating_value(Scalar::Half, bits)), bits);
  EXPECT_EQ(floating_value(Scalar::Half, floating_bits(Scalar::Half, 2049)), 2048);
  EXPECT_EQ(floating_value(Scalar::Half, floating_bits(Scalar::Half, 2051)), 2052);
}

TEST(BuildOptions, IncludeFoldersAreFoundFromTheCase) {
  const auto options = split_build_options(
      {.source = "#include \"a.h\"", .build_options = "-I inc -DA -I\"/x y\"", .origin = {"/p/k.cl"}});
  EXPECT_THAT(options.words, ElementsAre("-DA"));
  EXPECT_THAT(options.include_folders, ElementsAre("/p", "/p/inc", "/x y"));
}

TEST(Importers, ReadAProgramTest) {
  const TemporaryFolder folder;
  folder.write("k.inc", "kernel void k(int n) {}");
  const Case read = read_case(folder.write(
      "a.program_test",
      "[config]\nprogram_source_file: k.inc\nclc_version_min: 20\n[test]\nkernel_name: k\narg_in: 0 int 3"));
  EXPECT_EQ(read.source, "kernel void k(int n) {}");
  EXPECT_EQ(requested_version(read), 200);
  EXPECT_THAT(read.launches.at(0).arguments.at(0).input, ElementsAre(3, 0, 0, 0));
}

TEST(Importers, ReadALaunchCommentOfCLSmith) {
  const Case read = parse_case("// --atomics 3 ---fake_divergence -g 4,6,1 -l 2,3,1\nkernel void entry() {}");
  const auto& arguments = read.launches.at(0).arguments;
  ASSERT_EQ(arguments.size(), 4);
  EXPECT_EQ(arguments[0].count, 24);
  EXPECT_EQ(arguments[2].count, 12);
  EXPECT_EQ(load_scalar(arguments[3].input, Scalar::Int, 5), 15);
}

TEST(Importers, ReadAnOclgrindSimulation) {
  const TemporaryFolder folder;
  folder.write("k.cl", "source");
  const Case read = read_case(
      folder.write(
          "a.sim",
          "k.cl # program\nk\n4 1 1\n2 1 1\n<size=4 hex>1f\n<size=16 range=1:0.5:2.5 dump>\n<size=8>\n"),
      sim_kernels);
  const auto& arguments = read.launches.at(0).arguments;
  EXPECT_THAT(arguments.at(0).input, ElementsAre(31, 0, 0, 0));
  EXPECT_EQ(floating_value(Scalar::Float, load_scalar(arguments.at(1).input, Scalar::Float, 3)), 2.5);
  EXPECT_EQ(arguments.at(2).kind, ArgumentKind::Local);
  EXPECT_THROW(
      read_case(
          folder.write("c.sim", "k.cl k 4 1 1 2 1 1 <size=4>1 <size=400000000 noinit> <size=400000000>"),
          sim_kernels),
      InputError);
  EXPECT_THROW(
      read_case(folder.write("e.sim", "k.cl k 4 1 1 2 1 1 <size=4 noinit> <null> <size=8>"), sim_kernels),
      InputError);
  EXPECT_THROW(read_case(folder.write("d.sim", std::string(5000, 'k')), sim_kernels), InputError);
  EXPECT_THROW(read_case(folder.write("b.sim", "k.cl k 4 1 1 2 1 1 <size=4>"), sim_kernels), InputError);
}

TEST(BareKernel, ArgumentsAreInventedAndCanBeReplaced) {
  const KernelSignature kernel = sim_kernels({})->front();
  Launch launch{.global = {64, 1, 1}, .local = Size3{8, 1, 1}};
  invent_arguments(launch, kernel);
  EXPECT_TRUE(launch.arguments.at(1).invented);
  EXPECT_GE(launch.arguments.at(1).count, 64);
  EXPECT_TRUE(set_argument(launch, &kernel, "n=-1"));
  EXPECT_TRUE(set_argument(launch, &kernel, "1=[3]"));
  EXPECT_FALSE(set_argument(launch, &kernel, "other=1"));
  EXPECT_THAT(launch.arguments[0].input, ElementsAre(255, 255, 255, 255));
  EXPECT_EQ(launch.arguments[1].count, 3);
  EXPECT_FALSE(launch.arguments[1].invented);
}

}  // namespace
}  // namespace clobber
