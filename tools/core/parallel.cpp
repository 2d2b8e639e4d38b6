#include "tools/core/parallel.hpp"

#include <sched.h>

#include <mutex>
#include <thread>
#include <vector>

namespace clobber {

unsigned available_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : std::max(1U, std::thread::hardware_concurrency());
}

void for_each_in_order(size_t count, unsigned jobs,
                       const std::function<void(unsigned job, size_t index)>& work,
                       const std::function<void(size_t index)>& done) {
  std::mutex mutex;
  std::vector<bool> finished(count);
  size_t started = 0;
  size_t reported = 0;
  std::exception_ptr failure;
  const auto serve = [&](unsigned job) {
    std::unique_lock lock(mutex);
    try {
      while (started < count && !failure) {
        const size_t index = started++;
        lock.unlock();
        work(job, index);
        lock.lock();
        finished[index] = true;
        while (reported < count && finished[reported] && !failure) done(reported++);
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (unsigned job = 1; job < std::min<size_t>(count, jobs == 0 ? available_cores() : jobs); ++job)
      threads.emplace_back(serve, job);
    serve(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace clobber
