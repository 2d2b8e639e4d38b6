#include "runner/worker.hpp"

#include <fmt/format.h>

#include "runner/environment.hpp"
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
  return job;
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
  if (options.should_stop()) {
    return {.ending = Ending::Interrupted, .stage = Stage::Load, .detail = "stopped before it started"};
  }
  RunResult result = run_in(copying_ ? template_ : process_, test_case, options);
  if (copying_ && result.stage < Stage::Build && result.ending != Ending::Interrupted) {
    // Only a plain start can show that the driver itself fails to start.
    can_copy_ = copying_ = false;
    template_.reset();
    const auto wasted = result.cpu;
    result = run_in(process_, test_case, options);
    result.cpu += wasted;
  }
  const bool may_repeat = is_crash(result.ending) || result.ending == Ending::TimedOut;
  if (can_copy_ && !process_ && (template_ || may_repeat)) copying_ = true;
  cpu_ += result.cpu;
  return result;
}

void Worker::restart() {
  copying_ = false;
  if (builds() != 0) process_.reset();
}

void Worker::warm_up() {
  auto& process = copying_ ? template_ : process_;
  try {
    if (!process) start(process, combine({}, target_.environment));
  } catch (const std::runtime_error&) {
    // The next run tries again, and reports the cause.
    process.reset();
  }
}

unsigned Worker::builds() const {
  if (copying_) return 1 + (template_ ? template_->answers() : 0);
  return process_ ? process_->answers() : 0;
}

RunResult Worker::run_in(std::unique_ptr<WorkerProcess>& process, const Case& test_case,
                         const RunOptions& options) {
  const Environment environment = combine(case_environment(test_case, target_.library), target_.environment);
  try {
    if (!process || process->environment() != environment) start(process, environment);
  } catch (const std::runtime_error& error) {
    return {.ending = Ending::OutOfResources, .stage = Stage::Load, .detail = error.what()};
  }
  protocol::Job job = job_for(test_case, target_);
  job.lean_header = shortcuts_;
  process->send(std::move(job));
  RunResult result = process->await(options);
  if (!process->is_reusable()) process.reset();
  return result;
}

void Worker::start(std::unique_ptr<WorkerProcess>& process, const Environment& environment) {
  process.reset();
  process = std::make_unique<WorkerProcess>(target_.library, environment, unwinder_);
  process->send(protocol::Open{
      {target_.library, target_.preload}, target_.platform_index, target_.device_index, copying_});
}

}  // namespace clobber
