#include "runner/death_watch.hpp"

#include <poll.h>
#include <sys/syscall.h>

#include "runner/usage.hpp"

namespace clobber {

using namespace std::chrono;

DeathWatch::DeathWatch(pid_t pid) : pid_(pid), death_(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))) {}

bool DeathWatch::dies_within(milliseconds time) const {
  pollfd watched{death_.get(), POLLIN};
  return !death_ || ::poll(&watched, 1, static_cast<int>(time.count())) > 0;
}

void DeathWatch::wait() const {
  while (!dies_within(1h)) {
  }
}

bool DeathWatch::await_kill(const Patience& patience) const {
  constexpr auto step = 50ms;
  // Freeing a large process's memory takes a while, however hurried we are.
  constexpr auto least_cpu = 3s;
  const microseconds first_cpu = process_usage(pid_).cpu;
  for (milliseconds asleep{}; !dies_within(step);) {
    if (!is_runnable(pid_)) asleep += step;
    const milliseconds limit = patience.hurry.stop_requested() ? Patience::least : patience.time;
    if (asleep >= limit || process_usage(pid_).cpu - first_cpu >= limit + least_cpu) return dies_within(0ms);
  }
  return true;
}

}  // namespace clobber
