#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "generator/generator.hpp"
#include "oracle/analyser.hpp"
#include "oracle/compare.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

constexpr unsigned largest_size = 2000;

struct GenOptions {
  uint64_t seed = 1;
  unsigned count = 1;
  unsigned size = 0;
  std::string folder;
  std::vector<std::string> with;
  std::vector<std::string> without;
  TargetOptions targets;
  bool list_features = false;
  bool json = false;
};

void list_features(bool json) {
  if (!json) fmt::print("{:26}{}\n", "FEATURE", "WHAT IT ADDS");
  for (const FeatureInfo& feature : generator_features()) {
    if (json) {
      JsonLine()
          .add("name", feature.name)
          .add("summary", feature.summary)
          .add("parent", feature.parent)
          .add("needs", feature.needs)
          .print();
      continue;
    }
    const std::string needs = feature.needs.empty() ? "" : fmt::format(" [{}]", feature.needs);
    fmt::print("{:26}{}{}\n", fmt::format("{}{}", feature.parent.empty() ? "" : "  ", feature.name),
               feature.summary, needs);
  }
}

std::vector<std::string> split_names(const std::vector<std::string>& lists) {
  std::vector<std::string> result;
  for (const std::string& list : lists) {
    for (const std::string_view name : split_words(list, ", ")) result.emplace_back(name);
  }
  return result;
}

/// What all of the targets have.
DeviceProfile common_profile(const std::vector<Target>& targets) {
  DeviceProfile common = targets.front().profile;
  for (const Target& target : targets) {
    const DeviceProfile& other = target.profile;
    std::erase_if(common.features, [&](const std::string& feature) { return !other.has(feature); });
    std::erase_if(common.language_versions, [&](unsigned version) { return !other.has_language(version); });
    common.version = std::min(common.version, other.version);
    common.max_group_size = std::min(common.max_group_size, other.max_group_size);
    common.local_memory = std::min(common.local_memory, other.local_memory);
    common.constant_memory = std::min(common.constant_memory, other.constant_memory);
    for (size_t d = 0; d < 3; ++d)
      common.max_item_sizes.at(d) = std::min(common.max_item_sizes.at(d), other.max_item_sizes.at(d));
  }
  return common;
}

GenerationRequest make_request(const GenOptions& options) {
  if (options.count == 0) throw InputError("--count is 0; ask for at least one case");
  if (options.count > 1 && options.folder.empty())
    throw InputError("several cases need a folder; add -o DIR");
  if (options.json && options.folder.empty())
    throw InputError("--json lists the files that were written; add -o DIR");
  if (options.size > largest_size)
    throw InputError(fmt::format("--size is too large; the most is {}", largest_size));
  GenerationRequest request{
      .with = split_names(options.with), .without = split_names(options.without), .size = options.size};
  if (!options.targets.names.empty()) {
    request.device = common_profile(options.targets.targets());
    return request;
  }
  request.device = portable_device(request.with);
  // Unless they are asked for, so that every case runs under piglit.
  for (const char* name : {"struct-arguments", "local-arguments"}) request.bias[name] = 0;
  return request;
}

/// False if the evaluator finds fault with the case, which is then a bug in Clobber.
bool add_expected_values(Analyser& analyser, Case& test_case) {
  const Evaluation evaluation = analyser.evaluate(test_case);
  if (!evaluation.defined()) {
    fmt::print(stderr, "clobber: {} is {} ({}), so it has no expected values; please report this\n",
               test_case.name, name_of(evaluation.verdict), evaluation.problem.message);
    return false;
  }
  // Such results hold for one sub-group size only.
  if (!evaluation.uses_sub_groups) set_expected(test_case, evaluation);
  return true;
}

void write_case(const GenOptions& options, const GeneratedCase& generated, uint64_t seed) {
  const std::string text = format_case(generated.test_case);
  if (options.folder.empty()) return fmt::print("{}", text);
  std::error_code error;
  std::filesystem::create_directories(options.folder, error);
  if (error)
    throw InputError(fmt::format("cannot make the folder {}: {}; choose another with -o", options.folder,
                                 error.message()));
  const std::filesystem::path file =
      std::filesystem::path(options.folder) / (generated.test_case.name + ".cl");
  write_file(file, text);
  if (options.json)
    JsonLine().add("case", file.string()).add("seed", seed).add("features", generated.features).print();
}

ExitStatus generate_cases(const GenOptions& options) {
  if (options.list_features) {
    list_features(options.json);
    return ExitStatus::Fine;
  }
  GenerationRequest request = make_request(options);
  Analyser analyser;
  ExitStatus status = ExitStatus::Fine;
  for (unsigned n = 0; n < options.count; ++n) {
    request.seed = options.seed + n;
    GeneratedCase generated = generate(request);
    if (generated.mode == GenerationMode::Defined && !add_expected_values(analyser, generated.test_case))
      status = ExitStatus::BadNews;
    write_case(options, generated, request.seed);
  }
  if (!options.folder.empty() && !options.json) {
    fmt::print("wrote {} case{} to {}\n", options.count, options.count == 1 ? "" : "s", options.folder);
  }
  return status;
}

}  // namespace

void add_gen(Command& root) {
  Command command =
      root.subcommand("gen", "Write random, well-defined test cases with their expected values");
  auto& options = command.runs(generate_cases);
  command
      .option("--seed", &options.seed, "The first case's seed; the others count on from it (default 1)", "N")
      .option("--count", &options.count, "How many cases (default 1)", "K")
      .option("-o,--output", &options.folder, "Write seed_N.cl files here, not one case to standard output",
              "DIR")
      .option("--with", &options.with,
              "Features that every case must use; repeat it, or separate them with commas", "FEATURE")
      .option("--without", &options.without, "Features that no case may use", "FEATURE")
      .option("--size", &options.size, "About how many statements each case has (default: mostly 5 to 20)",
              "N")
      .option("--list-features", &options.list_features, "List the features and stop")
      .option("--json", &options.json, "Print one JSON object for each case or feature");
  options.targets.declare_choice(command);
  command.footer(
      "Cases keep to OpenCL 1.2, unless --with asks for more or --target names the devices to fit.\n\n"
      "  clobber gen --seed 100 --count 50 -o cases\n"
      "  clobber gen --with barrier-in-loop,unions --without floating-point\n"
      "  clobber gen --with crash-only --count 200 -o nearly-valid");
}

}  // namespace clobber
