#include "tools/cluster/merge.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <random>
#include <set>

#include "db/campaigns.hpp"
#include "db/copies.hpp"
#include "oracle/signature.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tests/tools/failures.hpp"
#include "tools/triage/filing.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;
using db::Author;
using db::FindingState;
using db::Status;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::SizeIs;

std::string bytes_of(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

Target target_named(const std::string& name) { return {.name = name, .fingerprint = {.platform = "A"}}; }

using testing::abort_with;

Failure wrong() {
  return {{.source = "kernel void k() {}\n"}, {.outcome = Outcome::Wrong, .signature = "wrong"}};
}

/// A database and the campaign that writes to it.
struct Site {
  explicit Site(const fs::path& path) : file(path), database(path, db::Access::Create) {
    database.query("PRAGMA synchronous = OFF");
  }
  Filed find(const Failure& failure, const std::string& target = "a") {
    if (!campaign) campaign = db::add_campaign(database, {.started = db::now()});
    db::save_tallies(database, *campaign, {{{}, {.kernels = ++kernels}}});
    return file_failure(database, target_named(target), failure, {campaign, db::Source::Generated});
  }
  db::Id reduce(db::Id id, const db::Names& constructs) {
    db::Finding finding = db::get_finding(database, id);
    finding.constructs = constructs;
    return *file_reduced(database, target_named("a"), finding, wrong(), {}).bug;
  }
  fs::path snapshot() {
    fs::path copy = fmt::format("{}.{}", file.string(), ++snapshots);
    db::write_copy(database, copy);
    return copy;
  }
  void merge(const Site& other) { merge_database(database, other.file); }
  db::Bug bug(db::Id id) { return db::get_bug(database, id); }
  db::Names rows(const std::string& sql) {
    db::Names lines;
    for (const db::Row& row : database.query(sql)) {
      std::string& line = lines.emplace_back();
      for (const db::Value& value : row) line += fmt::format("{}{} ", value.text(), value.real());
    }
    return lines;
  }
  /// Every row of every table.
  db::Names dump() {
    db::Names all;
    for (const db::Row& table : database.query("SELECT name FROM sqlite_schema WHERE type = 'table'"))
      std::ranges::copy(rows("SELECT * FROM " + table[0].text()), std::back_inserter(all));
    return all;
  }

  fs::path file;
  db::Database database;
  std::optional<db::Id> campaign;
  uint64_t kernels = 0;
  unsigned snapshots = 0;
};

/// Three sites that find, reduce, trim, decide and merge at random, and what must come of it.
class World {
 public:
  explicit World(unsigned seed) : random_(seed) {
    sites_.reserve(3);
    for (const char* name : {"a", "b", "c"}) sites_.emplace_back(folder.path() / name);
    for (int step = 0; step < 120; ++step) act(sites_[below(sites_.size())]);
    for (Site& site : sites_) files.push_back(site.snapshot());
  }
  void shuffle() { std::ranges::shuffle(files, random_); }

  testing::TemporaryFolder folder;
  /// Snapshots of all ages.
  std::vector<fs::path> files;
  uint64_t kernels = 0;
  uint64_t crashes = 0;
  uint64_t notes = 0;
  /// By key: the wrong results that were put in a bug, and the last of what a person said.
  std::set<std::string> filed;
  std::map<std::string, std::string> titles;
  std::map<std::string, Status> statuses;
  std::map<std::string, std::string> pins;

 private:
  size_t below(size_t limit) { return random_() % limit; }
  static std::string key_of(Site& site, db::Id finding) {
    return site.database.value("SELECT key FROM findings WHERE id = ?", {finding}).text();
  }

  void act(Site& site) {
    const size_t choice = below(20);
    if (choice < 8) {
      ++kernels;
      crashes += choice < 5 ? 1 : 0;
      site.find(choice < 5 ? abort_with(std::string(1, "xxyz"[below(4)])) : wrong());
    } else if (choice < 12) {
      resolve(site);
    } else if (choice < 16) {
      decide(site);
    } else if (choice < 18 || files.empty()) {
      files.push_back(site.snapshot());
    } else {
      merge_database(site.database, files[below(files.size())]);
    }
  }

  void resolve(Site& site) {
    auto waiting = db::list_findings(site.database, {.state = FindingState::Waiting});
    std::erase_if(waiting, [](const db::Finding& finding) { return finding.bug.has_value(); });
    const auto bugs = db::list_bugs(site.database);
    if (waiting.empty() || bugs.empty()) return;
    const db::Finding& finding = waiting[below(waiting.size())];
    const size_t choice = below(5);
    if (choice == 0) {
      shelve(site.database, finding, FindingState::Unrepeated);
      return db::trim_strays(site.database, finding.build, FindingState::Unrepeated, below(2));
    }
    filed.insert(key_of(site, finding.id));
    if (choice < 3) {
      const std::vector<db::Names> kinds{{"union"}, {"shift", "union"}, {"barrier", "barrier-in-loop"}};
      site.reduce(finding.id, kinds[below(kinds.size())]);
      return;
    }
    const db::Id bug = bugs[below(bugs.size())].id;
    file_duplicate(site.database, finding, bug);
    db::trim_duplicates(site.database, bug, below(3));
  }

  void decide(Site& site) {
    const auto bugs = db::list_bugs(site.database);
    if (bugs.empty()) return;
    const db::Bug& bug = bugs[below(bugs.size())];
    const db::Bug& other = bugs[below(bugs.size())];
    const auto findings = db::list_findings(site.database, {.bug = bug.id});
    const size_t choice = below(6);
    if (choice == 0) {
      db::add_event(site.database, bug.id, {.text = fmt::format("note {}", ++notes)});
    } else if (choice == 1) {
      db::set_title(site.database, bug.id, titles[bug.key] = fmt::format("title {}", random_()));
    } else if (choice == 2) {
      statuses[bug.key] = below(2) == 0 ? Status::Reported : Status::Ignored;
      db::add_event(site.database, bug.id, {.status = statuses[bug.key]});
    } else if (choice == 3 && findings.size() > 1) {
      const db::Id finding = findings[below(findings.size())].id;
      pins[key_of(site, finding)] = site.bug(db::split_bug(site.database, {finding})).key;
    } else if (choice > 3 && original_of(site.database, other.id) != bug.id) {
      db::merge_bugs(site.database, bug.id, other.id, Author::User);
      statuses.erase(bug.key);  // It may be half of a ring.
    }
  }

  std::mt19937 random_;
  std::vector<Site> sites_;
};

void expect_complete(Site& site, const World& world) {
  db::Database& database = site.database;
  uint64_t hits = 0;
  for (const db::Bug& bug : db::list_bugs(database)) {
    EXPECT_EQ(bug.status == Status::Duplicate, bug.duplicate_of.has_value());
    EXPECT_FALSE(site.bug(bug.duplicate_of.value_or(bug.id)).duplicate_of);
    EXPECT_EQ(bug.finding.has_value(), !db::list_findings(database, {.bug = bug.id}).empty());
    EXPECT_TRUE(!bug.finding || db::get_finding(database, *bug.finding).bug == bug.id);
    hits += bug.duplicate_of ? 0 : bug.hits;
  }
  EXPECT_EQ(hits, world.crashes + world.filed.size());
  EXPECT_EQ(db::load_tallies(database)[{}].kernels, world.kernels);
  EXPECT_THAT(site.rows("SELECT text FROM events WHERE text LIKE 'note%'"), SizeIs(world.notes));
  for (const auto& [key, title] : world.titles) EXPECT_EQ(db::find_bug(database, key)->title, title);
  for (const auto& [key, status] : world.statuses) EXPECT_EQ(db::find_bug(database, key)->status, status);
  for (const auto& [key, bug] : world.pins) {
    EXPECT_EQ(database.value("SELECT bug FROM findings WHERE key = ? AND pinned", {key}).integer(),
              db::find_bug(database, bug)->id);
  }
  EXPECT_THAT(site.rows("PRAGMA foreign_key_check"), SizeIs(0));
}

TEST(MergeProperty, AnyOrderAndAnyRepetitionCountEverythingOnce) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    World world(seed);
    Site one(world.folder.path() / "one");
    Site other(world.folder.path() / "other");
    Site half(world.folder.path() / "half");
    for (const fs::path& file : world.files) {
      const db::Names before = one.rows("SELECT id, key FROM bugs ORDER BY id");
      merge_database(one.database, file);
      ASSERT_EQ(one.rows(fmt::format("SELECT id, key FROM bugs ORDER BY id LIMIT {}", before.size())),
                before);
    }
    world.shuffle();
    for (size_t i = 0; i < world.files.size(); ++i)
      merge_database((i % 2 ? half : other).database, world.files[i]);
    other.merge(half);
    expect_complete(one, world);
    expect_complete(other, world);
    for (const char* sql :
         {"SELECT key, (SELECT total(count) FROM hits WHERE bug = id) FROM bugs ORDER BY key",
          "SELECT f.key, b.key, state FROM findings f LEFT JOIN bugs b ON b.id = bug ORDER BY f.key"}) {
      EXPECT_EQ(one.rows(sql), other.rows(sql));
    }
    const db::Names merged = other.dump();
    for (const fs::path& file : world.files) merge_database(other.database, file);
    EXPECT_EQ(other.dump(), merged);
  }
}

class Merge : public ::testing::Test {
 protected:
  testing::CommandResult run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "merge");
    return testing::run_clobber(arguments, folder.path());
  }

  testing::TemporaryFolder folder;
  Site main{folder.path() / "clobber.db"};
  Site shard{folder.path() / "shard.db"};
};

TEST_F(Merge, OneBugFoundTwiceIsOneBug) {
  for (Site* site : {&main, &shard}) site->find(abort_with("x"));
  const db::Id by_value = main.reduce(main.find(wrong()).finding, {"struct-by-value"});
  shard.reduce(shard.find(wrong()).finding, {"loop", "struct-by-value"});
  shard.reduce(shard.find(wrong()).finding, {"barrier", "barrier-in-loop"});
  // The main database has seen its first crash on target b too.
  db::set_signature(main.database, "b", abort_with("renamed").judgement.signature, 1);
  shard.find(abort_with("renamed"), "b");

  const auto result = run({"shard.db", "--json"});
  EXPECT_THAT(testing::json_values(result.out, "bugs"), ElementsAre("1")) << result.err;
  EXPECT_THAT(testing::json_values(result.out, "all_bugs"), ElementsAre("3"));
  EXPECT_EQ(main.bug(1).hits, 3);
  EXPECT_EQ(main.bug(by_value).hits, 2);
  EXPECT_THAT(testing::json_values(run({".", "--json"}).out, "bugs"), ElementsAre("0"));
}

TEST_F(Merge, WhatOneDatabaseKeptApartStaysApart) {
  const db::Id first = shard.reduce(shard.find(wrong()).finding, {"union"});
  shard.reduce(shard.find(wrong()).finding, {"barrier", "barrier-in-loop"});
  const db::Id later = shard.find(wrong()).finding;
  db::move_finding(shard.database, later, first, Author::User);
  shard.reduce(later, {"barrier", "barrier-in-loop"});
  main.merge(shard);
  EXPECT_FALSE(main.bug(2).duplicate_of);
}

TEST_F(Merge, AFindingThatOneSideFiledTakesThatSidesState) {
  main.find(abort_with("x"));
  const db::Finding finding = db::get_finding(main.database, main.find(wrong()).finding);
  shard.merge(main);
  shelve(main.database, finding, FindingState::Unrepeated);
  file_duplicate(shard.database, finding, 1);
  db::split_bug(shard.database, {finding.id});
  main.merge(shard);
  EXPECT_EQ(db::get_finding(main.database, finding.id).state, FindingState::Duplicate);
  EXPECT_EQ(main.bug(2).hits, 1);
}

TEST_F(Merge, APersonOutranksWhatClobberDidUnawares) {
  main.find(abort_with("x"));
  db::add_event(main.database, 1, {.status = Status::Fixed});
  shard.merge(main);
  db::add_event(main.database, 1, {.status = Status::Reported, .text = "https://example.org/1"});
  db::add_event(shard.database, 1, {.author = Author::Clobber, .status = Status::Regressed});
  main.merge(shard);
  shard.merge(main);
  for (Site* site : {&main, &shard}) {
    EXPECT_EQ(site->bug(1).status, Status::Reported);
    EXPECT_EQ(site->bug(1).link, "https://example.org/1");
  }
  db::add_event(shard.database, 1, {.author = Author::Clobber, .status = Status::Fixed});
  main.merge(shard);
  EXPECT_EQ(main.bug(1).status, Status::Fixed);
}

TEST_F(Merge, OfOppositeMergesTheLaterStandsUnderOurNumbers) {
  for (const char* name : {"x", "y"}) main.find(abort_with(name));
  for (const char* name : {"y", "x"}) shard.find(abort_with(name));
  db::add_event(main.database, 2, {.status = Status::Reported});
  db::merge_bugs(main.database, 2, 1, Author::User);
  db::merge_bugs(shard.database, 2, 1, Author::User);
  main.merge(shard);
  EXPECT_EQ(main.bug(1).duplicate_of, 2);
  EXPECT_EQ(main.bug(2).status, Status::Reported);
  EXPECT_THAT(db::list_events(main.database, 1), Contains(Field(&db::Event::text, "of bug 2")));
}

TEST_F(Merge, ReductionsCarryOverFromWhereTheyGot) {
  const db::Id finding = shard.find(abort_with("x")).finding;
  const fs::path fresh = shard.snapshot();
  db::FindingCase texts = db::get_case(shard.database, finding);
  texts.reduced = "kernel void half() {}\n";
  texts.tokens_after = 7;
  db::update_case(shard.database, finding, texts);
  for (const fs::path& file : {fresh, shard.file, fresh}) merge_database(main.database, file);
  EXPECT_EQ(db::get_finding(main.database, 1).state, FindingState::Waiting);
  EXPECT_EQ(db::get_case(main.database, 1).reduced, texts.reduced);

  file_reduced(shard.database, target_named("a"), db::get_finding(shard.database, finding), abort_with("x"),
               {.switches = {{.name = "cure", .cures = true}}});
  main.merge(shard);
  EXPECT_TRUE(main.bug(1).reduced);
  EXPECT_THAT(db::list_switches(main.database, 1), SizeIs(1));
}

TEST_F(Merge, SteeringFollowsItsBug) {
  main.find(abort_with("x"));
  shard.find(abort_with("y"));
  db::save_steering(main.database, "a", {{"tests", 10}, {"pressure bug-1", 1}, {"pressure slow", 2}});
  db::save_steering(shard.database, "a", {{"tests", 20}, {"pressure bug-1", 3}, {"pressure slow", 4}});
  main.merge(shard);
  EXPECT_THAT(db::load_steering(main.database, "a"),
              ::testing::IsSupersetOf(db::SteeringState{
                  {"tests", 20}, {"pressure bug-1", 1}, {"pressure bug-2", 3}, {"pressure slow", 4}}));
}

TEST_F(Merge, AKilledCampaignsFilesAreReadAndLeftAsTheyWere) {
  shard.find(abort_with("x"));
  for (const std::string end : {"", "-wal"})
    fs::copy_file(shard.file.string() + end, folder.path() / ("killed.db" + end));
  const auto bytes = [&] {
    return bytes_of(folder.path() / "killed.db") + bytes_of(folder.path() / "killed.db-wal");
  };
  const std::string before = bytes();
  EXPECT_EQ(run({"killed.db"}).status, 0);
  EXPECT_EQ(main.bug(1).hits, 1);
  EXPECT_TRUE(bytes() == before);
}

TEST_F(Merge, BadInputChangesNothing) {
  shard.find(abort_with("x"));
  folder.write("empty/notes.txt", "not a database\n");
  const std::map<std::string, std::string> mistakes{{"missing.db", "no such file"},
                                                    {"empty", "no .db file"},
                                                    {"empty/notes.txt", "database; leave it out"}};
  for (const auto& [input, words] : mistakes) {
    const auto result = run({"shard.db", input});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(words));
  }
  EXPECT_THAT(run({"clobber.db"}).err, HasSubstr("itself"));
  shard.database.query("PRAGMA foreign_keys = OFF");
  shard.database.query("UPDATE signatures SET bug = 9");
  EXPECT_THAT(run({"shard.db"}).err, HasSubstr("shard.db is not merged: it is damaged"));
  EXPECT_THAT(db::list_bugs(main.database), SizeIs(0));
}

}  // namespace
}  // namespace clobber
