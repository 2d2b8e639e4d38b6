#include <gmock/gmock.h>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Gen, WritesCasesWhoseExpectedValuesHold) {
  const TemporaryFolder folder;
  const auto made =
      run_clobber({"gen", "--seed", "7", "--count", "4", "-o", "new/cases", "--json"}, folder.path());
  ASSERT_EQ(made.status, 0) << made.err;
  std::vector<std::string> arguments = json_values(made.out, "case");
  ASSERT_EQ(arguments.size(), 4U);
  EXPECT_THAT(read_text(folder.path() / arguments[0]), HasSubstr("arg_out:"));
  EXPECT_EQ(read_text(folder.path() / "new/cases/seed_9.cl"), run_clobber({"gen", "--seed", "9"}).out);

  arguments.insert(arguments.begin(), {"check", "--json"});
  const auto checked = run_clobber(arguments, folder.path());
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(json_values(checked.out, "verdict"), Each("defined"));
}

TEST(Gen, ChoosesFeatures) {
  const auto made =
      run_clobber({"gen", "--with", "double,unions", "--with", "goto", "--without", "barriers"});
  ASSERT_EQ(made.status, 0) << made.err;
  const Case test_case = parse_case(made.out);
  for (const char* word : {"double", "union", "goto"}) EXPECT_THAT(test_case.source, HasSubstr(word));
  EXPECT_THAT(test_case.source, Not(HasSubstr("barrier")));
  EXPECT_THAT(test_case.requirements.extensions, Contains("cl_khr_fp64"));
}

TEST(Gen, ListsFeatures) {
  EXPECT_THAT(run_clobber({"gen", "--list-features"}).out, HasSubstr("barrier-in-loop"));
  EXPECT_THAT(json_values(run_clobber({"gen", "--list-features", "--json"}).out, "name"),
              Contains("crash-only"));
}

TEST(Gen, BadInputChangesNothing) {
  const TemporaryFolder folder;
  const std::vector<std::vector<std::string>> commands{
      {"gen", "-o", "out", "--with", "no-such-feature"},
      {"gen", "-o", "out", "--with", "unions", "--without", "structs"},
      {"gen", "-o", "out", "--count", "0"},
      {"gen", "--count", "2"}};
  for (const auto& command : commands) {
    const auto result = run_clobber(command, folder.path());
    EXPECT_EQ(result.status, 2) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

}  // namespace
}  // namespace clobber::testing
