#include "runner/worker.hpp"

#include <fmt/format.h>

#include "runner/environment.hpp"
#include "runner/worker_process.hpp"

namespace clobber {
namespace {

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

Worker::Worker(Target target) : target_(std::move(target)), unwinder_(std::make_shared<Unwinder>()) {}
Worker::~Worker() = default;
Worker::Worker(Worker&&) noexcept = default;
Worker& Worker::operator=(Worker&&) noexcept = default;

RunResult Worker::run(const Case& test_case, const RunOptions& options) {
  if (options.should_stop()) {
    return {.ending = Ending::Interrupted, .stage = Stage::Load, .detail = "stopped before it started"};
  }
  const Environment environment = combine(case_environment(test_case, target_.library), target_.environment);
  try {
    if (!process_ || process_->environment() != environment) start(environment);
  } catch (const std::runtime_error& error) {
    return {.ending = Ending::OutOfResources, .stage = Stage::Load, .detail = error.what()};
  }
  process_->send(job_for(test_case, target_));
  RunResult result = process_->await(options);
  cpu_ += result.cpu;
  if (!process_->is_reusable()) process_.reset();
  return result;
}

void Worker::restart() {
  if (builds() != 0) process_.reset();
}

void Worker::warm_up() {
  try {
    if (!process_) start(combine({}, target_.environment));
  } catch (const std::runtime_error&) {
    // The next run tries again, and reports the cause.
    process_.reset();
  }
}

unsigned Worker::builds() const { return process_ ? process_->answers() : 0; }

void Worker::start(const Environment& environment) {
  process_.reset();
  process_ = std::make_unique<WorkerProcess>(target_.library, environment, unwinder_);
  process_->send(
      protocol::Open{{target_.library, target_.preload}, target_.platform_index, target_.device_index});
}

}  // namespace clobber
