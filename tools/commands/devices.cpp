#include <fmt/format.h>

#include <algorithm>

#include "corpus/printable.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

struct DevicesOptions {
  TargetOptions targets;
  bool json = false;
};

std::string version_text(unsigned version) { return fmt::format("{}.{}", version / 100, version / 10 % 10); }

std::vector<std::string> language_versions(const Target& target) {
  std::vector<std::string> versions(target.profile.language_versions.size());
  std::ranges::transform(target.profile.language_versions, versions.begin(), version_text);
  return versions;
}

void print_json(const Target& target) {
  JsonLine environment;
  for (const auto& [name, value] : target.environment) environment.add(name, value);
  JsonLine()
      .add("name", target.name)
      .add("platform", target.fingerprint.platform)
      .add("device", target.fingerprint.device)
      .add("driver", target.fingerprint.driver)
      .add("library", target.library)
      .add("offline", target.is_offline())
      .add("command", target.command)
      .add("build_id", target.fingerprint.build_id)
      .add("environment", environment)
      .add("options", target.build_options)
      .add("opencl", version_text(target.profile.version))
      .add("opencl_c", language_versions(target))
      .add("features", target.profile.features)
      .add("max_group_size", target.profile.max_group_size)
      .add("local_memory", target.profile.local_memory)
      .print();
}

void print_table(const std::vector<Target>& targets) {
  using Row = std::array<std::string, 4>;
  std::vector<Row> rows{{"NAME", "DRIVER", "OPENCL C", "DEVICE"}};
  for (const auto& target : targets) {
    rows.push_back({target.name, printable(target.fingerprint.driver),
                    fmt::to_string(fmt::join(language_versions(target), " ")),
                    printable(target.fingerprint.device)});
  }
  std::array<size_t, 3> widths{};
  for (const auto& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    fmt::print("{:{}}  {:{}}  {:{}}  {}\n", row[0], widths[0], row[1], widths[1], row[2], widths[2], row[3]);
  }
}

ExitStatus list_devices(const DevicesOptions& options) {
  const auto targets = options.targets.targets();
  if (options.json) {
    std::ranges::for_each(targets, print_json);
  } else {
    print_table(targets);
  }
  return ExitStatus::Fine;
}

}  // namespace

void add_devices(Command& root) {
  Command command = root.subcommand("devices", "List the targets that other commands can use");
  auto& options = command.runs(list_devices);
  options.targets.declare_choice(command);
  command.option("--json", &options.json, "Print one JSON object for each target, with its features")
      .footer("If a driver is missing from the list, `clobber doctor` says why.");
}

}  // namespace clobber
