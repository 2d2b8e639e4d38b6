#include <fmt/format.h>

#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "corpus/text.hpp"
#include "db/snapshot.hpp"
#include "tools/cli/table.hpp"
#include "tools/commands/bugs.hpp"
#include "tools/report/dossier.hpp"
#include "tools/report/escape.hpp"

namespace clobber {
namespace {

using Rows = std::vector<std::vector<std::string>>;

struct ShowOptions {
  const TrackerOptions* tracker = nullptr;
  std::string id;
  bool original = false;
};

void print_rows(std::string_view heading, const Rows& rows) {
  if (rows.empty()) return;
  fmt::print("\n{}:\n", heading);
  print_table(rows, "  ");
}

void print_block(std::string_view heading, std::string_view text) {
  if (text.empty()) return;
  fmt::print("\n{}:\n", heading);
  for (const std::string_view line : split_lines(text)) fmt::print("  {}\n", clean_text(line));
}

/// Each item's row.
template <class Item, class MakeRow>
Rows rows_of(const std::vector<Item>& items, const MakeRow& make_row) {
  Rows rows;
  rows.reserve(items.size());
  for (const Item& item : items) rows.push_back(make_row(item));
  return rows;
}

void print_text(const Dossier& dossier, const std::vector<db::Finding>& findings) {
  using Row = Rows::value_type;
  const db::Bug& bug = dossier.bug;
  Rows facts{{"Target", bug.target},
             {"Outcome", bug.outcome},
             {"Hits", fmt::format("{}, from {} to {} UTC", bug.hits, format_time(bug.first_seen),
                                  format_time(bug.last_seen))},
             {"Signature", bug.signature}};
  if (!bug.link.empty()) facts.push_back({"Link", bug.link});
  for (const auto& [label, value] : key_facts(dossier)) facts.push_back({label, value});
  print_table(facts, "  ");
  for (const Case& build : earlier_builds(dossier.test_case))
    print_block(build.launches.empty() ? "Built earlier" : "Built and run earlier", build.source);
  print_block("Source", dossier.test_case.source);
  print_block("Launches", launches_text(dossier));
  print_rows("Differing values", rows_of(differing_values(dossier), [&](const Difference& d) {
               return Row{d.place(), "expected " + d.expected, "got " + d.actual};
             }));
  print_block("Driver output", log_text(dossier.run));
  print_block("Stack", stack_text(dossier.run));
  print_rows("Workarounds", rows_of(dossier.workarounds, [](const auto& advice) { return Row{advice}; }));
  print_rows("On each driver", rows_of(dossier.sightings, [](const Sighting& s) {
               return Row{s.build.target, s.build.driver, s.describe(), format_time(s.check.time)};
             }));
  print_rows("Findings", rows_of(findings, [](const db::Finding& f) {
               return Row{std::to_string(f.id), std::string(name_of(f.state)), format_time(f.time), f.detail};
             }));
  print_rows("History", rows_of(dossier.events, [](const db::Event& e) {
               return Row{format_time(e.time), std::string(name_of(e.author)), describe_event(e)};
             }));
}

void print_json(const Dossier& dossier, const std::vector<db::Finding>& findings) {
  std::vector<JsonLine> builds;
  for (const auto& [build, check] : dossier.sightings) {
    JsonLine& line = builds.emplace_back();
    line.add("target", build.target).add("driver", build.driver).add("outcome", check.outcome);
    check.status ? line.add("status", name_of(*check.status)) : line.add_null("status");
  }
  std::vector<JsonLine> kept;
  for (const db::Finding& finding : findings) {
    kept.emplace_back()
        .add("id", finding.id)
        .add("state", name_of(finding.state))
        .add("detail", finding.detail);
  }
  std::vector<JsonLine> history;
  for (const db::Event& event : dossier.events) {
    history.emplace_back()
        .add("time", event.time.time_since_epoch().count())
        .add("author", name_of(event.author))
        .add("text", describe_event(event));
  }
  std::vector<std::string> earlier;
  for (const Case& build : earlier_builds(dossier.test_case)) earlier.push_back(format_case(build));
  bug_json(dossier.bug)
      .add("detail", dossier.finding.detail)
      .add("guilty_pass", dossier.bug.guilty_pass)
      .add("attempts", dossier.finding.attempts)
      .add("repeats", dossier.finding.repeats)
      .add("tokens_before", dossier.tokens_before)
      .add("tokens_after", dossier.tokens_after)
      .add("workarounds", dossier.workarounds)
      .add("builds", builds)
      .add("findings", kept)
      .add("history", history)
      .add("stack", stack_text(dossier.run))
      .add("log", log_text(dossier.run))
      .add("earlier_builds", earlier)
      .add("case", dossier.bug.finding ? format_case(dossier.test_case) : "")
      .print();
}

ExitStatus show_bug(const ShowOptions& options) {
  constexpr unsigned findings_shown = 20;
  db::Database database(options.tracker->file, db::Access::Read);
  const db::Snapshot snapshot(database);
  Dossier dossier = load_dossier(database, db::get_bug(database, parse_id(options.id)));
  if (options.original && dossier.bug.finding) {
    dossier.test_case = parse_case(db::get_case(database, dossier.finding.id).original);
    dossier.run.launches.clear();
  }
  const auto findings = db::list_findings(database, {.bug = dossier.bug.id, .limit = findings_shown});
  if (options.tracker->json) {
    print_json(dossier, findings);
  } else {
    print_bug(*options.tracker, dossier.bug);
    print_text(dossier, findings);
  }
  return ExitStatus::Fine;
}

}  // namespace

void add_bugs_show(const TrackerCommand& parent) {
  auto [command, options] = parent.add("show", "Show all that is known of a bug", show_bug);
  command.required("ID", &options.id, "The bug")
      .option("--original", &options.original, "Show the source as it was before reduction");
}

}  // namespace clobber
