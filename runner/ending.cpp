#include "runner/ending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "runner/protocol.hpp"

namespace clobber {
namespace {

/// What run-time libraries, LLVM, Rust and NVIDIA's assembler say when something has run out.
constexpr auto shortage_messages =
    names("std::bad_alloc", "LLVM ERROR: out of memory", "memory allocation of ", "Cannot allocate memory",
          "No space left on device", "Disk quota exceeded", "File too large", "Too many open files",
          "Resource temporarily unavailable", "uses too much shared data", "uses too much local data",
          "uses too much global constant data");

/// The last words of Mesa's radeonsi, Intel's compute-runtime and ROCm, which abort the process.
constexpr auto loss_messages = names("because the context is lost", "Segmentation fault from GPU at",
                                     "Memory access fault by GPU node", "HW Exception by GPU node");

/// Just under the shortest in common use, the 640 ms in which i915 wants a kernel to yield.
constexpr std::chrono::milliseconds shortest_watchdog{600};

std::string signal_name(int signal) {
  const char* name = ::sigabbrev_np(signal);
  return name == nullptr ? "signal " + std::to_string(signal) : std::string("SIG") + name;
}

/// These come from a person, a batch system or the out-of-memory killer, and not from a fault.
bool comes_from_outside(int signal) {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
         signal == SIGQUIT || signal == SIGUSR1 || signal == SIGUSR2;
}

bool overflowed_in_kernel(const RunResult& run) {
  return run.symptom == Symptom::StackOverflow && run.stage == Stage::Launch && !run.stacks.empty() &&
         ends_in_kernel(run.stacks.front());
}

}  // namespace

void describe_death(ChildEnd death, RunResult& run) {
  run.code = death.code;
  if (death.kind == ChildEnd::Kind::Exited) {
    run.ending = Ending::Exited;
    run.detail = "exit status " + std::to_string(death.code);
  } else if (death.code == SIGXFSZ || death.code == SIGXCPU) {
    run.ending = Ending::OutOfResources;
    run.detail =
        death.code == SIGXFSZ ? "wrote a file past the size limit" : "passed the host's CPU time limit";
  } else if (comes_from_outside(death.code)) {
    run.ending = Ending::Interrupted;
    run.detail = "the worker was killed from outside, by " + signal_name(death.code);
  } else {
    run.ending = Ending::Signalled;
    run.detail = signal_name(death.code);
  }
}

void describe_rest(RunResult& run) {
  run.ending = Ending::DeviceLost;
  run.symptom = Symptom::Unkillable;
  run.detail = "the device rests for as long as a worker that cannot be killed is stuck on it";
}

void recognise_shortage(RunResult& run) {
  if (!is_crash(run.ending) && run.ending != Ending::Refused) return;
  const auto* message = std::ranges::find_if(shortage_messages, [&](std::string_view text) {
    return run.log.find(text) != std::string::npos || run.build_log.find(text) != std::string::npos;
  });
  if (message != shortage_messages.end()) {
    run.ending = Ending::OutOfResources;
    run.detail = "the driver reported \"" + std::string(*message) + "\"";
  } else if (overflowed_in_kernel(run)) {
    run.ending = Ending::OutOfResources;
    run.detail = "the kernel's private memory overflowed the driver's stack";
  }
}

void recognise_loss(RunResult& run) {
  const auto* message = std::ranges::find_if(
      loss_messages, [&](std::string_view text) { return run.log.find(text) != std::string::npos; });
  if (!is_crash(run.ending) || message == loss_messages.end()) return;
  run.ending = Ending::DeviceLost;
  run.detail = fmt::format("the driver gave up with \"{}\"", *message);
}

void recognise_watchdog(std::chrono::steady_clock::duration on_device, RunResult& run) {
  if (on_device < shortest_watchdog || run.code == protocol::nvidia_illegal_access) return;
  run.ending = Ending::DeviceLost;
  run.symptom = Symptom::Watchdog;
  run.detail = fmt::format("the device was reset after {:.1f} s of the kernel, probably by a watchdog ({})",
                           std::chrono::duration<double>(on_device).count(), run.detail);
}

}  // namespace clobber
