#include "runner/worker/copies.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "runner/worker/job.hpp"
#include "runner/worker/report.hpp"

namespace clobber::worker {
namespace {

bool has_one_thread() {
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {}) == 1;
}

}  // namespace

void continue_in_copies(const Device& device) {
  check(compile(device, protocol::warming_source, "").status, "clBuildProgram");
  while (has_one_thread()) {
    const pid_t copy = ::fork();
    if (copy <= 0) return;
    int status = 0;
    while (::waitpid(copy, &status, 0) < 0 && errno == EINTR) {
    }
    report(protocol::CopyDied{status});
  }
}

}  // namespace clobber::worker
