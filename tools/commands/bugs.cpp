#include "tools/commands/bugs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "corpus/printable.hpp"
#include "corpus/text.hpp"
#include "db/builds.hpp"
#include "db/replays.hpp"
#include "oracle/judge.hpp"
#include "tools/cli/table.hpp"

namespace clobber {
namespace {

struct ListOptions {
  TrackerOptions tracker;
  std::vector<std::string> targets;
  std::vector<std::string> statuses;
  std::vector<std::string> outcomes;
  bool all = false;
};

/// As for other commands, the start of a name will do.
std::set<std::string> chosen_targets(db::Database& database, const std::vector<std::string>& wanted) {
  std::set<std::string> known;
  for (const db::Build& build : db::list_builds(database)) known.insert(build.target);
  std::set<std::string> chosen;
  for (const std::string& name : wanted) {
    const auto matches = [&](const std::string& target) {
      return known.contains(name) ? target == name : target.starts_with(name);
    };
    if (std::ranges::none_of(known, matches) && !known.empty()) {
      throw InputError(fmt::format("--target: the database knows no target `{}`; it has {}", name,
                                   printable(fmt::format("{}", fmt::join(known, ", ")))));
    }
    std::ranges::copy_if(known, std::inserter(chosen, chosen.end()), matches);
  }
  return chosen;
}

void check_filters(const ListOptions& options) {
  for (const std::string& status : options.statuses) parse_status(status);
  for (const std::string& outcome : options.outcomes) {
    if (!is_failure(from_name<Outcome>(outcome).value_or(Outcome::Pass))) {
      throw InputError(fmt::format("--outcome: `{}` is not one of wrong, crash, hang, rejected", outcome));
    }
  }
}

std::vector<db::Bug> select_bugs(db::Database& database, const ListOptions& options) {
  const auto targets = chosen_targets(database, options.targets);
  auto affected = db::affected_targets(database);
  const auto has = [](const auto& list, std::string_view item) {
    return std::ranges::count(list, item) != 0;
  };
  std::vector<db::Bug> bugs = db::list_bugs(database);
  std::erase_if(bugs, [&](const db::Bug& bug) {
    const bool status_fits = options.statuses.empty() ? options.all || bug.status != db::Status::Duplicate
                                                      : has(options.statuses, name_of(bug.status));
    const bool target_fits =
        options.targets.empty() ||
        std::ranges::any_of(affected[bug.id], [&](const auto& name) { return targets.contains(name); });
    return !status_fits || !target_fits || !(options.outcomes.empty() || has(options.outcomes, bug.outcome));
  });
  return bugs;
}

ExitStatus list_bugs(const ListOptions& options) {
  check_filters(options);
  db::Database database(options.tracker.file, db::Access::Read);
  const std::vector<db::Bug> bugs = select_bugs(database, options);
  if (options.tracker.json) {
    for (const db::Bug& bug : bugs) bug_json(bug).print();
  } else if (bugs.empty()) {
    fmt::print("No bugs to list.\n");
  } else {
    std::vector<std::vector<std::string>> rows{{"ID", "TARGET", "OUTCOME", "STATUS", "HITS", "TITLE"}};
    for (const db::Bug& bug : bugs) {
      rows.push_back({std::to_string(bug.id), bug.target, bug.outcome, describe_status(bug),
                      std::to_string(bug.hits), bug.title + (bug.reduced ? "" : " (not reduced)")});
    }
    print_table(rows);
  }
  return ExitStatus::Fine;
}

}  // namespace

db::Id parse_id(std::string_view text) {
  const auto number = parse_unsigned(text.substr(text.starts_with('#') ? 1 : 0));
  if (!number || *number > INT64_MAX) {
    throw InputError(fmt::format("`{}` is not an id; give a number that `clobber bugs` shows", text));
  }
  return static_cast<db::Id>(*number);
}

db::Status parse_status(const std::string& text) {
  if (const auto status = from_name<db::Status>(text)) return *status;
  throw InputError(
      fmt::format("`{}` is not a status; choose from {}", text, fmt::join(names_of(db::Status{}), ", ")));
}

JsonLine bug_json(const db::Bug& bug) {
  JsonLine line;
  line.add("id", bug.id)
      .add("target", bug.target)
      .add("outcome", bug.outcome)
      .add("title", bug.title)
      .add("status", name_of(bug.status))
      .add("hits", bug.hits)
      .add("stage", bug.stage)
      .add("signature", bug.signature)
      .add("reduced", bug.reduced)
      .add("link", bug.link)
      .add("key", bug.key)
      .add("first_seen", bug.first_seen.time_since_epoch().count())
      .add("last_seen", bug.last_seen.time_since_epoch().count());
  return bug.duplicate_of ? line.add("duplicate_of", *bug.duplicate_of) : line.add_null("duplicate_of");
}

std::string describe_status(const db::Bug& bug) {
  return bug.duplicate_of ? fmt::format("duplicate of {}", *bug.duplicate_of)
                          : std::string(name_of(bug.status));
}

void print_bug(const TrackerOptions& tracker, const db::Bug& bug) {
  if (tracker.json) return bug_json(bug).print();
  fmt::print("Bug {} ({}): {}\n", bug.id, describe_status(bug), printable(bug.title));
}

void add_bugs(Command& root) {
  Command command = root.subcommand("bugs", "List, inspect, export and track the bugs that were found");
  auto& options = command.runs(list_bugs);
  command.option("--db", &options.tracker.file, "The database", "FILE")
      .option("--json", &options.tracker.json, "Print one JSON object for each bug")
      .option("-t,--target", &options.targets, "Only bugs that this target has had; may repeat", "NAME")
      .option("--status", &options.statuses,
              "Only open, reported, duplicate, ignored, fixed or regressed bugs", "STATUS")
      .option("--outcome", &options.outcomes, "Only wrong, crash, hang or rejected", "OUTCOME")
      .option("--all", &options.all, "Duplicates too")
      .footer(
          "Examples:\n"
          "  clobber bugs --target pocl --status open\n"
          "  clobber bugs show 3\n"
          "  clobber bugs export 3 -o bug3\n"
          "  clobber bugs status 3 reported --link URL");
  Command list = command.subcommand("list", "List the bugs, as `clobber bugs` alone does");
  list.runs(+[](const ListOptions* const& shared) { return list_bugs(*shared); }) = &options;
  const TrackerCommand parent{command, options.tracker};
  add_bugs_show(parent);
  add_bugs_export(parent);
  add_bugs_add(parent);
  add_bugs_edits(parent);
}

}  // namespace clobber
