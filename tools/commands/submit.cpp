#include <fmt/chrono.h>
#include <fmt/format.h>

#include <random>

#include "corpus/files.hpp"
#include "corpus/shell_word.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cluster/shard.hpp"
#include "tools/cluster/slurm.hpp"
#include "tools/cluster/snapshot_file.hpp"
#include "tools/commands/fuzz.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

/// For starting drivers and for the last snapshot.
constexpr std::chrono::minutes spare_time{5};
constexpr const char* start_name = "start.db";
constexpr const char* script_name = "job.sh";

struct SubmitOptions {
  CampaignOptions campaign;
  std::function<std::vector<std::string>()> campaign_words;
  std::string database = default_database;
  unsigned shards = 2;
  std::string folder;
  std::string partition;
  std::string account;
  std::string gpus;
  std::string gres;
  std::string memory;
  std::vector<std::string> others;
  bool dry_run = false;
  bool json = false;
};

std::vector<std::string> sbatch_options(const SubmitOptions& options) {
  std::vector<std::string> all{fmt::format("--cpus-per-task={}", options.campaign.jobs.value_or(1))};
  if (const auto time = options.campaign.time)
    all.push_back(
        fmt::format("--time={}", (std::chrono::ceil<std::chrono::minutes>(*time) + spare_time).count()));
  for (const auto& [name, value] : {std::pair("partition", options.partition),
                                    {"account", options.account},
                                    {"gpus", options.gpus},
                                    {"gres", options.gres},
                                    {"mem", options.memory}}) {
    if (!value.empty()) all.push_back(fmt::format("--{}={}", name, value));
  }
  for (const std::string& other : options.others) {
    if (!other.starts_with("--") || other.find(' ') < other.find('=')) {
      throw InputError(
          fmt::format("--sbatch: '{}' is not one long option; write it like --sbatch=--qos=low", other));
    }
    all.push_back(other);
  }
  return all;
}

fs::path new_folder(const SubmitOptions& options) {
  if (options.folder.empty()) {
    const std::string name = fmt::format("shards-{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
    fs::path folder = name;
    for (unsigned serial = 2; fs::exists(folder); ++serial) folder = fmt::format("{}-{}", name, serial);
    return folder;
  }
  fs::path folder = options.folder;
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    const bool is_ours = fs::exists(folder / script_name);
    throw InputError(fmt::format(
        "-o: {} is not an empty folder; name a new one{}", options.folder,
        is_ours ? ", or go on with its campaign: sbatch " + shell_word((folder / script_name).string())
                : ""));
  }
  return folder;
}

/// Leaves nothing behind if it fails.
Submission start(const fs::path& folder, const std::string& script, std::optional<db::Database>& known) {
  std::error_code error;
  const bool made = fs::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("{}: cannot make it: {}; name another with -o", folder.string(), error.message()));
  try {
    if (known) publish_copy(*known, folder / start_name);
    write_file(folder / script_name, script);
    return run_sbatch(folder / script_name);
  } catch (...) {
    for (const char* name : {start_name, script_name}) fs::remove(folder / name, error);
    if (made) fs::remove(folder, error);
    throw;
  }
}

ExitStatus submit(const SubmitOptions& options) {
  if (options.shards == 0 || options.shards > most_shards)
    throw InputError(fmt::format("--shards: give a number from 1 to {}", most_shards));
  options.campaign.check();
  std::optional<db::Database> known;
  if (options.database.empty() || fs::exists(options.database))
    known.emplace(options.database, db::Access::Read);
  const fs::path folder = new_folder(options);
  const uint64_t seed = options.campaign.seed ? *options.campaign.seed : std::random_device()();
  ArrayJob job{.shards = options.shards,
               .folder = fs::absolute(folder),
               .options = sbatch_options(options),
               .arguments = options.campaign_words(),
               .fills_cpus = !options.campaign.jobs};
  if (!options.campaign.seed) job.arguments.insert(job.arguments.end(), {"--seed", std::to_string(seed)});
  // Shards never open the main database: it may be in WAL mode, and on another machine.
  job.arguments.insert(job.arguments.end(), {"--from", known ? (job.folder / start_name).string() : "none"});
  const std::string script = batch_script(job);

  JsonLine line;
  line.add("shards", options.shards).add("seed", seed).add("folder", job.folder.string());
  if (options.dry_run) {
    fmt::print("{}", options.json ? line.add("script", script).text() + "\n" : script);
    return ExitStatus::Fine;
  }
  const Submission submission = start(job.folder, script, known);
  for (const std::string& remark : submission.remarks) fmt::print(stderr, "{}\n", remark);
  if (options.json) {
    line.add("job", submission.job).print();
    return ExitStatus::Fine;
  }
  fmt::print("Submitted job {}: {} shard{} with seed {}, {}.\n", submission.job, options.shards,
             options.shards == 1 ? "" : "s", seed,
             known ? "starting from " + options.database : "with no known bugs");
  fmt::print("Collect the results at any time: clobber merge {} --db {}\n", shell_word(folder.string()),
             shell_word(options.database));
  return ExitStatus::Fine;
}

}  // namespace

void add_submit(Command& root) {
  Command command = root.subcommand("submit", "Start a campaign on a Slurm cluster, as a job array");
  auto& options = command.runs(submit);
  options.campaign.declare(command);
  options.campaign_words = command.recorder();
  command
      .option("--db", &options.database, "The database whose bugs and steering the shards start from", "FILE")
      .option("--shards", &options.shards, "How many tasks; the limits above hold for each", "N")
      .option("-o,--output", &options.folder,
              "A new folder, seen by every node, for snapshots and logs (default: shards-DATE-TIME)", "DIR")
      .option("-p,--partition", &options.partition, "Passed to sbatch", "NAME")
      .option("--account", &options.account, "Passed to sbatch", "NAME")
      .option("--gpus", &options.gpus, "Passed to sbatch: GPUs for each shard", "[TYPE:]N")
      .option("--gres", &options.gres, "Passed to sbatch", "LIST")
      .option("--mem", &options.memory, "Passed to sbatch: memory for each shard", "SIZE")
      .option("--sbatch", &options.others, "Any other option of sbatch, as in --sbatch=--qos=low", "OPTION")
      .option("--dry-run", &options.dry_run, "Print the batch script, and do nothing")
      .option("--json", &options.json, "Print the job's number and folder as a JSON object")
      .footer(
          "Examples:\n"
          "  clobber submit --shards 16 --jobs 8 --time 12h --partition cpu\n"
          "  clobber submit --shards 4 --jobs 8 --time 2h --partition gpu --gpus 1 -o gpu-run\n"
          "Each shard asks for --jobs CPUs, one by default. `clobber merge` collects the results.");
}

}  // namespace clobber
