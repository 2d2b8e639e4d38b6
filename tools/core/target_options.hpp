#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "runner/worker.hpp"
#include "tools/cli/command.hpp"

namespace clobber {

/// The options of every command that uses drivers.
struct TargetOptions {
  std::vector<std::string> names;
  std::string config;
  std::optional<std::chrono::milliseconds> timeout;

  /// Adds `--target`, `--config` and `--timeout`.
  void declare(Command& command);
  /// Adds `--target` and `--config` alone.
  void declare_choice(Command& command);

  /// The named targets, or all if none is named; never empty. Throws InputError for an unknown target, a bad
  /// configuration file, or no driver at all.
  std::vector<Target> targets() const;
  /// The defaults, with `--timeout` as the limit for building and launching.
  RunOptions run_options() const;
};

}  // namespace clobber
