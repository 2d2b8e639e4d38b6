#include "runner/worker.hpp"

#include <fmt/format.h>

#include "corpus/earlier_builds.hpp"
#include "runner/ending.hpp"
#include "runner/environment.hpp"
#include "runner/health.hpp"
#include "runner/offline_run.hpp"
#include "runner/worker_process.hpp"

namespace clobber {
namespace {

bool shortcuts_allowed() {
  const char* setting = std::getenv("CLOBBER_SHORTCUTS");
  return setting == nullptr || std::string_view(setting) != "0";
}

protocol::Job job_for(const Case& test_case, const Target& target) {
  BuildOptions options = split_build_options(test_case);
  if (!target.build_options.empty()) options.words.push_back(target.build_options);
  protocol::Job job{test_case.source, fmt::to_string(fmt::join(options.words, " ")),
                    std::move(options.include_folders), test_case.launches};
  for (auto& launch : job.launches) {
    for (auto& argument : launch.arguments) argument.expected = {};
  }
  job.takes_turns = target.launches_at_once != 0;
  return job;
}

/// A loss that the case may have caused, and that it does no harm to try again.
bool is_unexplained_loss(const RunResult& run) {
  return run.ending == Ending::DeviceLost && run.stage >= Stage::Build && run.symptom != Symptom::Watchdog &&
         run.symptom != Symptom::Unkillable;
}

/// For a loss that the case brings each time, on a device that is sound without it.
void blame_case(RunResult& run) {
  constexpr int device_not_available = -2;
  if (run.code == device_not_available) return;
  if (run.stage >= Stage::Launch) {
    run.ending = Ending::Faulted;
    run.stage = Stage::Launch;
  } else if (run.code < 0) {
    run.ending = Ending::Refused;
  }
}

}  // namespace

std::chrono::milliseconds StageLimits::of(Stage stage) const {
  if (stage == Stage::Build || stage == Stage::CreateKernel) return build;
  return stage == Stage::Launch || stage == Stage::ReadBack ? launch : setup;
}

bool RunOptions::should_stop() const {
  return stop.stop_requested() || (stop_at && std::chrono::steady_clock::now() >= *stop_at);
}

Worker::Worker(Target target)
    : target_(std::move(target)),
      unwinder_(std::make_shared<Unwinder>()),
      shortcuts_(shortcuts_allowed()),
      can_copy_(shortcuts_ && target_.on_host) {}
Worker::~Worker() = default;
Worker::Worker(Worker&&) noexcept = default;
Worker& Worker::operator=(Worker&&) noexcept = default;

RunResult Worker::run(const Case& test_case, const RunOptions& options) {
  if (target_.is_offline() && !options.should_stop()) {
    RunResult compiled = compile_offline(target_, test_case, options, unwinder_);
    cpu_ += compiled.cpu;
    return compiled;
  }
  RunResult result = run_with_earlier_builds(test_case, options);
  return is_unexplained_loss(result) ? explain_loss(std::move(result), test_case, options) : result;
}

RunResult Worker::explain_loss(RunResult loss, const Case& test_case, const RunOptions& options) {
  restart();
  RunResult again = run_with_earlier_builds(test_case, options);
  // The caller's limits may be made for a warm process.
  RunResult check =
      run_with_earlier_builds(health_case(), {.stop = options.stop, .stop_at = options.stop_at});
  if (check.ending == Ending::Interrupted) return check;
  if (!is_healthy(check)) {
    loss.detail += ", and the device now fails a trivial kernel";
    return loss;
  }
  if (is_unexplained_loss(again)) blame_case(again);
  return again;
}

RunResult Worker::run_with_earlier_builds(const Case& test_case, const RunOptions& options) {
  const std::vector<Case> earlier = earlier_builds(test_case);
  const Manner manner{combine(case_environment(test_case, target_.library), target_.environment),
                      shortcuts_ && earlier.empty()};
  if (!earlier.empty()) restart();
  for (const Case& build : earlier) {
    RunResult result = run_once(build, manner, options);
    if (process_) continue;
    if (result.ending == Ending::Interrupted || result.ending == Ending::DeviceLost) return result;
    return {.ending = Ending::Interrupted,
            .stage = Stage::Build,
            .detail = "the process did not outlast a build that must come first: " + result.detail};
  }
  return run_once(test_case, manner, options);
}

RunResult Worker::run_once(const Case& test_case, const Manner& manner, const RunOptions& options) {
  if (options.should_stop()) {
    return {.ending = Ending::Interrupted, .stage = Stage::Load, .detail = "stopped before it started"};
  }
  if (SharedDevice(target_).is_resting()) {
    RunResult rest{.stage = Stage::Load};
    describe_rest(rest);
    return rest;
  }
  const bool copied = copying_;
  RunResult result = run_in(copied ? template_ : process_, test_case, manner, options);
  if (copied)
    result.history.insert(result.history.begin(),
                          std::make_shared<const Case>(Case{.source = protocol::warming_source}));
  if (copied && result.stage < Stage::Build && result.ending != Ending::Interrupted &&
      result.symptom != Symptom::Unkillable) {
    // Only a plain start can show that the driver itself fails to start.
    can_copy_ = copying_ = false;
    template_.reset();
    const auto wasted = result.cpu;
    result = run_in(process_, test_case, manner, options);
    result.cpu += wasted;
  }
  if (can_copy_ && !process_ && template_) copying_ = true;
  cpu_ += result.cpu;
  return result;
}

void Worker::restart() {
  copying_ = false;
  if (builds() != 0) process_.reset();
}

void Worker::warm_up() {
  if (target_.is_offline()) return;
  auto& process = copying_ ? template_ : process_;
  try {
    if (!process && !SharedDevice(target_).is_resting()) start(process, combine({}, target_.environment));
  } catch (const std::runtime_error&) {
    // The next run tries again, and reports the cause.
    process.reset();
  }
}

unsigned Worker::builds() const {
  if (copying_) return 1 + (template_ ? template_->answers() : 0);
  return process_ ? process_->answers() : 0;
}

RunResult Worker::run_in(std::unique_ptr<WorkerProcess>& process, const Case& test_case, const Manner& manner,
                         const RunOptions& options) {
  try {
    if (!process || process->environment() != manner.environment) start(process, manner.environment);
  } catch (const std::runtime_error& error) {
    return {.ending = Ending::OutOfResources, .stage = Stage::Load, .detail = error.what()};
  }
  protocol::Job job = job_for(test_case, target_);
  job.lean_header = manner.lean_header;
  process->send(std::move(job));
  BuildHistory history = process->remember(test_case);
  RunResult result = process->await(options);
  result.history = std::move(history);
  // What spoils one process may well spoil the next.
  if (can_copy_ && process->was_spoilt()) copying_ = true;
  if (!process->is_reusable()) process.reset();
  return result;
}

void Worker::start(std::unique_ptr<WorkerProcess>& process, const Environment& environment) {
  process.reset();
  process = std::make_unique<WorkerProcess>(target_.library, environment, unwinder_, SharedDevice(target_));
  process->send(protocol::Open{
      {target_.library, target_.preload}, target_.platform_index, target_.device_index, copying_});
}

}  // namespace clobber
