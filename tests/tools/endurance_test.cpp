// Campaigns that are killed, run out of disk, share a database, or lose their device.

#include "corpus/earlier_builds.hpp"
#include "corpus/text.hpp"
#include "db/campaigns.hpp"
#include "tests/runner/support.hpp"
#include "tests/runner/thread_holder.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tools/triage/claim.hpp"
#include "tools/triage/resolve.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using db::FindingState;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class Endurance : public ::testing::Test {
 protected:
  Endurance() {
    fs::create_directories(scratch);
    folder.write("requests", "");
  }

  /// Runs a script, in which `start` begins a campaign with the id `$pid`, and `await` waits for its words.
  CommandResult shell(const std::string& script) const {
    const std::string functions = R"(
      clobber() { "$0" "$@"; }
      start() { "$0" fuzz --json --jobs 1 --seed 1 --target "$FAKE" --corpus corpus --source mutant "$@" >out 2>err & pid=$!; }
      fuzz() { start "$@"; wait $pid; status=$?; cat out; cat err >&2; return $status; }
      await() { until grep -qs "$1" out err; do kill -0 $pid || grep -qs "$1" out err || exit 9; sleep 0.02; done; }
    )";
    return run_program({"timeout", "300", "bash", "-c", functions + script, sibling_program("clobber")},
                       folder.path(),
                       {"FAKE=" + sibling_program("fake.icd").string(), "TMPDIR=" + scratch.string(),
                        "FAKE_DRIVER_REQUESTS=" + (folder.path() / "requests").string()});
  }
  /// A kernel that keeps the word through reduction only if it matters.
  void add_case(const std::string& name, const std::string& word) const {
    folder.write("corpus/" + name + ".cl",
                 "/*!\n[config]\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\n"
                 "arg_out: 0 buffer int[1] 1\n!*/\nkernel void k(global int *p) { *p = 1; int " +
                     word + "; }\n");
  }
  db::Database database(db::Access access = db::Access::Read) const {
    return {folder.path() / "clobber.db", access};
  }
  std::string soundness() const { return database().value("PRAGMA integrity_check").text(); }

  /// The poison lies among builds that do not matter.
  void expect_bug_with_history(const std::string& request, const std::string& outcome) const {
    add_case("a", "harmless");
    add_case("b", "fake_poison_pill");
    add_case("c", "innocent");
    add_case("d", request);
    const CommandResult found = shell("fuzz --kernels 4");
    ASSERT_THAT(json_values(found.out, "bugs"), Contains("1")) << found.out << found.err;
    EXPECT_THAT(
        shell("clobber bugs show 1").out,
        AllOf(HasSubstr("after other builds"), HasSubstr("1 earlier build in"), HasSubstr("fake_poison_pill"),
              Not(HasSubstr("harmless")), Not(HasSubstr("innocent")), Not(HasSubstr("not reduced"))));

    const CommandResult exported =
        shell(R"(clobber bugs export 1 -o bug >&2 && cd bug && cc -Wall -Werror repro.c -lOpenCL -lm &&
                                            { OCL_ICD_VENDORS=$FAKE ./a.out; echo $?; })");
    EXPECT_EQ(exported.out, outcome == "wrong" ? "1\n" : "134\n") << exported.err;
    EXPECT_THAT(read_text(folder.path() / "bug/report.md"), HasSubstr("fake_poison_pill"));
    EXPECT_THAT(json_values(shell("clobber run bug/case.cl --json --target $FAKE").out, "outcome"),
                ElementsAre(outcome));
    EXPECT_THAT(
        json_values(
            shell("grep -v '^#@ after' bug/case.cl >alone.cl; clobber run alone.cl --json --target $FAKE")
                .out,
            "outcome"),
        ElementsAre("pass"));
    EXPECT_THAT(json_values(shell("clobber regress --json --target $FAKE").out, "outcome"),
                Contains(outcome));
    db::Database stored = database();
    EXPECT_EQ(db::get_bug(stored, 1).status, db::Status::Open);
  }

  TemporaryFolder folder;
  fs::path scratch = folder.path() / "scratch";
};

TEST_F(Endurance, ACrashThatNeedsAnEarlierBuildIsKeptWithJustThatOne) {
  expect_bug_with_history("fake_poisoned_abort_build", "crash");
}

TEST_F(Endurance, SoIsAWrongResult) { expect_bug_with_history("fake_poisoned_wrong_read", "wrong"); }

TEST_F(Endurance, AFailureThatNeedsManyEarlierBuildsIsFiledAsItStands) {
  const Target target = fake_target();
  db::Database stored = database(db::Access::Create);
  Lab lab;
  const SwitchBook switches;
  Case test_case = asking_for("fake_poisoned_abort_build");
  set_earlier_builds(test_case, std::vector(9, asking_for("fake_poison_pill")));
  const auto filed =
      track_failure({stored, lab, {}, switches}, target, lab.run(target, test_case), {.budget = Seconds(30)});
  ASSERT_TRUE(filed && filed->is_new);
  EXPECT_EQ(db::get_case(stored, filed->finding).reduced, "");
}

TEST_F(Endurance, AFailureThatOnlyAShortCutBringsIsNoBug) {
  const Target target = fake_target();
  db::Database stored = database(db::Access::Create);
  Lab lab;
  lab.run(target, asking_for("fake_crash_build"));
  const Trial trial = lab.run(target, asking_for("fake_forked_abort_build"));
  ASSERT_EQ(trial.judgement.outcome, Outcome::Crash);
  EXPECT_EQ(admit_failure({stored, lab, {}, {}}, target, trial, {}).value().state, FindingState::Unrepeated);
  EXPECT_THAT(db::list_bugs(stored), IsEmpty());
}

TEST_F(Endurance, AKillLosesNoBugAndLeavesNothingBehind) {
  add_case("a", "fake_abort_build");
  add_case("b", "harmless");
  const CommandResult killed = shell(R"(
    start; await '"bug"'; kill -STOP $pid; grep -ls "^PPid:.$pid$" /proc/[0-9]*/status | cut -d/ -f3
    kill -9 $pid; wait $pid)");
  EXPECT_THAT(killed.out, Not(IsEmpty()));
  for (const auto child : split_words(killed.out)) EXPECT_TRUE(dies(std::stoi(std::string(child))));
  EXPECT_FALSE(fs::is_empty(scratch));
  EXPECT_EQ(soundness(), "ok");

  EXPECT_EQ(shell("fuzz --kernels 0").status, 0);
  db::Database stored = database();
  ASSERT_THAT(db::list_bugs(stored), SizeIs(1));
  EXPECT_TRUE(db::get_bug(stored, 1).reduced);
  EXPECT_TRUE(fs::is_empty(scratch));
}

TEST_F(Endurance, AFullDiskEndsItWithAMessageAndASoundDatabase) {
  add_case("a", "fake_abort_build");
  add_case("b", "harmless");
  // Writes fail past this limit, as they do on a full disk.
  const CommandResult full = shell(R"(
    trap '' XFSZ; start; await '"bug"'; prlimit --pid $pid --fsize=4096:; wait $pid; status=$?; cat err >&2; exit $status)");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, AllOf(HasSubstr("clobber.db"), HasSubstr("free some space")));
  EXPECT_EQ(soundness(), "ok");
  EXPECT_EQ(shell("fuzz --kernels 0").status, 0);
  db::Database stored = database();
  EXPECT_TRUE(db::get_bug(stored, 1).reduced);
}

TEST_F(Endurance, AFindingThatAnotherCampaignWorksOnIsLeftToIt) {
  add_case("a", "harmless");
  const Target target = fake_target();
  db::Database stored = database(db::Access::Create);
  const Filed filed = file_failure(stored, target, Lab().run(target, asking_for("fake_abort_build")), {});
  {
    const auto claim = claim_finding(stored, filed.finding);
    EXPECT_TRUE(claim && !claim_finding(stored, filed.finding));
    EXPECT_EQ(shell("fuzz --kernels 0").status, 0);
    EXPECT_EQ(db::get_finding(stored, filed.finding).state, FindingState::Waiting);
  }
  EXPECT_EQ(shell("fuzz --kernels 0").status, 0);
  EXPECT_EQ(db::get_finding(stored, filed.finding).state, FindingState::Reduced);
  EXPECT_FALSE(claim_finding(stored, filed.finding));
}

TEST_F(Endurance, WhatIsKeptOfABugIsBounded) {
  const Target target = fake_target();
  db::Database stored = database(db::Access::Create);
  const Trial crash = Lab().run(target, asking_for("fake_abort_build"));
  const Provenance corpus{.campaign = db::add_campaign(stored, {}), .source = db::Source::User};
  for (int i = 0; i < 12; ++i) file_failure(stored, target, crash, corpus);
  EXPECT_EQ(db::get_bug(stored, 1).hits, 12);
  EXPECT_THAT(db::list_findings(stored, {}), SizeIs(6));

  stored.query("UPDATE findings SET state = 'reduced'");
  db::trim_reduced(stored, 1, 2);
  std::vector<db::Id> left;
  for (const db::Finding& finding : db::list_findings(stored, {})) left.push_back(finding.id);
  EXPECT_THAT(left, ElementsAre(1, 2, 3, 5, 6)) << "the bug's own, the two oldest and the two newest";
  EXPECT_EQ(db::get_bug(stored, 1).hits, 12);
}

TEST_F(Endurance, AKernelThatFaultsOnTheDeviceIsABugAndAWatchdogOrAShortageIsNot) {
  add_case("a", "fake_watchdog_finish");
  add_case("b", "fake_starve_launch");
  add_case("c", "fake_later_fault_finish");
  add_case("d", "fake_fault_finish");
  const CommandResult found = shell("FAKE_DRIVER_GPU=$PWD fuzz --kernels 4");
  db::Database stored = database();
  ASSERT_THAT(db::list_findings(stored, {}), SizeIs(1)) << found.out << found.err;
  EXPECT_THAT(db::get_bug(stored, 1).title, HasSubstr("the compiled kernel faults on the device"));
  EXPECT_EQ(shell(R"(clobber bugs export 1 -o bug && cd bug && cc repro.c -lOpenCL -lm || exit 9
                     OCL_ICD_VENDORS=$FAKE ./a.out)")
                .status,
            1);
}

TEST_F(Endurance, ACampaignWaitsForItsOnlyDeviceToComeBack) {
  add_case("a", "fake_abort_build");
  add_case("b", "harmless");
  const CommandResult result = shell(R"(
    export FAKE_DRIVER_GPU=$PWD; start; await '"bug"'
    echo fake_fault_finish fake_fault_build >requests; await 'is paused'
    : >requests; await 'works again'; await '"reduced"'; kill -INT $pid; wait $pid; status=$?; cat err >&2; exit $status)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.err.find("is paused"), result.err.rfind("is paused"));
  db::Database stored = database();
  EXPECT_THAT(db::list_bugs(stored), SizeIs(1));
}

TEST_F(Endurance, AStuckWorkerPausesItsDeviceWhileTheRestGoOn) {
  add_case("a", "fake_stick_finish, fake_fault_finish");
  add_case("b", "harmless");
  const ThreadHolder holder(scratch);
  // The worker is still stuck when the campaign ends.
  const CommandResult result = shell("FAKE_DRIVER_GPU=$PWD fuzz --target oclgrind --kernels 3");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, AllOf(HasSubstr("is paused"), HasSubstr("cannot be killed")));
  EXPECT_EQ(json_values(result.out, "pass").back(), "2");
  db::Database stored = database();
  EXPECT_THAT(db::list_findings(stored, {}), IsEmpty());
}

}  // namespace
}  // namespace clobber::testing
