#include <fmt/format.h>

#include <algorithm>

#include "corpus/error.hpp"
#include "corpus/printable.hpp"
#include "runner/scratch.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/core/diagnosis.hpp"

namespace clobber {
namespace {

struct DoctorOptions {
  std::vector<std::string> targets;
  std::string config;
  std::vector<std::string> preload;
  std::optional<std::chrono::milliseconds> timeout;
  bool json = false;
};

/// The offline compilers that the names choose: presets, and entries of the configuration file.
struct Compilers {
  std::vector<InstalledCompiler> presets;
  std::vector<ConfiguredTarget> entries;

  bool has(const std::string& name) const {
    return std::ranges::any_of(presets, [&](const auto& preset) { return preset.could_be(name); }) ||
           std::ranges::any_of(entries, [&](const auto& entry) { return entry.name.starts_with(name); });
  }
};

Compilers chosen_compilers(const DoctorOptions& options) {
  const auto names = options.targets.empty() ? std::vector<std::string>{""} : options.targets;
  const auto is_chosen = [&](const Compilers& one) {
    return std::ranges::any_of(names, [&](const std::string& name) { return one.has(name); });
  };
  const Compilers installed{installed_compilers()};
  Compilers chosen{installed.presets, read_config(options.config)};
  std::erase_if(chosen.presets, [&](const auto& preset) { return !is_chosen({.presets = {preset}}); });
  std::erase_if(chosen.entries, [&](const ConfiguredTarget& entry) {
    const bool offline = !entry.command.empty() || !entry.program.empty() || installed.has(entry.base);
    return !offline || !is_chosen({.entries = {entry}});
  });
  return chosen;
}

/// A broken driver has no target, so a name selects every driver whose targets could start with it.
std::vector<InstalledDriver> chosen_drivers(const std::vector<std::string>& names,
                                            const Compilers& compilers) {
  if (names.empty()) return installed_drivers();
  std::vector<InstalledDriver> chosen;
  for (const auto& name : names) {
    if (is_icd_path(name)) {
      chosen.push_back(read_icd_file(name));
    } else if (!compilers.has(name) && !std::ranges::any_of(installed_drivers(), [&](const auto& driver) {
                 return is_named(driver, name);
               })) {
      throw InputError(fmt::format("no driver is like `{}`; leave out --target to examine them all", name));
    }
  }
  for (const auto& driver : installed_drivers()) {
    if (std::ranges::any_of(names, [&](const auto& name) { return is_named(driver, name); }))
      chosen.push_back(driver);
  }
  return chosen;
}

void print_diagnosis(const Diagnosis& diagnosis, bool json) {
  if (json) {
    JsonLine()
        .add("driver", diagnosis.name)
        .add("source", diagnosis.source)
        .add("health", name_of(diagnosis.health))
        .add("notes", diagnosis.notes)
        .print();
    return;
  }
  fmt::print("{:7} {} ({})\n", name_of(diagnosis.health), printable(diagnosis.name),
             printable(diagnosis.source));
  for (const auto& note : diagnosis.notes) fmt::print("        {}\n", printable(note));
  std::fflush(stdout);
}

void print_sandbox(const DriverSurvey& survey, bool json) {
  struct Part {
    std::string_view key;
    std::string_view promise;
    bool in_force;
    std::string_view needs;
  };
  const std::array parts{
      Part{"writes", "writes stay in the scratch folder", survey.confinement.writes,
           "Landlock, from Linux 5.13"},
      Part{"signals", "signals stay in the worker", survey.confinement.signals, "Landlock, from Linux 6.12"},
      Part{"network", "there is no network", survey.confinement.network, "seccomp filters"},
      Part{"stacks", "crashes and hangs get stacks", survey.traced,
           "ptrace, and kernel.yama.ptrace_scope below 2"}};
  if (json) {
    JsonLine sandbox;
    for (const Part& part : parts) sandbox.add(part.key, part.in_force);
    JsonLine().add("sandbox", sandbox).add("scratch", scratch_root().string()).print();
    return;
  }
  fmt::print("\nSandbox, with scratch folders in {}:\n", scratch_root().string());
  for (const Part& part : parts) {
    fmt::print("{:7} {}{}\n", part.in_force ? "on" : "OFF", part.promise,
               part.in_force ? "" : fmt::format(" (needs {})", part.needs));
  }
}

ExitStatus run_doctor(const DoctorOptions& options) {
  RunOptions run_options;
  if (options.timeout) run_options.limits = {*options.timeout, *options.timeout, *options.timeout};
  std::vector<std::string> preload;
  preload.reserve(options.preload.size());
  for (const std::filesystem::path library : options.preload) {
    preload.push_back(std::filesystem::exists(library) ? std::filesystem::absolute(library) : library);
  }

  const Compilers compilers = chosen_compilers(options);
  std::vector<Health> healths;
  const auto show = [&](const Diagnosis& diagnosis) {
    print_diagnosis(diagnosis, options.json);
    healths.push_back(diagnosis.health);
  };
  for (const auto& survey : survey_drivers(chosen_drivers(options.targets, compilers), run_options))
    show(diagnose(survey, preload, run_options));
  for (const auto& survey : survey_compilers(compilers.presets, run_options)) show(diagnose(survey));
  for (const auto& entry : compilers.entries) show(diagnose(entry, options.config, run_options));
  const bool any_works = std::ranges::count(healths, Health::Works) != 0;
  if (!any_works && options.targets.empty()) {
    const char* vendors = std::getenv("OCL_ICD_VENDORS");
    fmt::print(options.json ? stderr : stdout, "No driver works. {}\n",
               vendors != nullptr ? fmt::format("OCL_ICD_VENDORS hides all but those in \"{}\".", vendors)
                                  : "On Debian, `apt install pocl-opencl-icd` adds one that needs no GPU.");
  }
  // The sandbox is set up before a driver is loaded, so a worker with none reports it too.
  print_sandbox(survey_drivers({{.library = "none"}}).front(), options.json);
  return any_works && std::ranges::count(healths, Health::Broken) == 0 ? ExitStatus::Fine
                                                                       : ExitStatus::BadNews;
}

}  // namespace

void add_doctor(Command& root) {
  Command command = root.subcommand("doctor", "Explain why a driver is missing or broken");
  auto& options = command.runs(run_doctor);
  command
      .option("-t,--target", &options.targets, "Examine only this .icd file or kind of driver, such as intel",
              "NAME")
      .option("--config", &options.config, "The file that names further compilers (default: clobber.toml)",
              "FILE")
      .option("--preload", &options.preload, "Load this library before the driver, as your application does",
              "LIB")
      .option("--timeout", &options.timeout,
              "Time after which a stage counts as a hang (default: 20s to 30s)", "TIME")
      .option("--json", &options.json, "Print one JSON object for each driver, then one for the sandbox")
      .footer(
          "Example:\n  clobber doctor --target intel --preload libstdc++.so.6\n\n"
          "Exits with 1 if a driver is broken or none works.");
}

}  // namespace clobber
