#pragma once

#include <functional>
#include <memory>
#include <random>

#include "oracle/machine/machine.hpp"

namespace clobber::machine {

/// The order in which groups, and the work-items of a group, take their turns.
struct Schedule {
  enum class Order : uint8_t { Rising, Falling, Shuffled };
  Order order = Order::Rising;
  uint64_t seed = 0;
};

/// Runs all the work-items of `machine.grid`, one group at a time. Throws Fault.
class Scheduler {
 public:
  /// `prepare` gives a new work-item its arguments. The launch faults once `machine.steps` passes
  /// `last_step`.
  Scheduler(Machine& machine, Schedule schedule, uint64_t last_step, uint32_t entry,
            std::function<void(WorkItem&)> prepare);

  void run();

 private:
  enum class State : uint8_t { New, Ready, Waiting, Finished };
  struct Member {
    State state = State::New;
    std::unique_ptr<WorkItem> item;
  };

  void run_group(uint32_t group);
  void arrange(std::vector<uint32_t>& numbers);
  void take_turns(uint32_t group, const std::vector<uint32_t>& ready);
  void take_turn(uint32_t group, uint32_t local_number);
  std::unique_ptr<WorkItem> start(uint32_t group, uint32_t local_number);
  void check_progress(WorkItem& item);
  /// Lets the members from `first` on pass if they all wait at one gathering of this scope.
  bool release(Scope scope, uint32_t first, uint32_t count, std::vector<uint32_t>& ready);
  const Gathering& gathering(const WorkItem& item) const;
  /// True if both wait at one place, through the same calls and in the same round of each loop.
  bool together(const WorkItem& a, const WorkItem& b) const;
  [[noreturn]] void fail_divergence(uint32_t group) const;
  Fault::Mark mark(const WorkItem& item, std::string label) const;

  Machine& machine_;
  Schedule schedule_;
  std::mt19937_64 random_;
  uint64_t last_step_;
  uint32_t entry_;
  std::function<void(WorkItem&)> prepare_;
  std::vector<Member> members_;
  /// The states of finished work-items, for reuse: without barriers, one serves the whole launch.
  std::vector<std::unique_ptr<WorkItem>> spares_;
  uint64_t state_bytes_ = 0;
};

}  // namespace clobber::machine
