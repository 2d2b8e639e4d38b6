#include <gmock/gmock.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "db/builds.hpp"
#include "db/campaigns.hpp"
#include "db/life_cycle.hpp"
#include "tests/support/files.hpp"

namespace clobber::db {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

std::string bytes_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

class DatabaseFile : public ::testing::Test {
 protected:
  void expect_refused(const std::string& words) {
    const std::string before = bytes_of(file);
    for (const Access access : {Access::Read, Access::Write, Access::Create}) {
      EXPECT_THAT([&] { Database(file, access); }, ThrowsMessage<InputError>(HasSubstr(words)));
    }
    EXPECT_EQ(bytes_of(file), before);
    EXPECT_EQ(files(), 1);
  }
  ptrdiff_t files() const { return std::distance(std::filesystem::directory_iterator(folder.path()), {}); }

  testing::TemporaryFolder folder;
  std::filesystem::path file = folder.path() / "odd?name#%41.db";
};

TEST_F(DatabaseFile, OnlyCreateMakesAFile) {
  EXPECT_THAT([&] { Database(file, Access::Read); },
              ThrowsMessage<InputError>(HasSubstr("no such database")));
  EXPECT_THROW(Database(file, Access::Write), InputError);
  EXPECT_EQ(files(), 0);
  EXPECT_EQ(Database(file, Access::Create).value("PRAGMA journal_mode").text(), "wal");
  EXPECT_THAT(
      [&] {
        Database reader(file, Access::Read);
        add_build(reader, {});
      },
      ThrowsMessage<InputError>(HasSubstr("readonly")));
  EXPECT_TRUE(std::filesystem::exists(file));
  EXPECT_EQ(files(), 1);
}

TEST_F(DatabaseFile, TextIsRefused) {
  for (const char* text : {"x", "kernel void k() {}\n"}) {
    folder.write(file.filename().string(), text);
    expect_refused("not a Clobber database");
  }
}

TEST_F(DatabaseFile, AnotherProgramsDatabaseIsRefused) {
  Database(file, Access::Create).query("PRAGMA application_id = 0");
  expect_refused("not a Clobber database");
}

TEST_F(DatabaseFile, ANewerSchemaIsRefused) {
  Database(file, Access::Create).query("PRAGMA user_version = 1000");
  expect_refused("newer Clobber");
}

TEST_F(DatabaseFile, ConnectionsThatRaceFromTheStartNeverShareASeed) {
  std::vector<uint64_t> firsts(40);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (size_t t = 0; t < 4; ++t) {
      threads.emplace_back([&, t] {
        Database database(file, Access::Create);
        for (size_t i = 0; i < 10; ++i) firsts[t * 10 + i] = reserve_seeds(database, "1", 5);
      });
    }
  }
  std::ranges::sort(firsts);
  for (size_t i = 0; i < firsts.size(); ++i) EXPECT_EQ(firsts[i], i * 5);
}

class Tracker : public DatabaseFile {
 protected:
  Id new_bug(const std::string& key) {
    Bug bug{.key = key, .build = build, .outcome = "crash", .title = "title of " + key};
    bug.id = add_bug(database, bug);
    bug.finding = new_finding(bug.id, FindingState::Reduced);
    update_bug(database, bug);
    return bug.id;
  }
  Id new_finding(std::optional<Id> bug, FindingState state = FindingState::Duplicate) {
    return add_finding(database, {.bug = bug, .build = build, .state = state}, {.original = "source"});
  }

  Database database{file, Access::Create};
  Id build = add_build(database, {.target = "pocl", .driver = "3.1", .environment = {"A=1", "B=2"}});
};

TEST_F(Tracker, ABuildIsKnownByItsFingerprint) {
  Build same = get_build(database, build);
  EXPECT_THAT(same.environment, ElementsAre("A=1", "B=2"));
  same.library = "/moved/libpocl.so";
  EXPECT_EQ(add_build(database, same), build);
  same.driver = "7.1";
  EXPECT_NE(add_build(database, same), build);
  EXPECT_THAT(list_builds(database), SizeIs(2));
}

TEST_F(Tracker, TextComesBackByteForByte) {
  using namespace std::string_literals;
  const std::string odd = "'); DROP TABLE bugs; --\0\xff\n"s;
  const Id id = add_finding(database, {.build = build, .detail = odd, .constructs = {"a b", "c"}},
                            {.original = odd, .evidence = "007"});
  EXPECT_EQ(get_finding(database, id).detail, odd);
  EXPECT_THAT(get_finding(database, id).constructs, ElementsAre("a b", "c"));
  EXPECT_EQ(get_case(database, id).best(), odd);
  EXPECT_EQ(get_case(database, id).best_evidence(), "007");
}

TEST_F(Tracker, WorkThatIsNotCommittedIsUndone) {
  Transaction outer(database);
  new_bug("kept");
  {
    const Transaction inner(database);
    new_bug("undone");
  }
  outer.commit();
  EXPECT_TRUE(find_bug(database, "kept"));
  EXPECT_FALSE(find_bug(database, "undone"));
}

TEST_F(Tracker, TrimmingKeepsTheHits) {
  const Id bug = new_bug("a");
  for (int i = 0; i < 9; ++i) new_finding(bug);
  for (int i = 0; i < 5; ++i) new_finding({}, FindingState::Waiting);
  trim_duplicates(database, bug, 3);
  trim_strays(database, build, FindingState::Waiting, 2);
  EXPECT_THAT(list_findings(database, {.bug = bug}), SizeIs(4));
  EXPECT_THAT(list_findings(database, {.state = FindingState::Waiting, .target = "pocl"}), SizeIs(2));
  EXPECT_EQ(database.value("SELECT count(*) FROM cases").integer(), 6);
  EXPECT_EQ(get_bug(database, bug).hits, 10);
  EXPECT_TRUE(get_bug(database, bug).reduced);
}

TEST_F(Tracker, MergesAddUpAndCanBeUndone) {
  const Id a = new_bug("a");
  const Id b = new_bug("b");
  const Id c = new_bug("c");
  merge_bugs(database, c, b, Author::User);
  merge_bugs(database, b, a, Author::User);
  EXPECT_EQ(get_bug(database, c).duplicate_of, a);
  EXPECT_EQ(get_bug(database, a).hits, 3);
  EXPECT_THROW(merge_bugs(database, a, c, Author::User), InputError);
  add_event(database, b, {.status = Status::Open});
  EXPECT_EQ(get_bug(database, a).hits, 2);
}

TEST_F(Tracker, AUsersDecisionsOutlastClobbers) {
  const Id a = new_bug("a");
  const Id moved = new_finding(a);
  const Id b = split_bug(database, {moved});
  move_finding(database, moved, a, Author::Clobber);
  EXPECT_EQ(get_finding(database, moved).bug, b);
  EXPECT_EQ(get_bug(database, a).hits, 1);
  EXPECT_THROW(split_bug(database, {moved}), InputError);
  EXPECT_THAT(list_bugs(database), SizeIs(2));

  add_event(database, a, {.status = Status::Reported, .text = "https://example.org/1"});
  add_event(database, a, {.status = Status::Ignored});
  add_event(database, a, {.author = Author::Clobber, .status = Status::Fixed, .build = build});
  set_title(database, a, "mine");
  Bug bug = get_bug(database, a);
  bug.title = "automatic";
  update_bug(database, bug);
  bug = get_bug(database, a);
  EXPECT_EQ(bug.status, Status::Ignored);
  EXPECT_EQ(bug.link, "https://example.org/1");
  EXPECT_EQ(bug.title, "mine");
  EXPECT_THAT(list_events(database, a), SizeIs(3));
}

TEST_F(Tracker, CampaignsKeepTheirFiguresAndWhatTheyLearnt) {
  const Tally tally{.kernels = 5, .pass = 4, .crash = 1, .builds = 9, .bugs = 1, .cpu_seconds = 1.5};
  const Id first = add_campaign(database, {.seed = ~uint64_t{0}});
  const Id second = add_campaign(database, {});
  for (const Id campaign : {first, first, second})
    save_tallies(database, campaign, {{{"pocl", "goto"}, tally}});
  add_sample(database, first, {now(), tally});
  save_steering(database, "pocl", {{"goto", 0.25}});
  finish_campaign(database, first);

  EXPECT_EQ(load_tallies(database, first).at({"pocl", "goto"}), tally);
  EXPECT_EQ(load_tallies(database).at({"pocl", "goto"}).kernels, 10);
  EXPECT_EQ(list_samples(database, first).at(0).tally, tally);
  EXPECT_EQ(load_steering(database, "pocl").at("goto"), 0.25);
  EXPECT_EQ(list_campaigns(database).at(0).seed, ~uint64_t{0});
  EXPECT_TRUE(list_campaigns(database).at(0).finished);
}

}  // namespace
}  // namespace clobber::db
