#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "corpus/text.hpp"
#include "generator/generator.hpp"
#include "tools/campaign/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/parallel.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

using db::Source;

constexpr uint64_t most_jobs = 1024;

struct FuzzOptions {
  TargetOptions targets;
  std::string database = "clobber.db";
  std::optional<std::chrono::milliseconds> time;
  std::optional<std::chrono::milliseconds> cpu_time;
  std::optional<uint64_t> kernels;
  std::optional<uint64_t> jobs;
  std::optional<uint64_t> seed;
  std::vector<std::string> with;
  std::vector<std::string> without;
  std::vector<std::string> corpus;
  std::vector<std::string> sources;
  std::string switches;
  bool statistics = false;
  bool json = false;
};

unsigned jobs_of(const FuzzOptions& options) {
  if (!options.jobs) return available_cores();
  if (*options.jobs == 0 || *options.jobs > most_jobs) {
    throw InputError(fmt::format("--jobs: give a number from 1 to {}", most_jobs));
  }
  return *options.jobs;
}

/// The names of an option that repeats, each of which may be a list with commas.
std::vector<std::string> names_in(const std::vector<std::string>& values) {
  std::vector<std::string> names;
  for (const std::string& value : values) {
    for (const std::string_view name : split_words(value, ", ")) names.emplace_back(name);
  }
  return names;
}

std::vector<Source> sources_of(const FuzzOptions& options, const CampaignSettings& settings) {
  std::vector<Source> sources;
  for (const std::string& name : names_in(options.sources)) {
    const auto source = from_name<Source>(name);
    if (!source || source == Source::User) {
      throw InputError(fmt::format("--source: '{}' is unknown; use generated, mutant or crash-only", name));
    }
    if (std::ranges::count(sources, *source) == 0) sources.push_back(*source);
  }
  if (sources == std::vector{Source::Mutant} && settings.corpus.empty()) {
    throw InputError("--source mutant: name the cases to mutate with --corpus");
  }
  if (!sources.empty()) return sources;
  sources = {Source::Generated, Source::Mutant};
  if (settings.with.empty() && std::ranges::count(settings.without, "crash-only") == 0)
    sources.push_back(Source::CrashOnly);
  return sources;
}

std::vector<Case> load_corpus(const std::vector<std::string>& paths) {
  Analyser analyser;
  std::vector<Case> corpus;
  for (const std::string& path : expand_case_paths(paths)) corpus.push_back(load_case(analyser, path));
  return corpus;
}

/// Leaves out the targets that cannot have the chosen features. Throws InputError if that is all of them.
void check_features(CampaignSettings& settings, Console& console) {
  std::vector<std::pair<std::string, std::string>> refusals;
  std::erase_if(settings.targets, [&](const Target& target) {
    try {
      for (const Source source : settings.sources) {
        const auto mode = source == Source::CrashOnly ? GenerationMode::CrashOnly : GenerationMode::Defined;
        generate(
            {.mode = mode, .device = target.profile, .with = settings.with, .without = settings.without});
      }
      return false;
    } catch (const InputError& error) {
      refusals.emplace_back(target.name, error.what());
      return true;
    }
  });
  if (settings.targets.empty()) throw InputError(refusals.front().second);
  for (const auto& [target, reason] : refusals)
    console.notice(fmt::format("{} is left out: {}", target, reason));
}

CampaignSettings settings_of(const FuzzOptions& options) {
  CampaignSettings settings{.database = options.database,
                            .switches = load_switches(options.switches),
                            .run_options = options.targets.run_options(),
                            .jobs = jobs_of(options),
                            .seed = options.seed ? *options.seed : std::random_device()(),
                            .time = options.time,
                            .cpu_time = options.cpu_time,
                            .kernels = options.kernels,
                            .with = names_in(options.with),
                            .without = names_in(options.without)};
  if (!options.corpus.empty()) settings.corpus = load_corpus(options.corpus);
  settings.sources = sources_of(options, settings);
  settings.targets = options.targets.targets();
  return settings;
}

ExitStatus fuzz(const FuzzOptions& options) {
  CampaignSettings settings = settings_of(options);
  Console console(options.json ? Console::Format::Json : Console::Format::Text, settings.time);
  check_features(settings, console);
  const CampaignResult result = run_campaign(settings, console, stop_on_interrupt());
  if (options.statistics) console.show_features(result);
  console.summarise(result, options.database);
  return result.snapshot.paused == settings.targets.size() ? ExitStatus::Undecided : ExitStatus::Fine;
}

}  // namespace

void add_fuzz(Command& root) {
  Command command = root.subcommand("fuzz", "Look for compiler bugs, and reduce and record each one");
  auto& options = command.runs(fuzz);
  command.option("--time", &options.time, "Stop after this long, reduction included (default: on Ctrl-C)")
      .option("--cpu-time", &options.cpu_time, "Stop after this much CPU time, that of the drivers included")
      .option("--kernels", &options.kernels, "Stop after this many tests, once what they found is reduced",
              "N")
      .option("-j,--jobs", &options.jobs, "Tests and reductions at once (default: one for each core)", "N")
      .option("--seed", &options.seed, "Start or go on with this stream of seeds (default: a random one)",
              "N")
      .option("--db", &options.database, "Where bugs are kept; made if it is missing", "FILE");
  options.targets.declare(command);
  command.option("--with", &options.with, "A feature that every generated kernel must use", "FEATURE")
      .option("--without", &options.without, "A feature that none may use", "FEATURE")
      .option("--corpus", &options.corpus, "Your own cases or kernels, to run and to mutate", "DIR")
      .option("--source", &options.sources, "Only these tests: generated, mutant or crash-only", "NAME")
      .option("--switches", &options.switches, "More workarounds to try (default: clobber-switches.toml)",
              "FILE")
      .option("--stats", &options.statistics, "End with a table of what each feature found")
      .option("--json", &options.json, "Print a JSON object for each bug and target, then one that sums up")
      .footer(
          "Examples:\n"
          "  clobber fuzz --time 10m\n"
          "  clobber fuzz --target pocl-3.1 --with barriers --corpus my-kernels/\n"
          "A later campaign on the same database knows the bugs found so far, and looks elsewhere.\n"
          "`clobber gen --list-features` lists the features, and `clobber bugs` what was found.");
}

}  // namespace clobber
