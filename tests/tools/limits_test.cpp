// Input past a limit is refused by every command, before a driver sees it and within a cap on memory.

#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using ::testing::HasSubstr;

std::string times(size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// The body is on line 2.
std::string kernel(const std::string& body, const std::string& before = "") {
  return before + "\nkernel void k(global int *p) { int a = p[1]; if (get_global_id(0)) return; " + body +
         " }\n";
}

std::string with_header(const std::string& settings) {
  return "/*!\n[config]\nkernel_name: k\n" + settings + "!*/" + kernel("");
}

CommandResult capped(const std::string& text, std::vector<std::string> command = {"check"}) {
  const TemporaryFolder folder;
  folder.write("k.cl", text);
#ifdef __SANITIZE_ADDRESS__
  const char* caps = "ulimit -t 120; exec \"$@\" k.cl";
#else
  const char* caps = "ulimit -v 3000000; ulimit -t 60; exec \"$@\" k.cl";
#endif
  command.insert(command.begin(), {"sh", "-c", caps, "sh", sibling_program("clobber")});
  return run_program(command, folder.path());
}

void expect_refused(const CommandResult& result, const char* place, const char* words) {
  EXPECT_EQ(result.status, 2) << result.out;
  EXPECT_THAT(result.err, HasSubstr(place));
  EXPECT_THAT(result.err, HasSubstr(words));
}

TEST(Limits, DeepNestingIsRefusedByEveryCommand) {
  const std::string deep = kernel("p[0] = " + times(200'000, "~") + "a;");
  expect_refused(capped(deep), "k.cl:2: ", "nests so deeply");
  expect_refused(capped(deep, {"run", "--target", "pocl-3.1"}), "k.cl:2: ", "nests so deeply");
  expect_refused(capped(deep, {"reduce", "--target", "pocl-3.1", "-o", "small.cl"}),
                 "k.cl:2: ", "nests so deeply");
  EXPECT_EQ(capped(kernel("p[0] = " + times(1000, "~") + "a;")).status, 0);
  EXPECT_EQ(capped(kernel(times(1000, "if (a == 0) p[0] = 1; else ") + ";")).status, 0);
  EXPECT_THAT(capped(kernel(times(300, "{") + times(300, "}"))).out, HasSubstr("invalid"));
}

TEST(Limits, MacrosThatExplodeAndLongChainsAreRefused) {
  const std::string doubled = "p[0] = " + times(40, "D(") + "a" + times(40, ")") + ";";
  expect_refused(capped(kernel(doubled, "#define D(x) x; x")), "k.cl:2: ", "4000000 tokens");
  expect_refused(capped(kernel(doubled, "#define D(x) x + x")), "k.cl:2: ", "100000 tokens");
  expect_refused(capped(kernel("p[0] = " + times(60'000, "a ^ ") + "a;")), "k.cl:2: ", "100000 tokens");
  EXPECT_EQ(capped(kernel("p[0] = " + times(40'000, "a ^ ") + "a;")).status, 0);
}

TEST(Limits, LaunchesAndTheirArguments) {
  expect_refused(capped(with_header(times(10'001, "[test]\n"))), "k.cl:10004: ", "10000 launches");
  expect_refused(capped(with_header(times(3, "[test]\n#@ arg_in: 0 buffer int[50000000] undefined\n"))),
                 "k.cl:9: ", "512 MiB");
  const auto crowd = capped(with_header("global_size: 268435456 0 0\n[test]\narg_in: 0 buffer int[2] 1 2\n"));
  EXPECT_EQ(crowd.status, 3);
  EXPECT_THAT(crowd.out, HasSubstr("too many work-items"));
}

}  // namespace
}  // namespace clobber::testing
