#include "runner/tracer.hpp"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <future>
#include <thread>
#include <utility>

#include "corpus/text.hpp"
#include "runner/usage.hpp"

namespace clobber {
namespace {

using namespace std::chrono_literals;

/// ptrace takes some numbers in place of pointers.
bool trace(int request, pid_t thread, uintptr_t address = 0, uintptr_t data = 0) {
  return ::syscall(SYS_ptrace, request, thread, address, data) == 0;
}

/// The system call that a stopped thread is in, or -1; its arguments; its stack pointer; its program counter.
std::vector<std::optional<uint64_t>> call_state(pid_t thread) {
  const std::string text = read_process_file(thread, "syscall");
  std::vector<std::optional<uint64_t>> numbers;
  for (const auto word : split_words(text)) numbers.push_back(parse_unsigned(word));
  return numbers;
}

bool is_calling_exit(pid_t thread) {
  const auto state = call_state(thread);
  return !state.empty() && state.front() == uint64_t{SYS_exit_group};
}

bool has_handler(pid_t thread, int signal) {
  const std::string status = read_process_file(thread, "status");
  for (const auto line : split_lines(status)) {
    if (!line.starts_with("SigCgt:")) continue;
    const auto mask = parse_unsigned("0x" + std::string(split_words(line).back())).value_or(0);
    return (mask >> (signal - 1) & 1) != 0;
  }
  return false;
}

bool is_fault(pid_t thread, int signal) {
  // Integer division by zero must not trap in OpenCL C, so CPU drivers catch the signal and go on.
  if (signal == SIGFPE) return !has_handler(thread, signal);
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL || signal == SIGTRAP;
}

/// True if the stack pointer has left the stack, or the fault is just below it.
bool overflowed_stack(pid_t thread, const siginfo_t& signal) {
  const auto state = call_state(thread);
  if (signal.si_signo != SIGSEGV || signal.si_code <= 0 || state.size() < 3) return false;
  const uint64_t pointer = state[state.size() - 2].value_or(0);
  const auto address = reinterpret_cast<uint64_t>(signal.si_addr);
  // The distance wraps to a huge number for an address above the pointer.
  if (pointer - address <= uint64_t{64} << 10) return true;
  const std::string maps = read_process_file(thread, "maps");
  for (const auto line : split_lines(maps)) {
    const auto words = split_words(line, "- ");
    const auto bound = [&](size_t i) { return parse_unsigned("0x" + std::string(words[i])).value_or(0); };
    if (words.size() > 2 && bound(0) <= pointer && pointer < bound(1)) return !words[2].starts_with("rw");
  }
  return true;
}

}  // namespace

class Tracer::Watch {
 public:
  Watch(pid_t child, pid_t leader, std::filesystem::path scratch, std::shared_ptr<Unwinder> unwinder)
      : child_(child), leader_(leader), scratch_(std::move(scratch)), unwinder_(std::move(unwinder)) {}

  void run(std::promise<bool> attached) {
    sigset_t all;
    sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    const bool seized = trace(PTRACE_SEIZE, child_, 0, PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXIT);
    attached.set_value(seized);
    // WNOWAIT leaves the leader's death for its Child to collect.
    siginfo_t event{};
    while (seized && ::waitid(P_PGID, leader_, &event, WEXITED | WNOWAIT | __WALL | __WNOTHREAD) == 0) {
      if (event.si_code == CLD_TRAPPED) {
        resume(event.si_pid, event.si_status & 0xFF, event.si_status >> 8);
      } else if (event.si_pid == leader_) {
        break;
      } else {
        ::waitpid(event.si_pid, nullptr, __WALL);
      }
    }
  }

  void want_stacks(bool wanted) { stacks_wanted_ = wanted; }
  void expect_exit() { exit_expected_ = true; }

  std::optional<Fault> take_fault() {
    const std::lock_guard lock(mutex_);
    return std::exchange(fault_, std::nullopt);
  }

  Stack sample(pid_t thread) {
    std::unique_lock lock(mutex_);
    sample_.reset();
    // Only the watching thread may interrupt through ptrace. SIGSTOP wakes it, and cannot be blocked.
    if (::tgkill(child_, thread, SIGSTOP) == 0)
      sampled_.wait_for(lock, 3s, [&] { return sample_.has_value(); });
    return sample_.value_or(Stack{});
  }

 private:
  void resume(pid_t thread, int signal, int event) {
    if (event == PTRACE_EVENT_EXIT && !exit_expected_ && is_calling_exit(thread))
      note_fault(thread, Symptom::None, 0);
    // Someone else has stopped the process, as a batch system does to suspend a job.
    const bool suspended = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    trace(suspended ? PTRACE_LISTEN : PTRACE_CONT, thread, 0, event == 0 ? deliver(thread, signal) : 0);
  }

  /// Returns the signal that the thread should get, or 0.
  int deliver(pid_t thread, int signal) {
    siginfo_t details{};
    trace(PTRACE_GETSIGINFO, thread, 0, reinterpret_cast<uintptr_t>(&details));
    if (signal == SIGSTOP && details.si_code == SI_TKILL && details.si_pid == ::getpid()) {
      const std::lock_guard lock(mutex_);
      sample_ = unwinder_->unwind(thread, scratch_);
      sampled_.notify_all();
      return 0;
    }
    if (is_fault(thread, signal)) {
      note_fault(thread, overflowed_stack(thread, details) ? Symptom::StackOverflow : Symptom::None, signal);
    }
    return signal;
  }

  void note_fault(pid_t thread, Symptom symptom, int signal) {
    const std::lock_guard lock(mutex_);
    if (fault_) return;
    // Only its stack tells a compiler's overflow from a kernel's, which is no crash.
    const bool needs_stack = stacks_wanted_ || symptom == Symptom::StackOverflow;
    fault_ = Fault{needs_stack ? unwinder_->unwind(thread, scratch_) : Stack{}, symptom,
                   read_process_file(thread, "maps"), signal};
  }

  pid_t child_;
  pid_t leader_;
  std::filesystem::path scratch_;
  std::shared_ptr<Unwinder> unwinder_;
  std::atomic<bool> stacks_wanted_ = true;
  std::atomic<bool> exit_expected_ = false;
  std::mutex mutex_;
  std::condition_variable sampled_;
  std::optional<Fault> fault_;
  std::optional<Stack> sample_;
};

Tracer::Tracer(pid_t child, pid_t leader, std::filesystem::path scratch, std::shared_ptr<Unwinder> unwinder)
    : watch_(std::make_shared<Watch>(child, leader, std::move(scratch), std::move(unwinder))) {
  std::promise<bool> attached;
  auto answer = attached.get_future();
  std::thread(&Watch::run, watch_, std::move(attached)).detach();
  attached_ = answer.get();
}

void Tracer::want_stacks(bool wanted) { watch_->want_stacks(wanted); }

void Tracer::expect_exit() { watch_->expect_exit(); }

std::optional<Fault> Tracer::take_fault() { return watch_->take_fault(); }

Stack Tracer::sample(pid_t thread) { return attached_ ? watch_->sample(thread) : Stack{}; }

}  // namespace clobber
