// `bugs`, `regress` and `bisect`, as a maintainer uses them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tools/regress/history.hpp"
#include "tools/regress/search.hpp"
#include "tools/triage/includes.hpp"

namespace clobber::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

/// `versions` has a letter for each: Good, Bad or Untestable.
std::string turn_in(std::string versions) {
  const auto turn = find_turn(versions.size(), [&](size_t index) {
    const char letter = std::exchange(versions.at(index), '!');
    EXPECT_NE(letter, '!') << "tested twice";
    return static_cast<Version>(std::string_view("GBU").find(letter));
  });
  return turn ? fmt::format("{} {} {}", turn->before, turn->after, name_of(turn->becomes)) : "none";
}

TEST(Search, FindsTheTurnPastUntestableVersions) {
  EXPECT_EQ(turn_in("GGGGGBBB"), "4 5 bad");
  EXPECT_EQ(turn_in("UBBUBGGU"), "4 5 good");
  EXPECT_EQ(turn_in("GGUUBB"), "1 4 bad");
  EXPECT_EQ(turn_in("GGBBGG"), "1 2 bad");
  for (const char* flat : {"GUG", "BBB", "UU", "UB"}) EXPECT_EQ(turn_in(flat), "none");
}

TEST(History, AnUpgradedDriverTakesOverFromTheReleaseBefore) {
  const History history{
      {"a.cl", {{"pocl-3.1", Outcome::Wrong}, {"pocl-9.0", Outcome::Crash}, {"intel-2022", Outcome::Hang}}}};
  const auto last = [&](const char* name) { return last_outcome(history, "a.cl", {{.name = name}, name}); };
  EXPECT_EQ(last("pocl-7.1"), Outcome::Wrong);
  EXPECT_EQ(last("pocl-10.0"), Outcome::Crash);
  EXPECT_EQ(last("pocl-1.8"), std::nullopt);
  EXPECT_EQ(last("pocl-nightly"), std::nullopt);
}

TEST(Includes, ArePastedIn) {
  const TemporaryFolder folder;
  folder.write("a.h", "#pragma once\n#include \"a.h\"\nint a;");
  const Case pasted =
      with_includes_pasted(read_case(folder.write("k.cl", "#include \"a.h\"\n// #include \"a.h\"\n")));
  EXPECT_THAT(pasted.source, ::testing::MatchesRegex(
                                 "#ifndef (\\w+)\n#define \\w+\n\nint a;\n#endif\n// #include \"a.h\"\n"));
}

class Tracker : public ::testing::Test {
 protected:
  static std::string defect(const std::string& name) {
    return source_path("tests/cases/defects/" + name + ".cl");
  }

  CommandResult clobber(const Words& arguments) { return run_clobber(arguments, folder.path()); }
  Words values(Words arguments, const std::string& key) {
    arguments.emplace_back("--json");
    return json_values(clobber(arguments).out, key);
  }

  /// Makes the target `nightly` a release of the fake driver that has these faults.
  void install(const std::string& version, const std::string& faults) {
    folder.write("clobber.toml", target_entry("nightly", version, faults));
  }
  static std::string target_entry(const std::string& name, const std::string& version,
                                  const std::string& faults) {
    return fmt::format(
        "[target.{}]\nbase = \"{}\"\nenv = {{ FAKE_DRIVER_VERSION = \"{}\", FAKE_DRIVER = \"{}\" }}\n", name,
        sibling_program("fake.icd").string(), version, faults);
  }

  /// The exit status, then each result's status.
  std::string regress(Words arguments) {
    arguments.insert(arguments.begin(), {"regress", "--json"});
    const CommandResult result = clobber(arguments);
    return fmt::format("{} {}{}", result.status, fmt::join(json_values(result.out, "status"), ", "),
                       result.err);
  }

  TemporaryFolder folder;
};

TEST_F(Tracker, TracksExportsAndEditsRealBugs) {
  const auto add = [&](const char* name, const char* target) {
    return clobber({"bugs", "add", defect(name), "-t", target, "--no-reduce"}).status;
  };
  EXPECT_EQ(add("rusticl_long_loop_wrong", "oclgrind"), 1);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "clobber.db"));
  ASSERT_EQ(add("rusticl_long_loop_wrong", "rusticl"), 0);
  ASSERT_EQ(add("oclgrind_loop_sum_rejected", "oclgrind"), 0);
  ASSERT_EQ(add("oclgrind_loop_sum_rejected", "oclgrind"), 0);
  EXPECT_THAT(values({"bugs"}, "hits"), ElementsAre("1", "2"));
  EXPECT_THAT(values({"bugs", "list", "--target", "rusticl"}, "outcome"), ElementsAre("wrong"));
  EXPECT_THAT(values({"bugs", "--outcome", "rejected"}, "id"), ElementsAre("2"));
  EXPECT_THAT(clobber({"bugs", "show", "1"}).out,
              AllOf(HasSubstr("70000"), HasSubstr("expected 0x8200b553")));

  ASSERT_EQ(clobber({"bugs", "export", "1", "-o", "."}).status, 0);
  EXPECT_THAT(read_text(folder.path() / "report.md"),
              AllOf(HasSubstr("| 0xa789e690 |"), HasSubstr("llvmpipe")));
  ASSERT_EQ(run_program({"cc", "repro.c", "-lOpenCL", "-lm"}, folder.path()).err, "");
  const Words caches{"XDG_CACHE_HOME=" + folder.path().string()};
  EXPECT_EQ(run_program({"./a.out"}, folder.path(), caches).status, 1);
  EXPECT_EQ(run_program({"./a.out", "Portable"}, folder.path(), caches).status, 0);

  EXPECT_THAT(values({"bugs", "status", "1", "reported", "--link", "https://example.org/1"}, "link"),
              ElementsAre("https://example.org/1"));
  EXPECT_THAT(values({"bugs", "split", "2", "3"}, "id"), ElementsAre("3"));
  clobber({"bugs", "title", "3", "mine"});
  clobber({"bugs", "merge", "1", "2"});
  EXPECT_EQ(clobber({"bugs", "rebucket"}).status, 0);
  EXPECT_THAT(values({"bugs", "--all"}, "status"), ElementsAre("reported", "duplicate", "open"));
  EXPECT_THAT(values({"bugs", "--status", "open"}, "title"), ElementsAre("mine"));

  for (const Words& bad : std::vector<Words>{{"bugs", "show", "9"},
                                             {"bugs", "show", "x"},
                                             {"bugs", "--status", "shut"},
                                             {"bugs", "-t", "nope"},
                                             {"bugs", "merge", "1", "3", "9"},
                                             {"bugs", "split", "1", "3"},
                                             {"bugs", "--db", "none.db"}}) {
    EXPECT_EQ(clobber(bad).status, 2) << bad[1];
  }
  EXPECT_THAT(values({"bugs"}, "id"), ElementsAre("1", "3"));

  // Another driver's pass says nothing of a bug.
  EXPECT_EQ(regress({"-t", "oclgrind"}), "0 pass, still failing");
  EXPECT_THAT(values({"bugs", "--status", "fixed"}, "id"), IsEmpty());
  clobber({"bugs", "status", "3", "fixed", "--target", values({"bugs"}, "target").at(1)});
  EXPECT_EQ(regress({"-t", "oclgrind"}), "1 pass, regressed");
}

TEST_F(Tracker, ABugIsFixedAndRegressesAsItsTargetMoves) {
  folder.write("k.cl", "kernel void k(global int *out) { *out = 1; } // fake_abort_build\n");
  folder.write("clobber.toml", target_entry("nightly", "1.0", "none"));
  ASSERT_EQ(clobber({"bugs", "add", "k.cl", "-t", "nightly", "--no-reduce"}).status, 0);
  EXPECT_EQ(regress({"-t", "nightly"}), "0 still failing");
  install("2.0", "fake_exhaust_context");
  EXPECT_EQ(regress({"-t", "nightly"}), "3 untested");
  EXPECT_THAT(values({"bugs"}, "status"), ElementsAre("open"));
  folder.write("clobber.toml", "[target.nightly]\nbase = \"oclgrind\"\n");
  EXPECT_EQ(regress({"-t", "nightly"}), "0 fixed");
  EXPECT_EQ(regress({"-t", "nightly"}), "0 pass");
  EXPECT_THAT(values({"bugs"}, "status"), ElementsAre("fixed"));
  install("1.0", "none");
  EXPECT_EQ(regress({"-t", "nightly"}), "1 regressed");
  EXPECT_THAT(values({"bugs"}, "status"), ElementsAre("regressed"));
  EXPECT_EQ(regress({"-t", "nightly"}), "0 still failing");
}

TEST_F(Tracker, ABaselineServesWithNoDatabase) {
  const std::string name = "cases/a <&\x01\xff>.cl";
  std::filesystem::create_directory(folder.path() / "cases");
  folder.write(name, read_text(source_path("tests/cases/defined/shift_count_is_masked.cl")));
  const Words nightly{"cases", "-t", "nightly", "--baseline", "known.txt", "--junit", "out.xml"};
  Words accept = nightly;
  accept.emplace_back("--update-baseline");
  install("1.0", "fake_wrong_read");
  EXPECT_THAT(regress(nightly), HasSubstr("2 clobber: known.txt: there is no such baseline"));
  EXPECT_EQ(regress({"cases", "-t", "nightly"}), "1 new");
  EXPECT_EQ(regress(accept), "0 new");
  EXPECT_EQ(regress(nightly), "0 still failing");
  install("2.0", "fake_exhaust_launch");
  EXPECT_EQ(regress(accept), "3 untested");
  install("3.0", "none");
  EXPECT_EQ(regress(accept), "0 fixed");
  install("4.0", "fake_abort_build");
  EXPECT_EQ(regress(nightly), "1 regressed");
  EXPECT_THAT(read_text(folder.path() / "out.xml"),
              AllOf(HasSubstr("a &lt;&amp;\uFFFD\uFFFD&gt;.cl"), HasSubstr("<failure type=\"crash\""),
                    HasSubstr("failures=\"1\"")));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "clobber.db"));
  folder.write("known.txt", "# fine\nbroken\n");
  EXPECT_THAT(regress(nightly), HasSubstr("2 clobber: known.txt:2:"));
}

TEST_F(Tracker, BisectNamesTheVersionAndSuitsGit) {
  const std::string test_case = defect("rusticl_byval_struct_wrong");
  folder.write("dead.icd", "/no/such/driver.so\n");
  const auto bisect = [&](Words arguments) {
    arguments.insert(arguments.begin(), {"bisect", test_case});
    return clobber(arguments);
  };
  EXPECT_EQ(bisect({"-t", "oclgrind"}).status, 0);
  EXPECT_EQ(bisect({"-t", "rusticl"}).status, 1);
  EXPECT_EQ(bisect({"-t", "rusticl", "--find-fix"}).status, 0);
  EXPECT_EQ(bisect({"-t", "rusticl", "--outcome", "crash"}).status, 125);
  EXPECT_EQ(bisect({"-t", "dead.icd"}).status, 125);
  EXPECT_EQ(bisect({"-t", "typo"}).status, 2);
  const CommandResult found = bisect({"dead.icd", "oclgrind", "rusticl"});
  EXPECT_EQ(found.status, 0);
  EXPECT_THAT(found.out, HasSubstr("First bad: rusticl"));
  const CommandResult unsure = bisect({"rusticl", "dead.icd", "oclgrind"});
  EXPECT_EQ(unsure.status, 3);
  EXPECT_THAT(unsure.out,
              AllOf(HasSubstr("First fixed: oclgrind"), HasSubstr("could not be tested: dead.icd")));
}

}  // namespace
}  // namespace clobber::testing
