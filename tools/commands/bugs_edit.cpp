#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "db/builds.hpp"
#include "db/life_cycle.hpp"
#include "tools/commands/bugs.hpp"
#include "tools/triage/rebucket.hpp"

namespace clobber {
namespace {

struct EditOptions {
  const TrackerOptions* tracker = nullptr;
  std::string id;
  /// The status, the note or the title.
  std::string text;
  std::string link;
  std::string note;
  std::string target;
  std::vector<std::string> others;
};

/// Makes all of a change or none of it, and prints the bug that `change` returns.
template <db::Id (*change)(db::Database&, const db::Bug&, const EditOptions&)>
ExitStatus edit(const EditOptions& options) {
  db::Database database(options.tracker->file, db::Access::Write);
  db::Transaction transaction(database);
  const db::Id changed = change(database, db::get_bug(database, parse_id(options.id)), options);
  transaction.commit();
  print_bug(*options.tracker, db::get_bug(database, changed));
  return ExitStatus::Fine;
}

/// Sets the status on the build of `--target` that was tried last.
void set_build_status(db::Database& database, db::Id bug, db::Status status, const std::string& target) {
  if (status != db::Status::Open && status != db::Status::Fixed && status != db::Status::Regressed) {
    throw InputError("--target: on one driver build a bug is open, fixed or regressed; leave --target out");
  }
  auto checks = db::list_checks(database, bug);
  std::erase_if(
      checks, [&](const db::Check& check) { return db::get_build(database, check.build).target != target; });
  if (checks.empty()) {
    throw InputError(
        fmt::format("--target: bug {0} was never tried on `{1}`; see `clobber bugs show {0}`", bug, target));
  }
  db::Check check = checks.back();
  check.status = status;
  check.time = db::now();
  db::set_check(database, bug, check);
  db::add_event(database, bug,
                {.build = check.build, .text = fmt::format("{} on {}", name_of(status), target)});
}

db::Id set_status(db::Database& database, const db::Bug& bug, const EditOptions& options) {
  const db::Status status = parse_status(options.text);
  if (status == db::Status::Duplicate) {
    throw InputError(fmt::format("say which bug it repeats: `clobber bugs merge ORIGINAL {}`", bug.id));
  }
  if (!options.link.empty() && status != db::Status::Reported)
    throw InputError("--link goes with `reported`");
  if (options.target.empty()) {
    db::add_event(database, bug.id, {.status = status, .text = options.link});
  } else {
    set_build_status(database, bug.id, status, options.target);
  }
  if (!options.note.empty()) db::add_event(database, bug.id, {.text = options.note});
  return bug.id;
}

db::Id add_note(db::Database& database, const db::Bug& bug, const EditOptions& options) {
  if (trim(options.text).empty()) throw InputError("the note is empty; give its text in quotes");
  db::add_event(database, bug.id, {.text = options.text});
  return bug.id;
}

db::Id set_title(db::Database& database, const db::Bug& bug, const EditOptions& options) {
  db::set_title(database, bug.id, std::string(trim(options.text)));
  return bug.id;
}

db::Id merge(db::Database& database, const db::Bug& bug, const EditOptions& options) {
  for (const std::string& other : options.others)
    db::merge_bugs(database, parse_id(other), bug.id, db::Author::User);
  return bug.duplicate_of.value_or(bug.id);
}

db::Id split(db::Database& database, const db::Bug& bug, const EditOptions& options) {
  std::vector<db::Id> findings;
  for (const std::string& text : options.others) {
    findings.push_back(parse_id(text));
    if (db::get_finding(database, findings.back()).bug != bug.id) {
      throw InputError(
          fmt::format("finding {0} is not in bug {1}; `clobber bugs show {1}` lists its findings",
                      findings.back(), bug.id));
    }
  }
  return db::split_bug(database, findings);
}

ExitStatus rebucket_bugs(const EditOptions& options) {
  db::Database database(options.tracker->file, db::Access::Write);
  Analyser analyser;
  const RebucketSummary summary = rebucket(database, analyser);
  if (options.tracker->json) {
    JsonLine()
        .add("findings", summary.findings)
        .add("moved", summary.moved)
        .add("new_bugs", summary.new_bugs)
        .add("merged_bugs", summary.merged_bugs)
        .print();
  } else {
    fmt::print("Findings read: {}, moved: {}. Bugs made: {}, merged: {}.\n", summary.findings, summary.moved,
               summary.new_bugs, summary.merged_bugs);
  }
  return ExitStatus::Fine;
}

}  // namespace

void add_bugs_edits(const TrackerCommand& parent) {
  const auto add = [&](const char* name, const char* summary, ExitStatus (*action)(const EditOptions&),
                       const char* about_id = "The bug") {
    auto added = parent.add(name, summary, action);
    added.first.required("ID", &added.second.id, about_id);
    return added;
  };
  auto [status, status_options] =
      add("status", "Set a bug's status; this also undoes a merge", edit<set_status>);
  status.required("STATUS", &status_options.text, "open, reported, ignored, fixed or regressed")
      .option("--link", &status_options.link, "With `reported`: where", "URL")
      .option("--note", &status_options.note, "Why", "TEXT")
      .option("-t,--target", &status_options.target, "Set it for this target's driver build alone", "NAME");

  auto [note, note_options] = add("note", "Add a note to a bug's history", edit<add_note>);
  note.required("TEXT", &note_options.text, "The note");

  auto [title, title_options] = add("title", "Give a bug a title of your own", edit<set_title>);
  title.required("TEXT", &title_options.text, "The title; an empty one brings back Clobber's");

  auto [merging, merge_options] =
      add("merge", "Mark bugs as duplicates of one", edit<merge>, "The bug that stays");
  merging.required("DUPLICATE", &merge_options.others, "The bugs that repeat it");

  auto [splitting, split_options] = add("split", "Move some of a bug's findings to a new bug", edit<split>);
  splitting.required("FINDING", &split_options.others, "Findings, as `bugs show` numbers them");

  parent.add("rebucket", "Sort all findings into bugs again, by today's rules; your decisions stand",
             rebucket_bugs);
}

}  // namespace clobber
