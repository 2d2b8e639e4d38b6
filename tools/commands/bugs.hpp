#pragma once

// What the subcommands of `clobber bugs` share.

#include "db/bugs.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/json_line.hpp"

namespace clobber {

struct TrackerOptions {
  std::string file = "clobber.db";
  bool json = false;
};

/// `clobber bugs` holds `--db` and `--json`, so that they may stand before a subcommand or after it.
struct TrackerCommand {
  Command& bugs;
  const TrackerOptions& tracker;

  /// Adds a subcommand. `Options` has a member `const TrackerOptions* tracker`, which this sets.
  template <class Options>
  std::pair<Command, Options&> add(const std::string& name, const std::string& summary,
                                   ExitStatus (*action)(const Options&)) const {
    Command command = bugs.subcommand(name, summary);
    command.footer("Like `clobber bugs`, this takes --db FILE and --json.");
    Options& options = command.runs(action);
    options.tracker = &tracker;
    return {command, options};
  }
};

void add_bugs_show(const TrackerCommand& parent);
void add_bugs_export(const TrackerCommand& parent);
void add_bugs_add(const TrackerCommand& parent);
void add_bugs_edits(const TrackerCommand& parent);

/// Reads "12" or "#12". Throws InputError.
db::Id parse_id(std::string_view text);
/// Throws InputError unless the text names one.
db::Status parse_status(const std::string& text);

/// The keys that `clobber bugs --json` prints.
JsonLine bug_json(const db::Bug& bug);
/// "open", "duplicate of 3".
std::string describe_status(const db::Bug& bug);
/// One line that says how the bug stands.
void print_bug(const TrackerOptions& tracker, const db::Bug& bug);

}  // namespace clobber
