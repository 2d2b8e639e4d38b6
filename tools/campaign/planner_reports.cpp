// What the planner learns from finished tasks. planner.cpp has how it chooses.

#include <algorithm>

#include "tools/campaign/planner.hpp"

namespace clobber {
namespace {

using Fate = TestReport::Fate;

constexpr unsigned troubles_before_checkup = 8;
/// The pause before the next checkup doubles from the first to the second.
constexpr std::chrono::seconds shortest_rest{1};
constexpr std::chrono::seconds longest_rest{300};

uint64_t db::Tally::* count_of(const TestReport& report) {
  if (report.fate == Fate::Slow) return &db::Tally::slow;
  switch (report.outcome) {
    case Outcome::Pass: return &db::Tally::pass;
    case Outcome::Wrong: return &db::Tally::wrong;
    case Outcome::Crash: return &db::Tally::crash;
    case Outcome::Hang: return &db::Tally::hang;
    case Outcome::Rejected: return &db::Tally::rejected;
    default: return &db::Tally::undecided;
  }
}

}  // namespace

void Planner::Lane::suspect() {
  if (health != Health::Fine) return;
  health = Health::Unknown;
  checkup = Clock::now();
}

void Planner::count(size_t target, const db::Names& features, const db::Tally& tally) {
  const std::string& name = settings_.targets[target].name;
  tallies_[{}] += tally;
  tallies_[{name, ""}] += tally;
  for (const std::string& feature : features) tallies_[{name, feature}] += tally;
}

void Planner::pay(size_t target, Activity activity, const Cost& cost, const db::Names& features) {
  spending_[activity] += cost.cpu;
  spending_.drivers += cost.drivers;
  count(target, features, {.builds = cost.builds, .cpu_seconds = cost.cpu.count()});
  --tasks_out_;
}

void Planner::finish(const task::Test& test, const TestReport& report, const Cost& cost) {
  const std::lock_guard lock(mutex_);
  const size_t target = test.arm.target;
  Lane& lane = lanes_[target];
  pay(target, report.fate == Fate::Slow ? Activity::TimeOuts : Activity::Testing, cost, report.features);
  shares_.charge(test.arm, cost.cpu - test.advance);
  if (report.fate == Fate::Discarded) count(target, report.features, {.discarded = 1});
  if (report.fate != Fate::Ran && report.fate != Fate::Slow) return;

  db::Tally tally{.kernels = 1};
  tally.*count_of(report) = 1;
  count(target, report.features, tally);
  if (!report.features.empty()) lane.steering.note_test(report.features);
  if (report.constructs) origins_.note_case(*report.constructs, report.features);
  if (report.fate == Fate::Slow && !report.features.empty()) lane.steering.note_hit("slow", report.features);
  if (test.arm.source != db::Source::CrashOnly && report.warm_cpu) {
    // Small steps, so that it stays near the median: a few slow compiles must not stretch the deadline.
    lane.typical *= *report.warm_cpu > lane.typical ? 1.1 : 1 / 1.1;
  }
  lane.troubles_in_a_row = tally.pass != 0 ? 0 : lane.troubles_in_a_row + 1;
  if (tally.pass != 0) lane.worked = Clock::now();
  if (report.lost_device || lane.troubles_in_a_row == troubles_before_checkup) lane.suspect();
}

void Planner::finish(const task::FollowUp& follow_up, Outcome outcome, const Cost& cost) {
  const std::lock_guard lock(mutex_);
  hang_in_hand_ = false;
  pay(follow_up.arm.target, Activity::Hangs, cost);
  if (outcome != Outcome::Hang) return;
  // It was counted as slow, which the wrap-round of an unsigned count takes back.
  count(follow_up.arm.target, follow_up.features, {.hang = 1, .slow = ~uint64_t{0}});
}

void Planner::finish(task::Probe probe, const std::vector<db::Id>& cleared, const Cost& cost) {
  const std::lock_guard lock(mutex_);
  Pending& pending = probe.pending;
  pay(pending.arm.target, Activity::Duplicates, cost);
  pending.cleared.insert(pending.cleared.end(), cleared.begin(), cleared.end());
  pending.probed = true;
  probing_ += cost.cpu;
  backlog_.put_back(std::move(pending));
}

void Planner::finish(const task::Resolve& resolve, const Resolution& resolution, const Cost& cost) {
  const std::lock_guard lock(mutex_);
  const Pending& pending = resolve.pending;
  const Filed& filed = resolution.filed;
  Lane& lane = lanes_[pending.arm.target];
  --reducing_;
  if (filed.state == db::FindingState::Waiting) {
    // Either the campaign is over or the target is unwell.
    backlog_.put_back(pending);
    lane.suspect();
  }
  if (pending.bug && pending.outcome == Outcome::Hang) {
    hang_in_hand_ = false;
    reducing_hangs_ += cost.cpu;
    return pay(pending.arm.target, Activity::Hangs, cost);
  }
  const bool was_new =
      pending.bug ? filed.bug == pending.bug : filed.is_new || filed.state == db::FindingState::Waiting;
  pay(pending.arm.target, was_new ? Activity::NewBugs : Activity::Duplicates, cost);
  if (!pending.bug) --lane.vague_in_hand;
  if (filed.state == db::FindingState::Reduced)
    lane.reduction = (lane.reduction.value_or(cost.cpu) * 2 + cost.cpu) / 3;
  if (!filed.bug) return;
  if (!pending.bug) credit(pending.arm, pending.features, filed);
  if (!was_new) backlog_.note_duplicate(*filed.bug);
  lane.steering.note_needs(cause_of(*filed.bug), origins_.features_behind(resolution.constructs));
}

bool Planner::finish(const task::Checkup& checkup, bool healthy, const Cost& cost) {
  const std::lock_guard lock(mutex_);
  Lane& lane = lanes_[checkup.target];
  pay(checkup.target, Activity::Testing, cost);
  const bool changed = healthy == (lane.health == Health::Paused);
  lane.health = healthy ? Health::Fine : Health::Paused;
  lane.troubles_in_a_row = 0;
  if (healthy) {
    lane.worked = Clock::now();
    lane.failed_checkups = 0;
  } else {
    const std::chrono::seconds rest = shortest_rest * (1 << std::min(lane.failed_checkups++, 16U));
    lane.checkup = Clock::now() + (lane.worked ? std::min(rest, longest_rest) : longest_rest);
  }
  return changed;
}

void Planner::credit(Arm arm, const db::Names& features, const Filed& filed) {
  count(arm.target, features, filed.is_new ? db::Tally{.bugs = 1} : db::Tally{.known = 1});
  if (filed.is_new) shares_.reward(arm);
  if (!features.empty()) lanes_[arm.target].steering.note_hit(cause_of(*filed.bug), features);
}

void Planner::note_filed(Arm arm, const db::Names& features, const Filed& filed) {
  const std::lock_guard lock(mutex_);
  credit(arm, features, filed);
}

std::optional<db::Id> Planner::note_waiting(Pending pending) {
  const std::lock_guard lock(mutex_);
  return backlog_.add(std::move(pending));
}

std::optional<db::Id> Planner::note_found(Pending pending) {
  const std::lock_guard lock(mutex_);
  std::set<db::Id> suspects;
  for (const Exemplar& suspect : backlog_.suspects_of(pending)) suspects.insert(suspect.bug);
  for (const db::Id bug : suspects) {
    if (pending.features.empty()) break;
    lanes_[pending.arm.target].steering.note_hit(cause_of(bug), pending.features,
                                                 0.7 / static_cast<double>(suspects.size()));
  }
  return backlog_.add(std::move(pending));
}

void Planner::note_slow(task::FollowUp follow_up) {
  const std::lock_guard lock(mutex_);
  Lane& lane = lanes_[follow_up.arm.target];
  // The place least looked into, and there the smallest case: the less source, the less excuse for the time.
  const auto rank = [&](const task::FollowUp& slow) {
    const auto followed = lane.followed.find(slow.failure.judgement.signature);
    return std::pair(followed == lane.followed.end() ? 0 : followed->second,
                     slow.failure.test_case.source.size());
  };
  if (!lane.slow || rank(follow_up) < rank(*lane.slow)) lane.slow = std::move(follow_up);
}

void Planner::set_known(size_t target, std::vector<Exemplar> known) {
  const std::lock_guard lock(mutex_);
  backlog_.set_known(target, std::move(known));
}

void Planner::drop_bugs(const std::vector<db::Id>& bugs) {
  const std::lock_guard lock(mutex_);
  backlog_.drop_bugs(bugs);
}

Snapshot Planner::snapshot(bool by_feature) const {
  const std::lock_guard lock(mutex_);
  Snapshot snapshot{.spending = spending_, .waiting = backlog_.items().size(), .reducing = reducing_};
  snapshot.tallies[{}] = {};
  for (const auto& [scope, tally] : tallies_) {
    if (by_feature || scope.feature.empty()) snapshot.tallies[scope] = tally;
  }
  snapshot.probable_duplicates =
      std::ranges::count_if(backlog_.items(), [](const Pending& item) { return !item.suspects.empty(); });
  snapshot.paused = std::ranges::count(lanes_, Health::Paused, &Lane::health);
  return snapshot;
}

db::SteeringState Planner::steering(size_t target) const {
  const std::lock_guard lock(mutex_);
  return lanes_.at(target).steering.state();
}

}  // namespace clobber
