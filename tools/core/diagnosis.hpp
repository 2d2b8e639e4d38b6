#pragma once

#include <string>
#include <vector>

#include "corpus/names.hpp"
#include "runner/offline_survey.hpp"
#include "runner/survey.hpp"

namespace clobber {

enum class Health : uint8_t {
  Works,
  Unused,  ///< It has no device here, as is normal for a driver of absent hardware.
  Broken,
};
constexpr auto names_of(Health) { return names("works", "unused", "broken"); }

/// What `clobber doctor` says of one driver.
struct Diagnosis {
  /// Its targets' names, or its file's name if it has none.
  std::string name;
  /// Its `.icd` file, or its library if it has none.
  std::string source;
  Health health = Health::Works;
  /// Sentences: what is wrong, why, and the mend.
  std::vector<std::string> notes;
};

/// Explains a survey, and tries a small kernel on each target. With `preload`, it starts the driver again
/// after those libraries and judges that. Throws InputError if one of them cannot be loaded.
Diagnosis diagnose(const DriverSurvey& survey, const std::vector<std::string>& preload,
                   const RunOptions& options);

/// A preset whose compiler was built without that back end is unused.
Diagnosis diagnose(const CompilerSurvey& survey);
/// Tries a small kernel on an offline target of the configuration file.
Diagnosis diagnose(const ConfiguredTarget& entry, const std::filesystem::path& config,
                   const RunOptions& options);

}  // namespace clobber
