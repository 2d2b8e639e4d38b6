#pragma once

#include <string>

#include "tools/core/reduce_failure.hpp"

namespace clobber {

/// An interestingness test in the style of C-Vise's. It runs in an empty folder that holds the candidate, and
/// exits with 0 if that still fails.
struct Script {
  /// The path of a program, or a shell command. Either gets the candidate's file name as its argument.
  std::string command;
  std::string file_name;
  /// A run that takes longer counts as one that does not fail.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
};

/// As `reduce_failure`, with the script in place of a target. Unset if the script does not accept the case.
std::optional<Reduction> reduce_with_script(Analyser& analyser, const Case& test_case, const Script& script,
                                            const ReduceOptions& options);

/// The text of a case's file, which is bare source if there is nothing for a header to say.
std::string file_text(const Case& test_case);

}  // namespace clobber
