#include "tools/report/site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "db/replays.hpp"
#include "db/snapshot.hpp"
#include "tools/report/charts.hpp"
#include "tools/report/dossier.hpp"
#include "tools/report/highlight.hpp"
#include "tools/report/output_folder.hpp"

namespace clobber {
namespace {

bool is_live(db::Status status) {
  return status == db::Status::Open || status == db::Status::Reported || status == db::Status::Regressed;
}

/// The list of each item's fields.
template <class Items, class Fill>
Fields::List list_of(const Items& items, const Fill& fill) {
  Fields::List list;
  for (const auto& item : items) fill(list.emplace_back(), item);
  return list;
}

Fields::List names_list(const auto& names) {
  return list_of(names, [](Fields& row, std::string_view name) { row.set("name", name); });
}

/// What the index and the bug's page both show.
Fields summary_of(const db::Bug& bug) {
  Fields fields;
  fields.set("id", bug.id)
      .set("title", bug.title)
      .set("outcome", bug.outcome)
      .set("status", name_of(bug.status))
      .set("hits", format_count(bug.hits))
      .set("signature", bug.signature)
      .set("first_seen", format_time(bug.first_seen))
      .set("last_seen", format_time(bug.last_seen));
  return fields;
}

void add_source(Fields& fields, std::string_view source) {
  // A case that is not reduced yet may be megabytes long.
  constexpr size_t most_shown = 40'000;
  const std::string_view shown = trim(source.substr(0, most_shown));
  std::string numbers;
  for (size_t line = 1, lines = split_lines(shown).size(); line <= lines; ++line)
    numbers += fmt::format("{}\n", line);
  fields.set("source", highlight(shown)).set("line_numbers", numbers).set("cut", source.size() > most_shown);
}

Fields page_of(const Dossier& dossier) {
  const db::Bug& bug = dossier.bug;
  // Any other scheme might run a script.
  const bool is_web_link = bug.link.starts_with("https://") || bug.link.starts_with("http://");
  const auto values = differing_values(dossier);
  Fields fields = summary_of(bug);
  add_source(fields, dossier.test_case.source);
  fields.set("link", bug.link)
      .set("web_link", is_web_link)
      .set("original", bug.duplicate_of ? std::to_string(*bug.duplicate_of) : "")
      .set("launches", launches_text(dossier))
      .set("stack", stack_text(dossier.run))
      .set("log", log_text(dossier.run))
      .set("workarounds", names_list(dossier.workarounds))
      .set("values_any", !values.empty())
      .set("events_any", !dossier.events.empty());
  fields.set("facts", list_of(key_facts(dossier), [](Fields& row, const auto& fact) {
               row.set("label", fact.first).set("value", fact.second);
             }));
  fields.set("values", list_of(values, [&](Fields& row, const Difference& d) {
               row.set("place", d.place()).set("expected", d.expected).set("actual", d.actual);
             }));
  fields.set("sightings", list_of(dossier.sightings, [](Fields& row, const Sighting& s) {
               row.set("driver", s.build.title).set("outcome", s.check.outcome).set("result", s.describe());
             }));
  fields.set("events", list_of(dossier.events, [](Fields& row, const db::Event& event) {
               row.set("time", format_time(event.time)).set("text", describe_event(event));
             }));
  return fields;
}

class SiteWriter {
 public:
  SiteWriter(db::Database& database, std::filesystem::path folder)
      : database_(database), folder_(std::move(folder)) {}

  size_t write() && {
    const auto bugs = db::list_bugs(database_);
    make_output_folder(folder_ / "bugs");
    for (const char* name : {"style.css", "filter.js"}) write_file(folder_ / name, embedded_file(name));
    for (const db::Bug& bug : bugs) write_bug(bug);
    // Last, so that it links to no page that is missing.
    write_index(bugs);
    return rows_.size();
  }

 private:
  void write_bug(const db::Bug& bug) {
    const Dossier dossier = scrubbed(load_dossier(database_, bug), scrubber_);
    write_file(folder_ / fmt::format("bugs/{}.html", bug.id), page_.render(page_of(dossier)));
    if (bug.finding) write_file(folder_ / fmt::format("bugs/{}.cl", bug.id), format_case(dossier.test_case));
    if (bug.duplicate_of) return;
    db::Names targets = affected_[bug.id];
    for (std::string& target : targets) {
      live_bugs_[target] += is_live(bug.status) ? 1 : 0;
      target = scrubber_.text(target);
    }
    rows_.push_back(summary_of(dossier.bug).set("targets", names_list(targets)));
  }

  Fields::List target_rows(const db::Tallies& tallies) {
    for (const auto& [scope, tally] : tallies) {
      if (!scope.target.empty()) live_bugs_.try_emplace(scope.target);
    }
    return list_of(live_bugs_, [&](Fields& row, const auto& entry) {
      const auto found = tallies.find({entry.first, ""});
      const db::Tally tally = found == tallies.end() ? db::Tally() : found->second;
      row.set("target", scrubber_.text(entry.first))
          .set("live", entry.second)
          .set("tests", format_count(tally.kernels))
          .set("parts", outcome_bar(tally));
    });
  }

  void write_index(const std::vector<db::Bug>& bugs) {
    const auto campaigns = db::list_campaigns(database_);
    db::Tallies tallies = db::load_tallies(database_);
    const db::Tally total = tallies[{}];
    std::vector<std::string_view> statuses(names_of(db::Status{}).size());
    std::ranges::copy(names_of(db::Status{}), statuses.begin());
    std::erase(statuses, name_of(db::Status::Duplicate));
    Fields fields;
    fields.set("written", format_time(db::now()))
        .set("bug_count", format_count(rows_.size()))
        .set("live_count", format_count(std::ranges::count_if(bugs, is_live, &db::Bug::status)))
        .set("test_count", format_count(total.kernels))
        .set("cpu_hours", fmt::format("{:.2f}", total.cpu_seconds / 3600))
        .set("bugs_chart", bugs_chart(bugs, campaigns))
        .set("throughput_chart", throughput_chart(database_, campaigns))
        .set("legend", outcome_bar({}))
        .set("target_rows", target_rows(tallies))
        .set("statuses", names_list(statuses))
        .set("bugs", rows_);
    write_file(folder_ / "index.html", Template("index.html").render(fields));
  }

  db::Database& database_;
  db::Snapshot snapshot_{database_};
  std::filesystem::path folder_;
  Scrubber scrubber_;
  Template page_{"bug.html"};
  std::map<db::Id, db::Names> affected_ = db::affected_targets(database_);
  std::map<std::string, unsigned> live_bugs_;
  Fields::List rows_;
};

}  // namespace

size_t write_site(db::Database& database, const std::filesystem::path& folder) {
  return SiteWriter(database, folder).write();
}

}  // namespace clobber
