#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corpus/scalar.hpp"

namespace clobber {

enum class Stage : uint8_t { Load, Context, Build, CreateKernel, Launch, ReadBack, Release };
constexpr auto names_of(Stage) {
  return names("load", "context", "build", "create kernel", "launch", "read back", "release");
}

/// How a run ended. These are observations; oracle/judge.hpp says what they mean.
enum class Ending : uint8_t {
  Finished,
  Refused,         ///< An OpenCL call returned `code`; a failed build is one.
  Signalled,       ///< The worker died of the signal `code`.
  Exited,          ///< The driver ended the process with status `code`.
  TimedOut,        ///< The stage used up its deadline, and not because the machine was busy.
  OutOfResources,  ///< Our memory cap, or a limit of the device or the host; `detail` says which.
  Interrupted,     ///< We stopped it, or something other than the driver did.
  DeviceLost,      ///< The device was reset, is gone or is resting, and nothing shows that the case did it.
  Faulted,         ///< The kernel faults on a device that is otherwise sound, in a second process too.
};
constexpr auto names_of(Ending) {
  return names("finished", "refused", "signalled", "exited", "timed out", "out of resources", "interrupted",
               "device lost", "faulted");
}

constexpr bool is_crash(Ending ending) {
  return ending == Ending::Signalled || ending == Ending::Exited || ending == Ending::Faulted;
}

/// What else was seen of a crash, a hang or a lost device.
enum class Symptom : uint8_t {
  None,
  StackOverflow,
  Asleep,      ///< No thread was running when the deadline passed: a deadlock, or a wait for a device.
  Watchdog,    ///< The device was lost after the kernel had run long enough for a watchdog to end it.
  Unkillable,  ///< A worker on the device is stuck in the operating system's kernel.
};
constexpr auto names_of(Symptom) {
  return names("none", "stack overflow", "asleep", "watchdog", "unkillable");
}

struct Frame {
  /// The file name of the library, without its folder; empty for code made at run time.
  std::string module;
  /// From the module's load address.
  uint64_t offset = 0;
  /// Demangled; empty unless the address really lies inside the symbol.
  std::string symbol;
};
/// Innermost frame first.
using Stack = std::vector<Frame>;

/// Unwinding stops at code that was made at run time, as a compiled kernel is.
inline bool ends_in_kernel(const Stack& stack) { return !stack.empty() && stack.back().module.empty(); }

struct ArgumentOutput {
  /// Empty for an argument that is not a buffer or an image.
  Bytes bytes;
  /// The first damaged guard byte, as an offset from the buffer's start.
  std::optional<int64_t> guard_damage;
};

struct LaunchOutput {
  /// One for each argument.
  std::vector<ArgumentOutput> arguments;
  /// What the kernel's printf calls wrote.
  std::string printed;
};

struct Case;
/// The cases that one process has built, oldest first.
using BuildHistory = std::vector<std::shared_ptr<const Case>>;

struct RunResult {
  Ending ending = Ending::Finished;
  /// The last stage that was entered.
  Stage stage = Stage::Release;
  int code = 0;
  /// In words: the call that failed and its error, the signal's name, the limit that was hit.
  std::string detail;
  std::string build_log;
  /// What the driver printed, capped.
  std::string log;
  /// After a crash, the faulting thread's. After a hang, samples of the busiest thread over time; or, if all
  /// were asleep, one for each thread.
  std::vector<Stack> stacks;
  /// The launches that finished, in order.
  std::vector<LaunchOutput> launches;
  /// For each launch that was started, the sub-group size that the driver reported for it; 0 if it has none.
  std::vector<uint32_t> sub_group_sizes;
  /// CPU time of the worker and its children for this run, a cold start included.
  std::chrono::microseconds cpu{};
  Symptom symptom = Symptom::None;
  /// The latest of the cases that came before it in its process. Not part of the stored evidence.
  BuildHistory history;
};

}  // namespace clobber
