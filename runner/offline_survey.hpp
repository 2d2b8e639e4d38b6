#pragma once

// Makes targets of offline compilers.

#include "runner/config.hpp"
#include "runner/presets.hpp"
#include "runner/worker.hpp"

namespace clobber {

/// What was learnt by giving a preset's compiler a small kernel that asks for its macros.
struct CompilerSurvey {
  /// Its target's, or what that would have been.
  std::string name;
  std::filesystem::path program;
  RunResult run;
  /// Unset if the kernel did not compile.
  std::optional<Target> target;

  /// In a few words, why there is no target.
  std::string problem() const;
};

/// Surveys the compilers at the same time. Target names are unique.
std::vector<CompilerSurvey> survey_compilers(const std::vector<InstalledCompiler>& compilers,
                                             const RunOptions& options = {});

/// The target of an entry whose base is this compiler. Its own options may choose another architecture, so
/// the compiler is asked again. Throws UnusableDriver.
Target configure_preset(const InstalledCompiler& base, const ConfiguredTarget& entry);

/// The target of an entry that has a command, which is not started. Throws UnusableDriver.
Target configure_command(const ConfiguredTarget& entry);

}  // namespace clobber
