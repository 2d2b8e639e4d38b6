#include "runner/offline_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "corpus/text.hpp"
#include "runner/describe.hpp"
#include "runner/discovery.hpp"
#include "runner/offline_command.hpp"
#include "runner/offline_run.hpp"
#include "runner/survey.hpp"
#include "runner/unwinder.hpp"

namespace clobber {
namespace {

constexpr std::string_view feature_mark = "clobber-feature";
constexpr std::string_view version_mark = "clobber-version";

/// A kernel whose build log holds the compiler's version and those of its features that the evaluator knows.
Case questionnaire() {
  std::string source = fmt::format("#pragma message(\"{} \" __clang_version__)\n", version_mark);
  for (const std::string& feature : generic_device().features)
    source += fmt::format("#ifdef {1}\n#warning {0} {1}\n#endif\n", feature_mark, feature);
  return {.source = source + "kernel void k(global int *p) { p[get_global_id(0)] = 1; }\n",
          .build_options = "-cl-std=CL3.0"};
}

/// The word after the mark in each of the log's warnings.
std::vector<std::string> answers(std::string_view log, std::string_view mark) {
  const std::string start = fmt::format("warning: {} ", mark);
  std::vector<std::string> found;
  for (const auto line : split_lines(log)) {
    const size_t at = line.find(start);
    if (at == std::string_view::npos) continue;
    for (const auto word : split_words(line.substr(at + start.size()))) {
      found.emplace_back(word);
      break;
    }
  }
  return found;
}

/// The last that the command names, as that is the one that counts.
std::string architecture_of(const CommandWords& command) {
  std::string architecture = "any";
  for (size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (word.starts_with("-mcpu=") || word.starts_with("-march="))
      architecture = word.substr(word.find('=') + 1);
    if (command[i - 1] == "-device") architecture = word;
  }
  return architecture;
}

/// Fills in the fingerprint and the profile of a target that has its program and its command.
void describe(Target& target, protocol::DeviceReport device) {
  device.name = fmt::format("{} (offline)", architecture_of(target.command));
  device.images = std::ranges::count(device.language_features, "__opencl_c_images") != 0;
  // No compiler tells its limits. Every GPU has this much, and it is all that the generator will use.
  device.address_bits = 64;
  device.max_group_size = 256;
  device.max_item_sizes = {256, 256, 256};
  device.local_memory = 32 << 10;
  device.constant_memory = 64 << 10;
  const Target described = describe_target({}, target.library, device);
  target.fingerprint = described.fingerprint;
  target.profile = described.profile;
}

Target bare_target(const std::filesystem::path& program, CommandWords arguments,
                   const ConfiguredTarget& settings) {
  CommandWords words;
  for (const auto word : split_words(settings.build_options)) words.emplace_back(word);
  const SortedOptions options = sort_options(words);
  arguments.insert(arguments.begin(), program.filename());
  arguments.insert(arguments.end(), options.own.begin(), options.own.end());
  return {.library = program,
          .environment = settings.environment,
          .build_options = fmt::to_string(fmt::join(options.opencl, " ")),
          .command = std::move(arguments)};
}

/// `ocloc` has a Clang inside, whose version is not its own.
std::string version_of(const Preset& preset, Target target, const RunResult& run, const RunOptions& options) {
  if (preset.program == "clang") {
    const auto versions = answers(run.build_log, version_mark);
    return versions.empty() ? "0" : versions.front();
  }
  target.command = {target.command.front(), "query", "OCL_DRIVER_VERSION"};
  const std::string answer = ask_offline(target, target.command.back(), options);
  const std::string version = answer.substr(0, answer.find_first_not_of("0123456789."));
  return version.empty() ? "0" : version;
}

std::vector<unsigned> language_versions(const Preset& preset, const std::vector<std::string>& features) {
  // OpenCL API 3.0, appendix H: a device that lacks any of these may not claim OpenCL C 2.0.
  constexpr auto second = names("__opencl_c_generic_address_space", "__opencl_c_device_enqueue",
                                "__opencl_c_pipes", "__opencl_c_program_scope_global_variables");
  std::vector<unsigned> versions{100, 110, 120, 300};
  const auto has = [&](std::string_view feature) { return std::ranges::count(features, feature) != 0; };
  if (preset.has_second_version || std::ranges::all_of(second, has)) versions.push_back(200);
  return versions;
}

CompilerSurvey survey_compiler(const InstalledCompiler& compiler, const ConfiguredTarget& settings,
                               const RunOptions& options) {
  const Preset& preset = *compiler.preset;
  const auto arguments = split_words(preset.arguments);
  Target target = bare_target(compiler.program, {arguments.begin(), arguments.end()}, settings);
  // The target's own -w or -Werror would spoil the answers.
  const std::string build_options = std::exchange(target.build_options, {});
  CompilerSurvey survey{preset.name(compiler.release), compiler.program,
                        compile_offline(target, questionnaire(), options, std::make_shared<Unwinder>())};
  if (survey.run.ending != Ending::Finished) return survey;

  const bool is_clang = preset.program == "clang";
  const std::string version = version_of(preset, target, survey.run, options);
  const auto features = answers(survey.run.build_log, feature_mark);
  describe(target, {.platform = std::string(preset.platform),
                    .driver_version = version,
                    .version = "OpenCL 3.0",
                    .all_language_versions = language_versions(preset, features),
                    .language_features = features});
  if (is_clang) {
    // Clang leaves these to a run time.
    auto place = std::ranges::find(target.command, options_placeholder);
    if (target.profile.has("__opencl_c_images")) place = target.command.insert(place, "-D__IMAGE_SUPPORT__");
    target.command.insert(place, "-D__OPENCL_VERSION__=300");
  }
  auto numbers = split_words(version, ".");
  numbers.resize(std::min<size_t>(numbers.size(), is_clang ? 1 : 2));
  const std::string release =
      compiler.release.empty() ? fmt::to_string(fmt::join(numbers, ".")) : compiler.release;
  survey.name = target.name = preset.name(release);
  target.title = is_clang ? fmt::format("Clang {}{}", release, preset.platform.substr(preset.program.size()))
                          : fmt::format("{} {}", preset.platform, release);
  target.build_options = build_options;
  survey.target = std::move(target);
  return survey;
}

}  // namespace

std::string CompilerSurvey::problem() const {
  if (run.ending != Ending::Refused || run.stage != Stage::Build)
    return fmt::format("it fails on a one-line kernel ({})", run.detail);
  const auto lines = split_lines(run.build_log);
  const auto error = std::ranges::find_if(
      lines, [](std::string_view line) { return to_lower(line).find("error") != std::string::npos; });
  return fmt::format("it refuses a one-line kernel ({:.200})", error == lines.end() ? run.detail : *error);
}

std::vector<CompilerSurvey> survey_compilers(const std::vector<InstalledCompiler>& compilers,
                                             const RunOptions& options) {
  std::vector<std::future<CompilerSurvey>> pending;
  pending.reserve(compilers.size());
  for (const auto& compiler : compilers)
    pending.push_back(std::async(std::launch::async, survey_compiler, compiler, ConfiguredTarget(), options));
  std::vector<CompilerSurvey> surveys;
  std::vector<Target> named;
  for (auto& future : pending) {
    CompilerSurvey& survey = surveys.emplace_back(future.get());
    if (!survey.target) continue;
    make_name_unique(*survey.target, named);
    survey.name = named.emplace_back(*survey.target).name;
  }
  return surveys;
}

Target configure_preset(const InstalledCompiler& base, const ConfiguredTarget& entry) {
  if (!entry.preload.empty()) throw InputError("preload is for drivers; set LD_PRELOAD in env instead");
  if (find_program(base.program).empty())
    throw UnusableDriver(fmt::format("{} is not a program that can be run", base.program.string()));
  CompilerSurvey survey = survey_compiler(base, entry, {});
  if (!survey.target)
    throw UnusableDriver(fmt::format("cannot use {}: {}", base.program.string(), survey.problem()));
  return std::move(*survey.target);
}

Target configure_command(const ConfiguredTarget& entry) {
  const std::filesystem::path program = find_program(entry.command.front());
  if (program.empty()) {
    throw UnusableDriver(fmt::format("`{}` is not a program that can be run; install it, or give its path",
                                     entry.command.front()));
  }
  Target target = bare_target(program, {entry.command.begin() + 1, entry.command.end()}, entry);
  target.title = program.filename();
  target.profile_is_guessed = entry.language_versions.empty();
  const auto versions = target.profile_is_guessed ? std::vector{100U, 110U, 120U} : entry.language_versions;
  const unsigned version = std::ranges::max(versions);
  describe(target, {.platform = target.title,
                    .driver_version = "unknown",
                    .version = fmt::format("OpenCL {}.{}", version / 100, version / 10 % 10),
                    .all_language_versions = versions,
                    .language_features = entry.features});
  return target;
}

}  // namespace clobber
