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

  bool chooses_launches() const {
    return !(kernel.empty() && global.empty() && local.empty() && arguments.empty());
  }

  /// Adds `--kernel`, `--global`, `--local`, `--arg` and `--options`.
  void declare(Command& command);
};

/// Reads any kind of input and adds the build options. Bare source gets no launches. Throws InputError.
Case load_program(Analyser& analyser, const std::string& path, const CaseOptions& options);

/// Reads any kind of input and applies all the options. Bare source gets a launch for each kernel, with
/// arguments made from its signature; if it does not compile it gets none. Throws InputError.
Case load_case(Analyser& analyser, const std::string& path, const CaseOptions& options = {});

/// The paths, with each folder replaced by the case files below it in name order. Throws InputError.
std::vector<std::string> expand_case_paths(const std::vector<std::string>& paths);

}  // namespace clobber
