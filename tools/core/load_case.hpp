#pragma once

#include <string>
#include <vector>

#include "oracle/analyser.hpp"
#include "tools/cli/command.hpp"

namespace clobber {

/// The options of every command that takes a case.
struct CaseOptions {
  std::string kernel;
  std::string global;
  std::string local;
  std::vector<std::string> arguments;
  std::string build_options;

  /// Adds `--kernel`, `--global`, `--local`, `--arg` and `--options`.
  void declare(Command& command);
};

/// Reads any kind of input and applies the options. Bare source gets a launch for each kernel, with
/// arguments made from its signature; if it does not compile it gets none. Throws InputError.
Case load_case(Analyser& analyser, const std::string& path, const CaseOptions& options = {});

/// The paths, with each folder replaced by the case files below it in name order. Throws InputError.
std::vector<std::string> expand_case_paths(const std::vector<std::string>& paths);

}  // namespace clobber
