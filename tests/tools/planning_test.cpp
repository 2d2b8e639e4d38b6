// Steering, shares, the backlog and the planner, against simulated targets.

#include <gmock/gmock.h>

#include <random>

#include "tools/campaign/planner.hpp"

namespace clobber {
namespace {

using ::testing::ElementsAre;

bool has(const db::Names& names, const std::string& name) { return std::ranges::count(names, name) != 0; }

/// A generator of forty features, each in 40% of the tests, and a target with one bug.
class Simulation {
 public:
  /// The share of `tests` that hit the bug.
  double run(int tests, const std::function<bool(const db::Names&)>& triggers) {
    int hits = 0;
    for (int i = 0; i < tests; ++i) {
      db::Names features;
      for (int f = 0; f < 40; ++f) {
        const std::string name = "f" + std::to_string(f);
        if (static_cast<double>(random_() % 1000) < 400 * bias(name)) features.push_back(name);
      }
      steering.note_test(features);
      if (triggers(features)) {
        steering.note_hit("bug", features);
        ++hits;
      }
      bias_ = steering.bias();
    }
    return static_cast<double>(hits) / tests;
  }
  double bias(const std::string& feature) const { return bias_.contains(feature) ? bias_.at(feature) : 1; }

  Steering steering;

 private:
  Bias bias_;
  std::mt19937 random_{1};
};

TEST(Steering, LowersTheTriggerAndLeavesTheRest) {
  Simulation simulation;
  const auto bug = [](const db::Names& features) { return has(features, "f7"); };
  simulation.run(50, bug);
  const double rate = simulation.run(400, bug);
  EXPECT_LT(rate, 0.04);
  EXPECT_GT(rate, 0) << "the trigger must still be sampled";
  for (int f = 8; f < 40; ++f) EXPECT_GT(simulation.bias("f" + std::to_string(f)), 0.8) << f;
}

TEST(Steering, CopesWithTwoTriggersOfOneBug) {
  Simulation simulation;
  const auto bug = [](const db::Names& f) { return has(f, "f1") || (has(f, "f2") && has(f, "f3")); };
  // Unsteered, half of the tests hit it.
  simulation.run(100, bug);
  EXPECT_LT(simulation.run(400, bug), 0.15);
}

TEST(Steering, ForgetsABugThatIsGone) {
  Simulation simulation;
  simulation.run(100, [](const db::Names& features) { return has(features, "f7"); });
  simulation.run(1000, [](const db::Names&) { return false; });
  EXPECT_EQ(simulation.bias("f7"), 1);
}

TEST(Steering, IsTheSameAfterStoring) {
  Simulation simulation;
  simulation.run(100, [](const db::Names& features) { return has(features, "f7"); });
  const Steering restored(simulation.steering.state());
  EXPECT_EQ(restored.bias(), simulation.steering.bias());
  EXPECT_EQ(restored.state(), simulation.steering.state());
}

TEST(Steering, AReducedCasePointsAtItsFeatures) {
  ConstructOrigins origins;
  origins.note_case({"union", "loop"}, {"unions", "loops", "shifts"});
  origins.note_case({"union"}, {"unions"});
  origins.note_case({"loop"}, {"loops", "shifts"});
  EXPECT_THAT(origins.features_behind({"union", "never-seen"}), ElementsAre("unions"));

  Steering steering;
  for (int i = 0; i < 30; ++i)
    steering.note_test(i % 3 == 0 ? db::Names{"unions", "shifts"} : db::Names{"loops"});
  steering.note_hit("bug", {"unions", "shifts"});
  steering.note_needs("bug", {"unions"});
  EXPECT_LT(steering.bias().at("unions"), steering.bias().at("shifts") - 0.2);
}

TEST(Shares, FollowYieldButStarveNobody) {
  Shares shares;
  shares.add({0}, 1);
  shares.add({1}, 1);
  std::array<int, 2> seconds{};
  for (int i = 0; i < 1000; ++i) {
    const Arm arm = *shares.pick([](Arm) { return true; });
    shares.charge(arm, Seconds(1));
    if (++seconds.at(arm.target) % 10 == 0 && arm.target == 0) shares.reward(arm);
  }
  EXPECT_GT(seconds[0], 700);
  EXPECT_GT(seconds[1], 100);
  EXPECT_FALSE(shares.pick([](Arm) { return false; }));
}

TEST(Backlog, RanksByNoveltyAndStaysBounded) {
  Backlog backlog;
  backlog.add({.finding = 1, .size = 100, .constructs = {"barrier", "loop", "union"}});
  backlog.add({.finding = 2, .size = 9000, .constructs = {"loop", "union"}});
  backlog.set_known(0, {{.bug = 7, .constructs = {"barrier", "loop"}}});
  EXPECT_EQ(backlog.novelty(backlog.items().front()), 0.5);
  backlog.note_duplicate(7);
  EXPECT_LT(backlog.novelty(backlog.items().front()), 0.5);
  EXPECT_EQ(backlog.novelty(backlog.items().back()), 1);

  for (db::Id id = 3; id < 100; ++id)
    backlog.add({.finding = id, .size = 8000, .constructs = {"barrier", "loop"}});
  EXPECT_EQ(backlog.items().size(), Backlog::most_vague);
  EXPECT_EQ(backlog.take([&](const Pending& item) { return backlog.novelty(item); })->finding, 2);
}

class Planning : public ::testing::Test {
 protected:
  Task next() {
    return planner.next([](size_t) { return false; });
  }
  void pass_test(Seconds cpu) {
    planner.finish(std::get<task::Test>(next()), {.fate = TestReport::Fate::Ran, .outcome = Outcome::Pass},
                   {cpu});
  }

  CampaignSettings settings{.targets = {{.name = "only"}}, .sources = {db::Source::Generated}};
  Planner planner{settings, {{}}};
};

TEST_F(Planning, ASickTargetIsPausedOnce) {
  EXPECT_TRUE(planner.finish(std::get<task::Checkup>(next()), false, {}));
  EXPECT_TRUE(std::holds_alternative<task::Quit>(next()));
  EXPECT_EQ(planner.snapshot(false).paused, 1);
}

TEST_F(Planning, ProbableDuplicatesGetASmallShare) {
  EXPECT_FALSE(planner.finish(std::get<task::Checkup>(next()), true, {}));
  planner.set_known(0, {{.bug = 1, .constructs = {"barrier"}}});
  for (db::Id finding = 1; planner.snapshot(false).spending.total() < Seconds(1000); ++finding) {
    planner.note_found({.finding = finding, .constructs = {"barrier", "loop"}});
    Task task = next();
    if (auto* probe = std::get_if<task::Probe>(&task)) {
      planner.finish(std::move(*probe), {}, {Seconds(0.5)});
    } else if (const auto* resolve = std::get_if<task::Resolve>(&task)) {
      planner.finish(*resolve, {.filed = {.bug = 1, .state = db::FindingState::Duplicate}}, {Seconds(10)});
    } else {
      planner.finish(std::get<task::Test>(task), {}, {Seconds(2)});
    }
  }
  const Snapshot snapshot = planner.snapshot(false);
  EXPECT_GT(snapshot.tallies.at({}).known, 0) << "some must be reduced, in case they are new";
  EXPECT_LT(snapshot.spending[Activity::Duplicates], Seconds(100));

  planner.note_found({.finding = -1, .constructs = {"union"}});
  EXPECT_EQ(std::get<task::Resolve>(next()).pending.finding, -1);
}

TEST_F(Planning, AHangIsReducedThoughSlowTestsKeepComing) {
  planner.finish(std::get<task::Checkup>(next()), true, {});
  planner.note_found({.finding = 5, .bug = 1, .outcome = Outcome::Hang});
  bool reduced = false;
  while (!reduced && planner.snapshot(false).spending.total() < std::chrono::hours(1)) {
    planner.note_slow({.failure = {.run = {.stage = Stage::Build}}});
    const Task task = next();
    if (const auto* follow_up = std::get_if<task::FollowUp>(&task)) {
      planner.finish(*follow_up, Outcome::Pass, {Seconds(15)});
    } else if (const auto* test = std::get_if<task::Test>(&task)) {
      planner.finish(*test, {}, {Seconds(2)});
    }
    reduced = std::holds_alternative<task::Resolve>(task);
  }
  EXPECT_TRUE(reduced);
  EXPECT_LT(planner.snapshot(false).spending[Activity::Hangs], std::chrono::minutes(3));
}

TEST_F(Planning, TheLastTestsFindingsAreStillReduced) {
  settings.kernels = 1;
  planner.finish(std::get<task::Checkup>(next()), true, {});
  pass_test(Seconds(1));
  planner.note_found({.finding = 5, .bug = 1, .outcome = Outcome::Crash});
  const auto resolve = std::get<task::Resolve>(next());
  EXPECT_TRUE(std::holds_alternative<task::Wait>(next()));
  planner.finish(resolve, {.filed = {.bug = 1, .state = db::FindingState::Reduced}}, {});
  EXPECT_TRUE(std::holds_alternative<task::Quit>(next()));
}

}  // namespace
}  // namespace clobber
