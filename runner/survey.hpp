#pragma once

#include "runner/installed.hpp"
#include "runner/protocol.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// What was learnt by starting a driver in a worker and listing its devices.
struct DriverSurvey {
  InstalledDriver driver;
  RunResult run;
  protocol::Inventory inventory;
  /// One for each device.
  std::vector<Target> targets;
  /// The paths of the libraries that the worker had loaded.
  std::vector<std::string> libraries;
  protocol::Confinement confinement;
  bool traced = false;
};

/// Surveys the drivers at the same time. Target names are unique, and a driver that is listed twice gives
/// its targets once. Throws InputError if the host cannot start a worker.
std::vector<DriverSurvey> survey_drivers(const std::vector<InstalledDriver>& drivers,
                                         const RunOptions& options = {});

/// In a few words, why the survey found no target.
std::string survey_problem(const DriverSurvey& survey);

/// Renames `target` if one of `others` has its name.
void make_name_unique(Target& target, const std::vector<Target>& others);

}  // namespace clobber
