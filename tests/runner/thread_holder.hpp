#pragma once

#include <sys/ptrace.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace clobber::testing {

/// Makes a worker unkillable for as long as this object lives. It traces the thread that the fake driver's
/// `stick` offers and never lets it finish its exit, so that SIGKILL does not end the process, as it does not
/// end one that sleeps in a GPU's kernel module. `scratch_root` must be the TMPDIR of the test's own workers.
class ThreadHolder {
 public:
  explicit ThreadHolder(const std::filesystem::path& scratch_root)
      : tracer_([scratch_root](const std::stop_token& stop) {
          for (bool held = false; !stop.stop_requested();) {
            held = held || seize(scratch_root);
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
          }
        }) {}

 private:
  static bool seize(const std::filesystem::path& scratch_root) {
    for (const auto& scratch : std::filesystem::directory_iterator(scratch_root)) {
      pid_t thread = 0;
      if (std::ifstream(scratch.path() / "stuck-thread") >> thread)
        return ::ptrace(PTRACE_SEIZE, thread, nullptr, long{PTRACE_O_TRACEEXIT}) == 0;
    }
    return false;
  }

  std::jthread tracer_;
};

}  // namespace clobber::testing
