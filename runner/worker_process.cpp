#include "runner/worker_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "corpus/wire.hpp"
#include "runner/ending.hpp"
#include "runner/environment.hpp"

namespace clobber {
namespace {

using namespace std::chrono;

constexpr auto reading_interval = 50ms;
constexpr auto turn_interval = 2ms;
/// A launch is given up if it gets no turn in the longer of these: the holder must have been suspended.
constexpr auto longest_wait = 10min;
constexpr int longest_wait_in_limits = 30;
constexpr size_t most_history = size_t{2} << 20;
/// Samples of a stage that may turn out to hang. They are spread over the second half of its limit.
constexpr size_t hang_samples = 7;
constexpr size_t most_sleeping_threads = 16;

// A worker is replaced after any of these.
constexpr unsigned most_answers = 1000;
constexpr uint64_t most_memory_growth = uint64_t{384} << 20;
constexpr uint64_t most_scratch = uint64_t{64} << 20;

ChildCommand prepare(const std::string& library, const Environment& environment,
                     const ScratchFolder& scratch) {
  write_file(scratch.path() / "driver.icd", library + "\n");
  return {.program = sibling_program("clobber-worker"),
          .environment = worker_environment(environment, scratch.path()),
          .folder = scratch.path()};
}

std::optional<protocol::Event> decode_event(const Bytes& message) {
  try {
    return wire::decode<protocol::Event>(message);
  } catch (const wire::Malformed&) {
    return std::nullopt;
  }
}

bool end(RunResult& run, Ending ending, std::string detail) {
  run.ending = ending;
  run.detail = std::move(detail);
  return true;
}

bool end_garbled(RunResult& run) {
  return end(run, Ending::Interrupted, "something in the worker wrote to Clobber's own channel");
}

bool end(RunResult& run, protocol::Done done) {
  run.code = done.code;
  return end(run, done.ending, std::move(done.detail));
}

size_t bytes_in(const Case& test_case) {
  size_t bytes = sizeof test_case + test_case.source.size();
  for (const Launch& launch : test_case.launches) {
    for (const Argument& argument : launch.arguments)
      bytes += sizeof argument + argument.input.size() + argument.expected.size();
  }
  return bytes;
}

/// True if a lazy compiler used much of the launch's time, which the kernel that now runs must get again.
bool was_compiling(const RunResult& run) {
  return run.stage == Stage::Launch && run.symptom != Symptom::Asleep && !run.stacks.empty() &&
         !ends_in_kernel(run.stacks.front()) && ends_in_kernel(run.stacks.back());
}

bool damaged_a_guard(const RunResult& run) {
  return std::ranges::any_of(run.launches, [](const LaunchOutput& launch) {
    return std::ranges::any_of(launch.arguments,
                               [](const auto& output) { return output.guard_damage.has_value(); });
  });
}

}  // namespace

WorkerProcess::WorkerProcess(const std::string& library, Environment environment,
                             std::shared_ptr<Unwinder> unwinder, SharedDevice device)
    : environment_(std::move(environment)),
      device_(std::move(device)),
      child_(prepare(library, environment_, scratch_)),
      active_(child_.pid()),
      unwinder_(std::move(unwinder)),
      tracer_(active_, active_, scratch_.path(), unwinder_),
      meter_(active_, active_) {}

void WorkerProcess::send(const protocol::Request& request) {
  if (std::holds_alternative<protocol::Become>(request)) tracer_.expect_exit();
  if (ready_ || !std::holds_alternative<protocol::Job>(request)) {
    child_.send(wire::encode(request));
  } else {
    waiting_job_ = wire::encode(request);
  }
}

BuildHistory WorkerProcess::remember(const Case& test_case) {
  BuildHistory before = history_;
  history_.push_back(std::make_shared<const Case>(test_case));
  history_bytes_ += bytes_in(test_case);
  while (history_bytes_ > most_history && history_.size() > 1) {
    history_bytes_ -= bytes_in(*history_.front());
    history_.erase(history_.begin());
  }
  return before;
}

RunResult WorkerProcess::await(const RunOptions& options) {
  restart_meter();
  RunResult run{.stage = ready_ ? Stage::Build : Stage::Load};
  auto next_reading = steady_clock::now() + reading_interval;
  for (bool over = false; !over;) {
    tracer_.want_stacks(options.stacks);
    if (progress_.waiting_since && seek_turn(options, run)) break;
    const Received received =
        child_.receive(progress_.waiting_since ? Clock::now() + turn_interval : next_reading);
    switch (received.reception) {
      case Reception::Message: over = take_message(received.message, run); break;
      case Reception::Garbled: over = end_garbled(run); break;
      case Reception::Ended:
        take_death(child_.stop(), run);
        reusable_ = false;
        over = true;
        break;
      case Reception::TimedOut:
        over = !progress_.waiting_since && check_limits(options, run);
        next_reading = steady_clock::now() + reading_interval;
        break;
    }
  }
  conclude(options, run);
  progress_ = {};
  return run;
}

bool WorkerProcess::take_message(const Bytes& message, RunResult& run) {
  auto decoded = decode_event(message);
  if (!decoded) return end_garbled(run);
  protocol::Event& event = *decoded;
  if (const auto* entered = std::get_if<protocol::Entered>(&event)) {
    run.stage = entered->stage;
    extended_ = false;
    run.stacks.clear();
    restart_meter();
  } else if (auto* built = std::get_if<protocol::Built>(&event)) {
    run.build_log = std::move(built->log);
  } else if (std::holds_alternative<protocol::WantsTurn>(event)) {
    progress_.waiting_since = Clock::now();
  } else if (auto* failing = std::get_if<protocol::Failing>(&event)) {
    take_failing(std::move(failing->done));
  } else if (const auto* launching = std::get_if<protocol::Launching>(&event)) {
    run.sub_group_sizes.push_back(launching->sub_group_size);
    progress_.launched = Clock::now();
  } else if (auto* output = std::get_if<LaunchOutput>(&event)) {
    run.launches.push_back(std::move(*output));
    progress_ = {};
  } else if (auto* inventory = std::get_if<protocol::Inventory>(&event)) {
    inventory_ = std::move(*inventory);
  } else if (const auto* confinement = std::get_if<protocol::Confinement>(&event)) {
    confinement_ = *confinement;
  } else if (const auto* ready = std::get_if<protocol::Ready>(&event)) {
    take_ready(ready->pid);
  } else if (const auto* died = std::get_if<protocol::CopyDied>(&event)) {
    take_death(ChildEnd::from_wait_status(died->wait_status), run);
    forget_copy();
    return true;
  } else {
    return end(run, std::move(std::get<protocol::Done>(event)));
  }
  return false;
}

void WorkerProcess::take_failing(protocol::Done done) {
  if (done.ending == Ending::DeviceLost && progress_.launched && !progress_.lost_after)
    progress_.lost_after = Clock::now() - *progress_.launched;
  progress_.failing = std::move(done);
}

bool WorkerProcess::seek_turn(const RunOptions& options, RunResult& run) {
  if (options.should_stop()) return end(run, Ending::Interrupted, "stopped before it finished");
  progress_.turn = device_.try_turn();
  if (!progress_.turn) {
    const auto limit = std::max<milliseconds>(longest_wait, longest_wait_in_limits * options.limits.launch);
    return Clock::now() - *progress_.waiting_since > limit &&
           end(run, Ending::Interrupted, "another run of Clobber, perhaps a suspended one, keeps the device");
  }
  // The turn may have come because its holder was abandoned.
  if (device_.is_resting()) {
    describe_rest(run);
    return true;
  }
  progress_.waiting_since.reset();
  child_.send({});
  restart_meter();
  return false;
}

void WorkerProcess::take_ready(pid_t pid) {
  if (pid != active_) tracer_ = Tracer(pid, child_.pid(), scratch_.path(), unwinder_);
  active_ = pid;
  ready_ = true;
  restart_meter();
  if (!waiting_job_.empty()) child_.send(std::exchange(waiting_job_, {}));
}

bool WorkerProcess::check_limits(const RunOptions& options, RunResult& run) {
  if (options.should_stop()) return end(run, Ending::Interrupted, "stopped before it finished");
  meter_.read();
  if (meter_.memory() > options.memory_cap) {
    return end(run, Ending::OutOfResources,
               fmt::format("used more than {} MiB of memory", options.memory_cap >> 20));
  }
  const bool is_cold = answers_ == 0 && active_ == child_.pid() && run.stage == Stage::Build;
  const duration<double> limit = options.limits.of(run.stage) + (is_cold ? options.limits.cold_start : 0ms);
  if (meter_.spent() >= limit) {
    last_maps_ = read_process_file(active_, "maps");
    if (meter_.is_asleep()) run.symptom = Symptom::Asleep;
    if (options.stacks) take_hang_stacks(run);
    if (was_compiling(run) && !std::exchange(extended_, true)) {
      run.stacks.clear();
      restart_meter();
      return false;
    }
    return end(run, Ending::TimedOut, fmt::format("not finished after {:g} s", limit.count()));
  }
  // A sleeping thread is left alone, as a sample would make its system call fail.
  const auto next_sample = limit * (hang_samples - 1 + run.stacks.size()) / (2 * (hang_samples - 1));
  if (options.stacks && meter_.spent() >= next_sample && is_runnable(active_)) {
    run.stacks.push_back(tracer_.sample(meter_.busiest_thread()));
  }
  return false;
}

void WorkerProcess::take_hang_stacks(RunResult& run) {
  if (run.symptom != Symptom::Asleep) {
    // A short limit leaves no time to spread the samples.
    do {
      run.stacks.push_back(tracer_.sample(meter_.busiest_thread()));
    } while (run.stacks.size() < 3 && !run.stacks.back().empty());
    return;
  }
  run.stacks.clear();
  for (const auto& thread : threads_of(active_)) {
    if (thread.state == 'S' && run.stacks.size() < most_sleeping_threads) {
      run.stacks.push_back(tracer_.sample(thread.id));
    }
  }
}

void WorkerProcess::take_death(ChildEnd death, RunResult& run) {
  describe_death(death, run);
  run.stacks.clear();
  if (auto fault = tracer_.take_fault()) {
    run.stacks.push_back(std::move(fault->stack));
    run.symptom = fault->symptom;
    caught_signal_ = fault->signal;
    last_maps_ = std::move(fault->maps);
  }
}

void WorkerProcess::conclude(const RunOptions& options, RunResult& run) {
  const Patience patience{options.patience, options.stop};
  ++answers_;
  const bool in_order =
      run.ending == Ending::Finished || (run.ending == Ending::Refused && run.stage == Stage::Build);
  if (in_order || run.ending == Ending::Refused) run.stacks.clear();
  std::erase_if(run.stacks, [](const Stack& stack) { return stack.empty(); });
  // A driver that has caught its own fault, or a kernel that wrote out of bounds, may have damaged the heap.
  const bool sound = in_order && !tracer_.take_fault() && !damaged_a_guard(run) && !options.retires_process;
  // A template outlives its copy.
  const bool lives =
      run.ending == Ending::TimedOut || run.ending == Ending::Finished || run.ending == Ending::Refused;
  spoilt_ = !sound && (lives || is_crash(run.ending));
  const bool replaced = is_crash(run.ending) || (spoilt_ && kill_copy(patience));
  reusable_ = reusable_ && (sound || replaced) && !has_grown();
  run.cpu = std::max(0us, cpu() - reported_cpu_);
  reported_cpu_ += run.cpu;
  const pid_t stuck = reusable_ ? 0 : kill_all(patience);
  run.log = child_.take_output();
  excuse(run);
  if (stuck == 0) return;
  device_.rest_while_alive(stuck);
  if (in_order || options.should_stop()) return;
  run.symptom = Symptom::Unkillable;
  end(run, Ending::DeviceLost,
      fmt::format("{}; its worker, process {}, cannot be killed and was abandoned", run.detail, stuck));
}

void WorkerProcess::excuse(RunResult& run) const {
  if (progress_.failing && (is_crash(run.ending) || run.ending == Ending::TimedOut))
    end(run, *progress_.failing);
  recognise_loss(run);
  if (progress_.lost_after && run.ending != Ending::Interrupted) {
    recognise_watchdog(*progress_.lost_after, run);
  } else if (progress_.launched && run.ending == Ending::DeviceLost) {
    recognise_watchdog(Clock::now() - *progress_.launched, run);
  }
  if (run.ending != Ending::Finished && run.ending != Ending::Interrupted && scratch_.is_full()) {
    end(run, Ending::OutOfResources, "no room is left in " + scratch_.path().parent_path().string());
  }
  recognise_shortage(run);
}

pid_t WorkerProcess::kill_all(const Patience& patience) {
  const DeathWatch active(active_);
  if (child_.stop(patience).kind == ChildEnd::Kind::Abandoned) return child_.pid();
  return active_ == child_.pid() || active.await_kill(patience) ? 0 : active_;
}

bool WorkerProcess::kill_copy(const Patience& patience) {
  if (active_ == child_.pid()) return false;
  const DeathWatch copy(active_);
  for (const pid_t member : group_members(child_.pid())) {
    if (member != child_.pid()) ::kill(member, SIGKILL);
  }
  if (!copy.await_kill(patience)) return false;
  // Anything but the news of its death means that it was not quite stuck, and may have left half a message.
  const auto event = decode_event(child_.receive(steady_clock::now() + 5s).message);
  if (!event || !std::holds_alternative<protocol::CopyDied>(*event)) return false;
  forget_copy();
  return true;
}

void WorkerProcess::forget_copy() {
  active_ = child_.pid();
  ready_ = false;
  history_.clear();
  history_bytes_ = 0;
}

microseconds WorkerProcess::cpu() const {
  return child_.cpu() + (active_ == child_.pid() ? 0us : process_usage(active_).cpu);
}

bool WorkerProcess::has_grown() {
  const uint64_t memory = process_usage(active_).memory;
  if (answers_ == 1) first_memory_ = memory;
  return answers_ >= most_answers || memory > first_memory_ + most_memory_growth ||
         (answers_ % 32 == 0 && scratch_.size() > most_scratch);
}

std::vector<std::string> WorkerProcess::libraries() const {
  const std::string maps = reusable_ ? read_process_file(child_.pid(), "maps") : last_maps_;
  std::set<std::string> paths;
  for (const auto line : split_lines(maps)) {
    const size_t start = line.find('/');
    if (start != std::string_view::npos && line.find(".so", start) != std::string_view::npos) {
      paths.emplace(line.substr(start));
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace clobber
