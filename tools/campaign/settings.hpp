#pragma once

#include <filesystem>
#include <functional>

#include "db/findings.hpp"
#include "tools/triage/lab.hpp"
#include "tools/triage/switches.hpp"

namespace clobber {

/// What a campaign is asked to do. With no limit it runs until it is stopped.
struct CampaignSettings {
  std::filesystem::path database;
  std::vector<Target> targets;
  SwitchBook switches;
  /// Its limits are those under which a hang is called one.
  RunOptions run_options;
  unsigned jobs = 1;
  uint64_t seed = 0;

  /// By the clock, reduction included.
  std::optional<Seconds> time;
  std::optional<Seconds> cpu_time;
  /// After this many tests, only what they found is finished.
  std::optional<uint64_t> kernels;

  std::vector<std::string> with;
  std::vector<std::string> without;
  /// Each is run as it is, and mutated on the targets that it passes on.
  std::vector<Case> corpus;
  /// Which of Generated, Mutant and CrashOnly to draw on.
  std::vector<db::Source> sources;
  /// Which of the findings that wait in the database are this campaign's to reduce.
  std::function<bool(const db::Finding&)> takes_up = [](const db::Finding&) { return true; };
};

}  // namespace clobber
