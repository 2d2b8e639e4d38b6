#pragma once

#include "tools/core/target_options.hpp"

namespace clobber {

constexpr const char* default_database = "clobber.db";

/// The options that `fuzz` and `submit` share.
struct CampaignOptions {
  TargetOptions targets;
  std::optional<std::chrono::milliseconds> time;
  std::optional<std::chrono::milliseconds> cpu_time;
  std::optional<uint64_t> kernels;
  std::optional<uint64_t> jobs;
  std::optional<uint64_t> seed;
  std::vector<std::string> with;
  std::vector<std::string> without;
  std::vector<std::string> corpus;
  std::vector<std::string> sources;
  std::string switches;
  bool statistics = false;

  void declare(Command& command);
  /// Throws InputError for the mistakes that can be seen without the targets, which may be on other machines.
  void check() const;
};

}  // namespace clobber
