// How the planner chooses. planner_reports.cpp has what it learns.

#include "tools/campaign/planner.hpp"

#include <algorithm>

namespace clobber {
namespace {

// Shares of all CPU time.
/// Testing gets this much even while new findings wait, until the endgame.
constexpr double least_testing = 0.3;
/// Probable duplicates are looked into only while all duplicates have cost less than this.
constexpr double most_duplicates = 0.07;
/// Past this, vague failures that look new are held back too: the looks have been deceiving.
constexpr double far_too_many_duplicates = 0.2;
/// For confirming compilers' hangs, and as much again for reducing them.
constexpr double most_hangs = 0.04;
/// The endgame starts no earlier than with this share of the time left.
constexpr double longest_endgame = 0.4;

constexpr Seconds reduction_budget{30};
/// The input, the result and each step back from a result that is only slow cost the whole limit.
constexpr int limits_for_reducing_a_hang = 7;
constexpr std::chrono::minutes longest_outage{30};
constexpr Seconds shortest_deadline{1};
constexpr double deadline_in_typical_tests = 6;

bool is_compiler_hang(const Pending& pending) { return pending.bug && pending.outcome == Outcome::Hang; }

double prior_of(db::Source source, const CampaignSettings& settings) {
  if (source == db::Source::Mutant) return settings.corpus.empty() ? 0.15 : 0.5;
  return source == db::Source::CrashOnly ? 0.15 : 1;
}

}  // namespace

Planner::Planner(const CampaignSettings& settings, const std::vector<db::SteeringState>& steering)
    : settings_(settings) {
  for (size_t target = 0; target < settings.targets.size(); ++target) {
    lanes_.push_back({.steering = Steering(steering.at(target))});
    for (const db::Source source : settings.sources)
      shares_.add({target, source}, prior_of(source, settings));
    shares_.add({target, db::Source::User}, 1);
  }
}

Task Planner::next(const std::function<bool(size_t)>& has_parents, std::optional<size_t> stay_on) {
  const std::lock_guard lock(mutex_);
  if (settings_.cpu_time && spending_.total() >= *settings_.cpu_time) return task::Quit{};
  const auto is_open = [&](Arm arm) {
    const Lane& lane = lanes_[arm.target];
    if (lane.health != Health::Fine || is_testing_over()) return false;
    const bool corpus_is_run = lane.corpus_done >= settings_.corpus.size();
    if (arm.source == db::Source::User) return !corpus_is_run;
    // Or the first few cases would be the parents of most mutants.
    return arm.source != db::Source::Mutant || (corpus_is_run && has_parents(arm.target));
  };
  const Seconds testing = spending_[Activity::Testing] + spending_[Activity::TimeOuts];
  const bool testing_is_behind = testing < least_testing * spending_.total() && !is_endgame();

  std::optional<Task> task = next_checkup();
  if (!task && !testing_is_behind) task = next_new_finding();
  if (!task && !testing_is_behind) task = next_hang();
  if (!task && !testing_is_behind) task = next_doubtful_finding();
  if (!task && stay_on) task = next_test([&](Arm arm) { return arm.target == stay_on && is_open(arm); });
  if (!task) task = next_test(is_open);
  if (!task) task = next_new_finding();
  if (task) {
    ++tasks_out_;
    return std::move(*task);
  }
  return tasks_out_ == 0 && !awaits_recovery() ? Task(task::Quit{}) : task::Wait{};
}

std::optional<Task> Planner::next_checkup() {
  for (size_t target = 0; target < lanes_.size(); ++target) {
    auto& due = lanes_[target].checkup;
    if (!due || *due > Clock::now()) continue;
    due.reset();
    return task::Checkup{target};
  }
  return std::nullopt;
}

bool Planner::may_reduce(const Pending& pending) const {
  const Lane& lane = lanes_[pending.arm.target];
  // Two vague failures of one target that are reduced at once are often one bug.
  return lane.health == Health::Fine && (pending.bug || lane.vague_in_hand <= settings_.jobs / 8);
}

task::Resolve Planner::hand_out(Pending pending) {
  ++reducing_;
  if (!pending.bug) ++lanes_[pending.arm.target].vague_in_hand;
  const Seconds budget = is_compiler_hang(pending) ? expected_cost(pending) : reduction_budget;
  return {std::move(pending), budget};
}

std::optional<Task> Planner::next_new_finding() {
  const bool deceived = spending_[Activity::Duplicates] > far_too_many_duplicates * spending_.total();
  auto pending = backlog_.take([&](const Pending& item) {
    if (!may_reduce(item) || is_compiler_hang(item) || !item.suspects.empty() || (deceived && !item.bug))
      return 0.0;
    // A crash is on the list already; a vague failure is worth nothing until it is reduced.
    return (item.bug ? 1 : 2) / expected_cost(item).count();
  });
  return pending ? std::optional<Task>(hand_out(std::move(*pending))) : std::nullopt;
}

std::optional<Task> Planner::next_doubtful_finding() {
  if (spending_[Activity::Duplicates] >= most_duplicates * spending_.total()) return std::nullopt;
  const auto left = cpu_left();
  // Probes get half: the other half is for the new bugs that no probe can tell from a known one.
  const bool probing_is_ahead = 2 * probing_ > spending_[Activity::Duplicates];
  auto pending = backlog_.take([&](const Pending& item) {
    if (!may_reduce(item) || item.suspects.empty() || (left && expected_cost(item) > *left)) return 0.0;
    return backlog_.novelty(item) / expected_cost(item).count() * (item.probed == probing_is_ahead ? 100 : 1);
  });
  if (!pending) return std::nullopt;
  return pending->probed ? Task(hand_out(std::move(*pending))) : task::Probe{std::move(*pending)};
}

std::optional<Task> Planner::next_hang() {
  if (hang_in_hand_) return std::nullopt;
  // It may borrow from the next few minutes, or no short campaign would ever call a hang.
  const Seconds ahead = std::min(cpu_left().value_or(Seconds(600)), Seconds(600));
  const auto allowance = [&](Seconds spent) {
    return std::min(ahead, most_hangs * (spending_.total() + ahead) - spent);
  };
  // Apart, or the cheap task would take all before the dear one had saved enough.
  const Seconds for_reducing = allowance(reducing_hangs_);
  const Seconds for_confirming = allowance(spending_[Activity::Hangs] - reducing_hangs_);
  auto pending = backlog_.take([&](const Pending& item) {
    return is_compiler_hang(item) && may_reduce(item) && expected_cost(item) <= for_reducing ? 1 : 0;
  });
  std::optional<Task> task;
  if (pending) task = hand_out(std::move(*pending));
  for (Lane& lane : lanes_) {
    if (task || !lane.slow || lane.health != Health::Fine) continue;
    if (settings_.run_options.limits.of(lane.slow->failure.run.stage) > for_confirming) continue;
    ++lane.followed[lane.slow->failure.judgement.signature];
    task = std::move(*lane.slow);
    lane.slow.reset();
  }
  hang_in_hand_ = task.has_value();
  return task;
}

std::optional<Task> Planner::next_test(const std::function<bool(Arm)>& is_open) {
  const auto arm = shares_.pick(is_open);
  if (!arm) return std::nullopt;
  Lane& lane = lanes_[arm->target];
  // Charged ahead, or all jobs would pick the same arm.
  shares_.charge(*arm, lane.typical);
  ++tests_given_;
  return task::Test{.arm = *arm,
                    .bias = lane.steering.bias(),
                    .deadline = std::max(shortest_deadline, deadline_in_typical_tests * lane.typical),
                    .advance = lane.typical,
                    .corpus_index = arm->source == db::Source::User ? lane.corpus_done++ : 0,
                    .wants_constructs = origins_.cases() < 200 || tests_given_ % 16 == 0};
}

Seconds Planner::expected_cost(const Pending& pending) const {
  if (is_compiler_hang(pending)) return limits_for_reducing_a_hang * settings_.run_options.limits.build;
  constexpr double usual_size = 4000;
  const Lane& lane = lanes_[pending.arm.target];
  const Seconds usual = lane.reduction.value_or(Seconds(2) + 50 * lane.typical);
  return usual * (0.7 + 0.3 * static_cast<double>(pending.size) / usual_size) *
         (pending.outcome == Outcome::Hang ? 3 : 1);
}

std::optional<Seconds> Planner::cpu_left() const {
  std::optional<Seconds> left;
  if (settings_.cpu_time) left = *settings_.cpu_time - spending_.total();
  if (settings_.time) {
    const Seconds elapsed = Clock::now() - start_;
    const Seconds by_clock = (*settings_.time - elapsed) * (spending_.total() / elapsed);
    left = std::min(left.value_or(by_clock), by_clock);
  }
  return left;
}

bool Planner::is_testing_over() const { return settings_.kernels && tests_given_ >= *settings_.kernels; }

bool Planner::awaits_recovery() const {
  return !is_testing_over() && std::ranges::any_of(lanes_, [](const Lane& lane) {
    return lane.health == Health::Paused && lane.worked && Clock::now() - *lane.worked < longest_outage;
  });
}

bool Planner::is_endgame() const {
  const auto left = cpu_left();
  if (is_testing_over()) return true;
  if (!left || *left > longest_endgame * (spending_.total() + *left)) return false;
  Seconds needed{};
  for (const Pending& item : backlog_.items()) {
    if (item.suspects.empty() && !is_compiler_hang(item)) needed += expected_cost(item);
  }
  return 1.3 * needed >= *left;
}

}  // namespace clobber
