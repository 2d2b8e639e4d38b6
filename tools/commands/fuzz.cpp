#include "tools/commands/fuzz.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "corpus/text.hpp"
#include "generator/generator.hpp"
#include "runner/config.hpp"
#include "tools/campaign/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cluster/shard.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/parallel.hpp"

namespace clobber {
namespace {

using db::Source;

constexpr uint64_t most_jobs = 1024;

struct FuzzOptions {
  CampaignOptions campaign;
  std::string database = default_database;
  std::string shard;
  std::string from;
  bool json = false;
};

unsigned jobs_of(const CampaignOptions& options) {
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

std::vector<Source> sources_of(const CampaignOptions& options, const CampaignSettings& settings) {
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

/// Throws InputError if the device cannot have the chosen features.
void try_features(const CampaignSettings& settings, Source source, const DeviceProfile& device) {
  const auto mode = source == Source::CrashOnly ? GenerationMode::CrashOnly : GenerationMode::Defined;
  generate({.mode = mode, .device = device, .with = settings.with, .without = settings.without});
}

/// Leaves out the targets that cannot have the chosen features. Throws InputError if that is all of them.
void check_features(CampaignSettings& settings, Console& console) {
  std::vector<std::pair<std::string, std::string>> refusals;
  std::erase_if(settings.targets, [&](const Target& target) {
    try {
      for (const Source source : settings.sources) try_features(settings, source, target.profile);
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

/// All but the database and the targets.
CampaignSettings settings_of(const CampaignOptions& options) {
  CampaignSettings settings{.switches = load_switches(options.switches),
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
  return settings;
}

/// The database that a new shard starts from; empty for none.
std::string start_of(const FuzzOptions& options) {
  if (!options.from.empty()) return options.from == "none" ? "" : options.from;
  return std::filesystem::exists(default_database) ? default_database : "";
}

ExitStatus fuzz(const FuzzOptions& options) {
  const auto shard = options.shard.empty() ? std::nullopt : std::optional(parse_shard(options.shard));
  if (!shard && !options.from.empty()) throw InputError("--from goes with --shard; without it, use --db");
  CampaignSettings settings = settings_of(options.campaign);
  settings.database = shard && options.database == default_database
                          ? fmt::format("shard-{}.db", shard->number)
                          : options.database;
  settings.targets = options.campaign.targets.targets();
  Console console(options.json ? Console::Format::Json : Console::Format::Text, settings.time);
  check_features(settings, console);
  const std::stop_token stop = stop_on_interrupt();
  const CampaignResult result = shard ? run_shard(*shard, start_of(options), settings, console, stop)
                                      : run_campaign(settings, console, stop);
  if (options.campaign.statistics) console.show_features(result);
  console.summarise(result, settings.database);
  return result.snapshot.paused == settings.targets.size() ? ExitStatus::Undecided : ExitStatus::Fine;
}

}  // namespace

void CampaignOptions::declare(Command& command) {
  command.option("--time", &time, "Stop after this long, reduction included (default: when interrupted)")
      .option("--cpu-time", &cpu_time, "Stop after this much CPU time, that of the drivers included")
      .option("--kernels", &kernels, "Stop after this many tests, once what they found is reduced", "N")
      .option("-j,--jobs", &jobs, "Tests and reductions at once (default: one for each core)", "N")
      .option("--seed", &seed, "Start or go on with this stream of seeds (default: a random one)", "N");
  targets.declare(command);
  command.option("--with", &with, "A feature that every generated kernel must use", "FEATURE")
      .option("--without", &without, "A feature that none may use", "FEATURE")
      .option("--corpus", &corpus, "Your own cases or kernels, to run and to mutate", "DIR")
      .option("--source", &sources, "Only these tests: generated, mutant or crash-only", "NAME")
      .option("--switches", &switches, "More workarounds to try (default: clobber-switches.toml)", "FILE")
      .option("--stats", &statistics, "End with a table of what each feature found");
}

void CampaignOptions::check() const {
  const CampaignSettings settings = settings_of(*this);
  read_config(targets.config);
  for (const Source source : settings.sources) try_features(settings, source, portable_device(settings.with));
}

void add_fuzz(Command& root) {
  Command command = root.subcommand("fuzz", "Look for compiler bugs, and reduce and record each one");
  auto& options = command.runs(fuzz);
  options.campaign.declare(command);
  command.option("--db", &options.database, "Where bugs are kept; made if it is missing", "FILE")
      .option("--shard", &options.shard,
              "Be one of N parts of a campaign on a cluster; --db is then its snapshot (default: shard-I.db)",
              "I/N")
      .option("--from", &options.from,
              "The database that a new shard starts from, or none (default: clobber.db)", "FILE")
      .option("--json", &options.json, "Print a JSON object for each bug and target, then one that sums up")
      .footer(
          "Examples:\n"
          "  clobber fuzz --time 10m\n"
          "  clobber fuzz --target pocl-3.1 --with barriers --corpus my-kernels/\n"
          "A later campaign on the same database knows the bugs found so far, and looks elsewhere.\n"
          "`clobber gen --list-features` lists the features, and `clobber bugs` what was found.");
}

}  // namespace clobber
