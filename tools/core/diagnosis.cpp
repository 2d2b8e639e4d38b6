#include "tools/core/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "corpus/error.hpp"
#include "corpus/text.hpp"
#include "oracle/signature.hpp"
#include "runner/discovery.hpp"
#include "runner/environment.hpp"
#include "runner/family.hpp"
#include "runner/health.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;
using Notes = std::vector<std::string>;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  if (!contains(text, start)) return {};
  text.remove_prefix(text.find(start) + start.size());
  return text.substr(0, text.find(end));
}

/// Explains a message of the dynamic linker; empty if it is of no known kind.
std::string explain_linker_error(std::string_view message, const InstalledDriver& driver) {
  if (const auto version = between(message, "version `", "'"); !version.empty()) {
    const auto old_library = trim(message.substr(0, message.find(": ")));
    return fmt::format(
        "{} needs the symbol version {}, which the loaded {} lacks. Load a newer copy of that library "
        "first, such as the driver's own with LD_PRELOAD, or link the application's copy statically.",
        between(message, "(required by ", ")"), version, old_library.substr(old_library.find('\t') + 1));
  }
  if (const auto symbol = between(message, "undefined symbol: ", " "); !symbol.empty()) {
    return fmt::format(
        "No loaded library has the symbol {}. One that the driver needs is of another version than it "
        "was built for; `ldd -r {}` shows which.",
        symbol, driver.library);
  }
  if (!contains(message, "cannot open shared object file")) return {};
  const auto missing = message.substr(0, message.find(": "));
  if (missing != driver.library) {
    return fmt::format(
        "It needs {}, which was not found. Install that, or add its folder to LD_LIBRARY_PATH.", missing);
  }
  return fmt::format(
      "The .icd file names {}, which is not there. Install the driver again, or correct or remove the file.",
      missing);
}

/// Drivers load parts of themselves and hide it when that fails. The dynamic linker can be made to tell.
void note_hidden_linker_error(const DriverSurvey& survey, const RunOptions& options, Notes& notes) {
  InstalledDriver driver = survey.driver;
  driver.environment = combine(driver.environment, {{"LD_DEBUG", "files"}});
  const std::string log = survey_drivers({driver}, options).front().run.log;
  for (const auto line : split_lines(log)) {
    if (!contains(line, "version lookup error") || !contains(line, "(fatal)")) continue;
    notes.push_back(explain_linker_error(line, driver));
    return;
  }
}

void note_double_libraries(const DriverSurvey& survey, Notes& notes) {
  for (const auto* kind : {"libtbb.so", "libLLVM", "libclang-cpp", "libstdc++"}) {
    std::vector<std::string> copies = survey.libraries;
    std::erase_if(copies, [&](const fs::path& path) {
      const std::string file = path.filename();
      return !file.starts_with(kind) || file.starts_with("libLLVMSPIRV");
    });
    if (copies.size() < 2) continue;
    notes.push_back(
        fmt::format("The process holds {} copies of one library, which can crash or deadlock: {}. Make "
                    "the application and the driver use the same one.",
                    copies.size(), fmt::join(copies, " and ")));
  }
}

void note_needed_variable(const DriverSurvey& survey, Notes& notes) {
  const DriverFamily* family = family_of(survey.driver.library);
  if (family == nullptr || family->needed_variable.empty()) return;
  const char* value = std::getenv(std::string(family->needed_variable).c_str());
  if (value == nullptr) {
    notes.push_back(
        fmt::format("It has no device unless {} is set. Clobber sets it to {}; other programs need it too.",
                    family->needed_variable, family->needed_value));
  } else if (survey.inventory.devices.empty()) {
    notes.push_back(fmt::format("{} is \"{}\", which names no device here. Try {}.", family->needed_variable,
                                value, family->needed_value));
  }
}

std::string what_happened(const RunResult& run) {
  if (run.ending == Ending::Finished) return "wrong results";
  const std::string title = failure_signature(run).title;
  return fmt::format("{} (stage: {})", title.empty() ? run.detail : title, name_of(run.stage));
}

Health explain_absence(const DriverSurvey& survey, const RunOptions& options, Notes& notes) {
  const RunResult& run = survey.run;
  if (run.ending == Ending::Refused) {
    const std::string explanation = explain_linker_error(run.detail, survey.driver);
    notes.push_back(explanation.empty() ? fmt::format("It cannot be loaded: {}.", run.detail) : explanation);
    return Health::Broken;
  }
  if (run.ending != Ending::Finished) {
    notes.push_back(fmt::format("It fails as it starts: {}.", what_happened(run)));
    return Health::Broken;
  }
  notes.push_back(fmt::format("It loads, but {}.", survey_problem(survey)));
  if (!survey.inventory.devices.empty()) return Health::Unused;
  note_hidden_linker_error(survey, options, notes);
  return notes.size() > 1 ? Health::Broken : Health::Unused;
}

Diagnosis examine(const DriverSurvey& survey, const RunOptions& options) {
  const InstalledDriver& driver = survey.driver;
  Diagnosis diagnosis{.source = driver.icd_file.empty() ? driver.library : driver.icd_file.string()};
  diagnosis.name = survey.targets.empty() ? fs::path(diagnosis.source).filename().string() : "";
  if (survey.targets.empty()) diagnosis.health = explain_absence(survey, options, diagnosis.notes);
  for (const Target& target : survey.targets) {
    diagnosis.name += (diagnosis.name.empty() ? "" : ", ") + target.name;
    const RunResult run = Worker(target).run(health_case(), options);
    if (is_healthy(run)) continue;
    diagnosis.health = Health::Broken;
    diagnosis.notes.push_back(
        fmt::format("{} fails a one-line kernel: {}.", target.name, what_happened(run)));
  }
  note_double_libraries(survey, diagnosis.notes);
  note_needed_variable(survey, diagnosis.notes);
  return diagnosis;
}

}  // namespace

Diagnosis diagnose(const DriverSurvey& survey, const std::vector<std::string>& preload,
                   const RunOptions& options) {
  Diagnosis alone = examine(survey, options);
  if (preload.empty() || alone.health != Health::Works) return alone;

  InstalledDriver driver = survey.driver;
  driver.preload = preload;
  const DriverSurvey second = survey_drivers({driver}, options).front();
  if (second.run.detail.starts_with(protocol::preload_failure)) {
    throw InputError(fmt::format("--preload: {}; give the path of a shared library", second.run.detail));
  }
  Diagnosis together = examine(second, options);
  together.name = alone.name;
  if (together.health != Health::Works) {
    together.health = Health::Broken;
    together.notes.insert(together.notes.begin(),
                          fmt::format("It works alone, but not after {}.", fmt::join(preload, ", ")));
  }
  return together;
}

Diagnosis diagnose(const CompilerSurvey& survey) {
  Diagnosis diagnosis{.name = survey.name, .source = survey.program};
  if (survey.target) return diagnosis;
  const bool refuses = survey.run.ending == Ending::Refused && survey.run.stage == Stage::Build;
  diagnosis.health = refuses ? Health::Unused : Health::Broken;
  diagnosis.notes.push_back(fmt::format("It is no target, as {}.", survey.problem()));
  return diagnosis;
}

Diagnosis diagnose(const ConfiguredTarget& entry, const fs::path& config, const RunOptions& options) try {
  const Target target = find_targets({entry.name}, config).front();
  const RunResult run = Worker(target).run(health_case(), options);
  if (run.ending != Ending::Finished)
    return {entry.name,
            entry.place,
            Health::Broken,
            {fmt::format("It fails a one-line kernel: {}.", what_happened(run))}};
  Diagnosis diagnosis{entry.name, entry.place};
  if (target.profile_is_guessed)
    diagnosis.notes.emplace_back("It has no opencl_c, so its crashes and hangs count, but not its refusals.");
  return diagnosis;
} catch (const UnusableDriver& error) {
  return {entry.name, entry.place, Health::Broken, {error.what()}};
}

}  // namespace clobber
