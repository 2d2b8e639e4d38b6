#include "runner/stage_meter.hpp"

#include <algorithm>
#include <utility>

namespace clobber {
namespace {

using namespace std::chrono;

/// A longer gap between readings means that we ourselves were starved or suspended, and saw nothing.
constexpr microseconds longest_gap = 200ms;
/// Sleep counts only after this many readings in a row: threads that hand work to each other can all be
/// caught asleep once.
constexpr unsigned settled = 2;

/// A thread that waits for a disk, or that was stopped from outside, is not to blame for the time.
bool sleeps(const ThreadUsage& thread) { return thread.state == 'S' || thread.state == 'Z'; }

/// Nor may it wait for ever, as it does on a lost device. Such a wait counts for this fraction of its length.
constexpr int device_wait_discount = 10;

}  // namespace

void StageMeter::read() {
  // Finding the driver's own children is dear, so it is done seldom, or when it could clear the worker.
  if (readings_ == 0) members_ = {worker_};
  if (readings_ % 8 == 7 || sleeping_readings_ == 1) {
    members_ = group_members(leader_);
    if (leader_ != worker_) std::erase(members_, leader_);
  }

  Usage total;
  bool all_sleep = true;
  bool all_wait = true;
  for (const pid_t member : members_) {
    const Usage usage = process_usage(member);
    total.cpu += usage.cpu;
    total.memory += usage.memory;
    for (const auto& thread : threads_of(member)) {
      all_sleep = all_sleep && sleeps(thread);
      all_wait = all_wait && (sleeps(thread) || thread.state == 'D');
      if (readings_ == 0) first_thread_cpu_[thread.id] = thread.cpu;
    }
  }
  const auto now = steady_clock::now();
  const auto gap = std::min(longest_gap, duration_cast<microseconds>(now - std::exchange(last_time_, now)));
  if (readings_++ == 0) first_cpu_ = total.cpu;
  cpu_ = std::max(cpu_, total.cpu - first_cpu_);
  memory_ = total.memory;
  sleeping_readings_ = all_wait ? sleeping_readings_ + 1 : 0;
  if (is_asleep()) asleep_ += all_sleep ? gap : gap / device_wait_discount;
}

bool StageMeter::is_asleep() const { return sleeping_readings_ >= settled; }

pid_t StageMeter::busiest_thread() const {
  pid_t busiest = worker_;
  auto most = microseconds::min();
  for (const auto& thread : threads_of(worker_)) {
    const auto first = first_thread_cpu_.find(thread.id);
    const auto used = thread.cpu - (first == first_thread_cpu_.end() ? 0us : first->second);
    if (thread.state == 'R' && used > most) {
      busiest = thread.id;
      most = used;
    }
  }
  return busiest;
}

}  // namespace clobber
