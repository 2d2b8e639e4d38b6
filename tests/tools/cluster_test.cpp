#include <fmt/format.h>
#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "db/builds.hpp"
#include "db/life_cycle.hpp"
#include "tests/tools/local_slurm.hpp"
#include "tools/campaign/console.hpp"
#include "tools/cluster/publisher.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using testing::CommandResult;
using ::testing::Each;
using ::testing::ElementsAre;
using testing::eventually;
using ::testing::Field;
using ::testing::HasSubstr;
using testing::json_values;
using ::testing::Not;
using ::testing::SizeIs;
using Words = std::vector<std::string>;

/// What a shell, sbatch or Slurm's file name patterns might take for more than text.
constexpr const char* odd_name = "it's \"$(touch hit)\" `touch hit` #%a;*";

class Cluster : public ::testing::Test {
 protected:
  CommandResult clobber(const Words& arguments, const Words& environment = {}) {
    return testing::run_clobber(arguments, folder.path(), environment);
  }
  /// With cheap kernels on one driver.
  CommandResult campaign(Words arguments, const Words& environment = {}) {
    arguments.insert(arguments.end(),
                     {"--json", "--jobs", "1", "--seed", "1", "-t", "oclgrind", "--source", "generated",
                      "--without", "barriers,loops,structs,vectors,floating-point"});
    return clobber(arguments, environment);
  }
  /// 0 if there is no such file yet.
  int64_t number_in(const fs::path& file, const std::string& sql) {
    if (!fs::exists(folder.path() / file)) return 0;
    return db::Database(folder.path() / file, db::Access::Read).value(sql).integer();
  }
  int64_t kernels_in(const fs::path& file) {
    return number_in(file, "SELECT sum(kernels) FROM tallies WHERE target = '' AND feature = ''");
  }
  int64_t seed_block_of(const fs::path& file) {
    return number_in(file, "SELECT next >> 32 FROM seed_streams");
  }

  testing::TemporaryFolder folder;
};

TEST_F(Cluster, TwoShardsOnSlurmSurviveARequeueAndMerge) {
  folder.write(fmt::format("cases {}/crash.cl", odd_name),
               read_text(testing::source_path("tests/cases/defects/clang_block_paren_segv.cl")));
  ASSERT_EQ(campaign({"fuzz", "--kernels", "1"}).status, 0);
  const testing::LocalSlurm slurm;
  const CommandResult refused = campaign({"submit", "-o", "refused", "-p", "no-such"}, slurm.environment());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("invalid partition"));
  EXPECT_FALSE(fs::exists(folder.path() / "refused"));

  const CommandResult submitted = campaign({"submit", "--shards", "2", "--time", "8m", "-p", "spare", "-o",
                                            odd_name, "--corpus", fmt::format("cases {}", odd_name)},
                                           slurm.environment());
  ASSERT_EQ(submitted.status, 0) << submitted.err;
  EXPECT_EQ(slurm.run({"squeue", "--noheader", "--array", "--format=%P"}).out, "spare\nspare\n");
  const std::string first_task = json_values(submitted.out, "job").at(0) + "_1";
  const fs::path one = fs::path(odd_name) / "shard-1.db";
  const fs::path two = fs::path(odd_name) / "shard-2.db";
  const auto log = [&] { return read_text(folder.path() / odd_name / "shard-1.log"); };
  const std::string crashes =
      "SELECT sum(count) FROM hits WHERE bug IN (SELECT bug FROM findings WHERE source = 'user')";
  ASSERT_TRUE(eventually([&] { return number_in(one, crashes) != 0 && number_in(two, crashes) != 0; }))
      << log();
  fs::copy_file(folder.path() / one, folder.path() / "early.db");
  ASSERT_EQ(clobber({"merge", odd_name}).status, 0);
  const std::string bug =
      std::to_string(number_in("clobber.db", "SELECT bug FROM findings WHERE source = 'user'"));
  ASSERT_EQ(clobber({"bugs", "status", bug, "reported"}).status, 0);

  ASSERT_EQ(slurm.run({"scontrol", "requeue", first_task}).status, 0);
  ASSERT_TRUE(eventually([&] {
    const std::string text = log();
    return text.find("fuzzing", text.find("goes on from")) != std::string::npos;
  })) << log()
      << slurm.run({"squeue", "--long"}).out;
  ASSERT_TRUE(slurm.cancel_all());

  const CommandResult merged = clobber({"merge", two, one, "early.db", one});
  ASSERT_EQ(merged.status, 0) << merged.err;
  db::Database main(folder.path() / "clobber.db", db::Access::Read);
  EXPECT_THAT(db::list_campaigns(main), AllOf(SizeIs(4), Each(Field(&db::Campaign::finished, true))))
      << log();
  EXPECT_EQ(kernels_in("clobber.db"), kernels_in(one) + kernels_in(two) - 1) << "both began with main's one";
  EXPECT_EQ(number_in("clobber.db", crashes), number_in(one, crashes) + number_in(two, crashes));
  EXPECT_EQ(number_in("clobber.db", "SELECT count(DISTINCT bug) FROM findings WHERE source = 'user'"), 1);
  EXPECT_EQ(db::get_bug(main, std::stoi(bug)).status, db::Status::Reported);
  EXPECT_THAT((std::vector{seed_block_of("early.db"), seed_block_of(two), seed_block_of(one)}),
              ElementsAre(1, 2, 4));
  EXPECT_EQ(db::Database(folder.path() / one, db::Access::Read).value("PRAGMA journal_mode").text(),
            "delete");
  EXPECT_FALSE(fs::exists(folder.path() / "hit"));
}

TEST_F(Cluster, ADryRunPrintsTheScriptAndMakesNothing) {
  const CommandResult result =
      clobber({"submit", "--dry-run", "--shards", "8", "--time", "90s", "-j", "4", "--gpus", "a100:1",
               "--sbatch=--comment=a \"b\"", "-t", "a b", "--stats", "--seed", "7"});
  for (const char* part : {"\n#SBATCH --array=1-8\n", "\n#SBATCH --time=7\n", "\n#SBATCH --cpus-per-task=4\n",
                           "\n#SBATCH --gpus=a100:1\n", R"(#SBATCH "--comment=a \"b\"")",
                           " --time 90s --jobs 4 --seed 7 --target 'a b' --stats --from none\n"}) {
    EXPECT_THAT(result.out, HasSubstr(part));
  }
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Cluster, BadInputIsRefusedAndMakesNothing) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"submit"}, "sbatch is not on the PATH"},
      {{"submit", "--shards", "0"}, "--shards"},
      {{"submit", "--with", "no-such-feature"}, "no-such-feature"},
      {{"submit", "--corpus", "missing"}, "missing"},
      {{"submit", "-p", "a\ntouch hit"}, "line break"},
      {{"submit", "--sbatch", "qos=low"}, "--sbatch"},
      {{"submit", "-o", "/"}, "not an empty folder"},
      {{"fuzz", "--shard", "3/2"}, "--shard"},
      {{"fuzz", "--shard", "1"}, "--shard"},
      {{"fuzz", "--from", "a.db"}, "--shard"},
      {{"fuzz", "--shard", "1/2", "-t", "oclgrind", "--from", "missing.db"}, "missing.db"},
      {{"fuzz", "--shard", "1/2", "-t", "oclgrind", "--db", "missing/a.db"}, "missing/a.db: cannot write"}};
  for (const auto& [arguments, words] : mistakes) {
    const CommandResult result = clobber(arguments, {"PATH=" + folder.path().string()});
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, HasSubstr(words));
  }
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Cluster, AShardKeepsToWhatIsLeftOfItsLimits) {
  ASSERT_EQ(campaign({"fuzz", "--kernels", "2"}).status, 0);
  ASSERT_EQ(campaign({"fuzz", "--shard", "0/2", "--kernels", "2"}).status, 0);
  EXPECT_EQ(json_values(campaign({"fuzz", "--shard", "0/2", "--kernels", "3"}).out, "kernels").back(), "1");
  EXPECT_EQ(kernels_in("shard-0.db"), 5);
  EXPECT_EQ(kernels_in("clobber.db"), 2);

  db::Database(folder.path() / "shard-0.db", db::Access::Write)
      .query("UPDATE campaigns SET started = updated - 1800");
  const CommandResult spent = campaign({"fuzz", "--shard", "0/2", "--time", "1h"});
  EXPECT_EQ(spent.status, 0);
  EXPECT_THAT(spent.err, HasSubstr("used up its time"));
  EXPECT_THAT(campaign({"fuzz", "--shard", "0/2", "--time", "61m", "--kernels", "3"}).err,
              Not(HasSubstr("used up")));

  EXPECT_THAT(campaign({"fuzz", "--shard", "1/2", "--db", "shard-0.db"}).err,
              HasSubstr("belongs to shard 0/2"));
  EXPECT_THAT(campaign({"fuzz", "--shard", "1/2", "--db", "./clobber.db"}).err, HasSubstr("not a shard's"));
}

TEST_F(Cluster, WaitingFindingsAreDealtOutAmongTheShards) {
  const std::string target = json_values(campaign({"fuzz", "--kernels", "1"}).out, "target").at(0);
  db::Database main(folder.path() / "clobber.db", db::Access::Write);
  const std::string text = read_text(testing::source_path("tests/cases/defined/atomic_sum.cl"));
  for (int i = 0; i < 2; ++i) {
    db::add_finding(main, {.build = db::add_build(main, {.target = target}), .outcome = "wrong"},
                    {.original = text});
  }
  const std::string waiting = "SELECT count(*) FROM findings WHERE state = 'waiting'";
  for (const std::string number : {"1", "2"}) {
    ASSERT_EQ(campaign({"fuzz", "--shard", number + "/2", "--kernels", "0"}).status, 0);
    EXPECT_EQ(number_in("shard-" + number + ".db", waiting), 1);
  }
  ASSERT_EQ(clobber({"merge", "."}).status, 0);
  EXPECT_EQ(main.value(waiting).integer(), 0);
}

class Publishing : public Cluster {
 protected:
  db::Database with_campaign(const fs::path& file) {
    db::Database database(folder.path() / file, db::Access::Create);
    db::add_campaign(database, {});
    return database;
  }
  int64_t campaigns_in(const fs::path& file) { return number_in(file, "SELECT count(*) FROM campaigns"); }
  /// File times are coarser than a test is fast.
  void touch() { fs::last_write_time(snapshot, fs::last_write_time(snapshot) + std::chrono::seconds(2)); }

  Console console{Console::Format::Text, std::nullopt};
  std::stop_source running;
  fs::path snapshot = folder.path() / "out" / "shard.db";
  fs::path draft = folder.write("out/.shard.db.draft-of-a-killed-run", "");
  Publisher publisher{with_campaign("working.db"), snapshot, {.writer = "first"}, console, running};
};

TEST_F(Publishing, AStopPublishesAtOnce) {
  EXPECT_FALSE(fs::exists(draft));
  with_campaign("working.db");
  running.request_stop();
  EXPECT_TRUE(eventually([&] { return campaigns_in(snapshot) == 2; }));
}

TEST_F(Publishing, AnEditOfTheSnapshotIsKept) {
  with_campaign(snapshot);
  touch();
  with_campaign("working.db");
  publisher.finish();
  EXPECT_EQ(campaigns_in(snapshot), 3);
}

TEST_F(Publishing, ARunThatWasReplacedStepsAside) {
  const Publisher second(with_campaign("second.db"), snapshot, {.writer = "second"}, console, {});
  touch();
  with_campaign("working.db");
  publisher.finish();
  EXPECT_TRUE(running.stop_requested());
  EXPECT_EQ(campaigns_in(snapshot), 1);
  EXPECT_EQ(campaigns_in("out/shard-first.db"), 2);
}

}  // namespace
}  // namespace clobber
