#include "runner/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>

#include "corpus/error.hpp"
#include "runner/describe.hpp"
#include "runner/worker_process.hpp"

namespace clobber {
namespace {

DriverSurvey survey_driver(const InstalledDriver& driver, const RunOptions& options) {
  if (driver.library.empty()) {
    return {
        driver,
        {.ending = Ending::Refused, .stage = Stage::Load, .detail = "its .icd file is empty or unreadable"}};
  }
  try {
    WorkerProcess process(driver.library, driver.environment, std::make_shared<Unwinder>());
    process.send(protocol::Survey{{driver.library, driver.preload}});
    RunResult run = process.await(options);
    return {.driver = driver,
            .run = std::move(run),
            .inventory = process.inventory(),
            .libraries = process.libraries(),
            .confinement = process.confinement(),
            .traced = process.is_traced()};
  } catch (const std::system_error& error) {
    throw InputError(fmt::format(
        "{}; Clobber needs clobber-worker, in its libexec folder or beside it, and a writable TMPDIR",
        error.what()));
  }
}

}  // namespace

std::vector<DriverSurvey> survey_drivers(const std::vector<InstalledDriver>& drivers,
                                         const RunOptions& options) {
  std::vector<std::future<DriverSurvey>> pending;
  pending.reserve(drivers.size());
  for (const auto& driver : drivers)
    pending.push_back(std::async(std::launch::async, survey_driver, driver, options));

  std::vector<DriverSurvey> surveys;
  std::vector<Target> named;
  std::set<std::filesystem::path> libraries;
  for (auto& future : pending) {
    DriverSurvey& survey = surveys.emplace_back(future.get());
    std::error_code ignored;
    if (!libraries.insert(std::filesystem::canonical(survey.inventory.library_path, ignored)).second)
      continue;
    for (const auto& device : survey.inventory.devices) {
      Target target = describe_target(survey.driver, survey.inventory.library_path, device);
      make_name_unique(target, named);
      named.push_back(target);
      survey.targets.push_back(std::move(target));
    }
  }
  return surveys;
}

std::string survey_problem(const DriverSurvey& survey) {
  switch (survey.run.ending) {
    case Ending::Finished:
      if (!survey.inventory.devices.empty()) return "another .icd file lists the same library";
      return survey.inventory.platforms == 0 ? "it offers no platform" : "it offers no device";
    case Ending::Signalled:
    case Ending::Exited: return fmt::format("it crashes as it starts ({})", survey.run.detail);
    case Ending::TimedOut: return fmt::format("it hangs as it starts ({})", survey.run.detail);
    default: return survey.run.detail;
  }
}

void make_name_unique(Target& target, const std::vector<Target>& others) {
  const Target plain = target;
  for (unsigned number = 2; std::ranges::count(others, target.name, &Target::name) != 0; ++number) {
    target.name = fmt::format("{}-{}", plain.name, number);
    target.title = fmt::format("{} #{}", plain.title, number);
  }
}

}  // namespace clobber
