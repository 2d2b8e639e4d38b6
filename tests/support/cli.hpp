#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clobber::testing {

struct CommandResult {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program from PATH, or by its path, to its end. `environment` holds `NAME=value` entries to add.
CommandResult run_program(const std::vector<std::string>& command, const std::filesystem::path& folder = ".",
                          const std::vector<std::string>& environment = {});

/// Runs the built `clobber`.
CommandResult run_clobber(std::vector<std::string> arguments, const std::filesystem::path& folder = ".",
                          const std::vector<std::string>& environment = {});

/// The value of `key` in each line of `--json` output that has it: a string's text, or any other value's
/// JSON. Throws if a line is not a JSON object.
std::vector<std::string> json_values(const std::string& output, const std::string& key);

}  // namespace clobber::testing
