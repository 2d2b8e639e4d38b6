#include "tools/cluster/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/printable.hpp"
#include "db/bugs.hpp"
#include "tools/campaign/console.hpp"
#include "tools/commands/fuzz.hpp"
#include "tools/triage/rebucket.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

struct MergeOptions {
  std::vector<std::string> inputs;
  std::string database = default_database;
  bool json = false;
};

std::vector<fs::path> databases_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".db") files.push_back(entry);
  }
  if (files.empty()) {
    throw InputError(
        fmt::format("{}: {}", folder.string(),
                    error ? error.message() : "no .db file is there; wait for a shard to start"));
  }
  std::ranges::sort(files);
  return files;
}

/// Each is opened once, so that a mistake in one name changes nothing.
std::vector<fs::path> checked_inputs(const MergeOptions& options) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const std::string& input : options.inputs) {
    if (!fs::exists(input, ignored))
      throw InputError(fmt::format("{}: no such file; name a shard's database, or a folder of them", input));
    for (fs::path& file : fs::is_directory(input) ? databases_in(input) : std::vector<fs::path>{input}) {
      try {
        const db::Database opened(file, db::Access::Read);
      } catch (const InputError& error) {
        // Its advice is about --db.
        const std::string_view message = error.what();
        throw InputError(fmt::format("{}; leave it out", message.substr(0, message.rfind("; name another"))));
      }
      if (!fs::equivalent(file, options.database, ignored)) files.push_back(std::move(file));
    }
  }
  if (files.empty())
    throw InputError(
        fmt::format("{} cannot be merged into itself; name another with --db", options.database));
  return files;
}

void report_input(const MergeOptions& options, const fs::path& file, const db::Combined& combined) {
  if (!options.json) {
    return fmt::print("{}: new campaigns: {}, new findings: {}\n", printable(file.string()),
                      combined.campaigns, combined.findings);
  }
  JsonLine()
      .add("event", "merged")
      .add("file", file.string())
      .add("campaigns", combined.campaigns)
      .add("findings", combined.findings)
      .print();
}

void report_bugs(const MergeOptions& options, db::Database& database, db::Id last_old) {
  uint64_t all = 0;
  uint64_t added = 0;
  for (const db::Bug& bug : db::list_bugs(database)) {
    if (bug.duplicate_of) continue;
    ++all;
    if (bug.id <= last_old) continue;
    ++added;
    if (options.json) {
      bug_json("bug", bug).print();
    } else {
      fmt::print("new bug {}: {}\n", bug.id, printable(bug.title));
    }
  }
  if (options.json) return JsonLine().add("event", "summary").add("bugs", added).add("all_bugs", all).print();
  fmt::print("New bugs: {}. {} now has {}; `clobber bugs` lists them.\n", added, options.database, all);
}

ExitStatus merge(const MergeOptions& options) {
  const std::vector<fs::path> files = checked_inputs(options);
  db::Database database(options.database, db::Access::Create);
  const auto old_bugs = db::list_bugs(database);
  for (const fs::path& file : files) report_input(options, file, merge_database(database, file));
  if (needs_rebucketing(database)) {
    Analyser analyser;
    rebucket(database, analyser);
  }
  report_bugs(options, database, old_bugs.empty() ? 0 : old_bugs.back().id);
  return ExitStatus::Fine;
}

}  // namespace

void add_merge(Command& root) {
  Command command = root.subcommand("merge", "Add what shards or other machines found to the database");
  auto& options = command.runs(merge);
  command.required("SHARD", &options.inputs, "Clobber databases, or folders of them; they are not changed")
      .option("--db", &options.database, "The database to add to; made if it is missing", "FILE")
      .option("--json", &options.json, "Print a JSON object for each file and new bug, then one that sums up")
      .footer(
          "Examples:\n"
          "  clobber merge shards-20270104-091500\n"
          "  clobber merge gpu-host.db --db clobber.db\n"
          "It is safe to repeat, in any order, while the shards still run. Your decisions stand.");
}

}  // namespace clobber
