#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "db/campaigns.hpp"
#include "db/life_cycle.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber {
namespace {

using testing::CommandResult;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::json_values;
using ::testing::Not;

class Fuzz : public ::testing::Test {
 protected:
  CommandResult fuzz(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) {
    arguments.insert(arguments.begin(), {"fuzz", "--json", "--jobs", "1", "--seed", "1"});
    return testing::run_clobber(arguments, folder.path(), environment);
  }
  /// Runs only the corpus, which has `cases` cases, on one target.
  CommandResult replay(const std::string& target, unsigned cases, std::vector<std::string> more = {}) {
    more.insert(more.end(), {"--target", target, "--corpus", "corpus", "--source", "mutant", "--kernels",
                             std::to_string(cases)});
    return fuzz(more);
  }
  void add_case(const std::string& name, const std::string& text) {
    std::filesystem::create_directories(folder.path() / "corpus");
    folder.write("corpus/" + name + ".cl", text);
  }
  static std::string defect(const std::string& name) {
    return read_text(testing::source_path("tests/cases/defects/" + name + ".cl"));
  }
  static std::string last(const CommandResult& result, const std::string& key) {
    const auto values = json_values(result.out, key);
    return values.empty() ? "none; " + result.err : values.back();
  }
  db::Database database() const { return {folder.path() / "clobber.db", db::Access::Read}; }

  testing::TemporaryFolder folder;
  std::string fake = sibling_program("fake.icd").string();
};

TEST_F(Fuzz, BadInputChangesNothing) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"--target", "no-such-driver"}, "no-such-driver"},
      {{"--target", "oclgrind", "--with", "no-such-feature"}, "no-such-feature"},
      {{"--corpus", "missing"}, "missing"},
      {{"--switches", "missing.toml"}, "missing.toml"},
      {{"--source", "mutant"}, "--corpus"},
      {{"--source", "thin-air"}, "thin-air"}};
  for (const auto& [arguments, words] : mistakes) {
    const CommandResult result = fuzz(arguments);
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, HasSubstr(words));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  const auto notes = folder.write("notes.txt", "not a database\n");
  EXPECT_EQ(fuzz({"--target", "oclgrind", "--db", "notes.txt"}).status, 2);
  EXPECT_EQ(read_text(notes), "not a database\n");
}

TEST_F(Fuzz, GeneratedKernelsRunAndASecondCampaignGoesOn) {
  const std::vector<std::string> arguments{"--target",
                                           "oclgrind",
                                           "--kernels",
                                           "5",
                                           "--stats",
                                           "--source",
                                           "generated",
                                           "--with",
                                           "switch",
                                           "--without",
                                           "barriers,loops,structs,vectors,floating-point"};
  const CommandResult first = fuzz(arguments);
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(last(first, "event"), "summary");
  EXPECT_EQ(last(first, "kernels"), "5");
  EXPECT_THAT(json_values(first.out, "feature"),
              ::testing::AllOf(Contains("switch"), Not(Contains("barriers"))));
  const auto next_seed = [&] { return database().value("SELECT next FROM seed_streams").integer(); };
  const int64_t after_first = next_seed();

  EXPECT_EQ(fuzz(arguments).status, 0);
  EXPECT_GT(next_seed(), after_first);
  db::Database stored = database();
  EXPECT_EQ(db::load_tallies(stored).at({}).kernels, 10);
  EXPECT_EQ(db::load_steering(stored, db::load_tallies(stored).rbegin()->first.target).at("tests"), 10);
}

TEST_F(Fuzz, ARealWrongResultIsReducedNamedAndThenRecognised) {
  add_case("by_value", defect("rusticl_byval_struct_wrong"));
  const CommandResult result = replay("rusticl", 1);
  EXPECT_EQ(last(result, "bugs"), "1");
  EXPECT_THAT(last(result, "title"), HasSubstr("wrong result with a struct passed by value"));
  EXPECT_LT(std::stoi(last(result, "tokens_after")), std::stoi(last(result, "tokens_before")));
  {
    db::Database stored = database();
    const db::Bug bug = db::get_bug(stored, 1);
    EXPECT_GE(db::get_finding(stored, *bug.finding).repeats, 2);
    EXPECT_THAT(db::list_switches(stored, 1), Contains(Field(&db::SwitchResult::name, "opt-disable")));
    folder.write("reduced.cl", db::get_case(stored, *bug.finding).reduced);
  }
  const CommandResult run = testing::run_clobber(
      {"run", "reduced.cl", "--json", "--target", "rusticl", "--target", "oclgrind"}, folder.path());
  EXPECT_THAT(json_values(run.out, "outcome"), ElementsAre("wrong", "pass"));

  const CommandResult again = replay("rusticl", 1);
  EXPECT_EQ(last(again, "bugs"), "0");
  EXPECT_EQ(last(again, "all_bugs"), "1");
}

TEST_F(Fuzz, ACrashIsOneBugHoweverOftenItIsHit) {
  for (const char* name : {"a", "b", "c"}) {
    add_case(name, std::string("kernel void ") + name + "(global int *p) { *p = 1; int fake_abort_build; }");
  }
  const CommandResult result = replay(fake, 3);
  EXPECT_EQ(last(result, "crash"), "3");
  EXPECT_EQ(last(result, "bugs"), "1");
  db::Database stored = database();
  EXPECT_EQ(db::get_bug(stored, 1).hits, 3);
}

TEST_F(Fuzz, ACompilerThatUsesTheWholeLimitHangs) {
  add_case("slow", "kernel void k(global int *p) { *p = 1; } // fake_slow_build");
  add_case("stuck", "kernel void k(global int *p) { *p = 1; } // fake_hang_build");
  const CommandResult result = replay(fake, 2, {"--timeout", "1500ms", "--cpu-time", "20s"});
  EXPECT_THAT(json_values(result.out, "outcome"), ElementsAre("hang"));
  EXPECT_EQ(last(result, "pass"), "1");
}

TEST_F(Fuzz, ATargetThatFailsEverythingIsPausedAndNotBlamed) {
  const CommandResult result = fuzz({"--target", fake, "--kernels", "50"}, {"FAKE_DRIVER=fake_crash_launch"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("is paused"));
  EXPECT_EQ(result.err.find("is paused"), result.err.rfind("is paused"));
  db::Database stored = database();
  EXPECT_THAT(db::list_findings(stored, {}), IsEmpty());
}

TEST_F(Fuzz, AnInterruptedReductionGoesOnInTheNextCampaign) {
  add_case("crash", "kernel void k(global int *p) { *p = 1; int fake_abort_build; }");
  // The signal is sent when the crash is announced, which is before it is reduced.
  const std::string script =
      R"(mkfifo out; "$0" fuzz --json --jobs 1 --target "$1" --corpus corpus/crash.cl --source mutant > out &
      pid=$!; { read -r first; kill -INT $pid; cat; } < out; wait $pid)";
  const CommandResult stopped =
      testing::run_program({"sh", "-c", script, sibling_program("clobber"), fake}, folder.path());
  EXPECT_EQ(stopped.status, 0) << stopped.err;
  EXPECT_EQ(last(stopped, "bugs"), "1");

  EXPECT_EQ(fuzz({"--target", fake, "--kernels", "0"}).status, 0);
  db::Database stored = database();
  EXPECT_TRUE(db::get_bug(stored, 1).reduced);
  EXPECT_TRUE(db::list_campaigns(stored).front().finished);
}

TEST_F(Fuzz, ItEndsAtItsTime) {
  const CommandResult result = fuzz({"--target", "oclgrind", "--time", "1s"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(last(result, "event"), "summary");
}

}  // namespace
}  // namespace clobber
