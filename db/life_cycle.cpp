#include "db/life_cycle.hpp"

#include <fmt/format.h>

#include "db/stamp.hpp"

namespace clobber::db {
namespace {

void record(Database& database, Id bug, const Event& event, std::optional<Id> other = {}) {
  database.query(
      "INSERT INTO events (key, bug, build, time, author, status, text, other) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {random_key(), bug, event.build, event.time, event.author, event.status, event.text, other});
}

void stamp_status(Database& database, Id bug, Author author) {
  database.query(fmt::format("UPDATE bugs SET {0} = max(?, {0} + 1) WHERE id = ?",
                             author == Author::User ? "decided" : "revised"),
                 {stamp(), bug});
}

}  // namespace

void add_event(Database& database, Id bug, const Event& event) {
  Transaction transaction(database);
  const Bug old = get_bug(database, bug);
  const bool settled = old.status == Status::Ignored || old.status == Status::Duplicate;
  record(database, bug, event);
  if (event.status && (event.author == Author::User || !settled)) {
    const bool has_link = event.status == Status::Reported && !event.text.empty();
    database.query("UPDATE bugs SET status = ?, link = ?, duplicate_of = NULL WHERE id = ?",
                   {event.status, has_link ? event.text : old.link, bug});
    stamp_status(database, bug, event.author);
  }
  transaction.commit();
}

std::vector<Event> list_events(Database& database, Id bug) {
  std::vector<Event> events;
  for (const Row& row :
       database.query("SELECT time, author, status, build, text || coalesce(' ' || other, '') FROM events "
                      "WHERE bug = ? ORDER BY time, id",
                      {bug})) {
    Event& event = events.emplace_back();
    unpack(row, event.time, event.author, event.status, event.build, event.text);
  }
  return events;
}

void set_title(Database& database, Id bug, const std::string& title) {
  database.query("UPDATE bugs SET manual_title = nullif(?, ''), titled = max(?, titled + 1) WHERE id = ?",
                 {title, stamp(), get_bug(database, bug).id});
}

void merge_bugs(Database& database, Id duplicate, Id original, Author author) {
  Transaction transaction(database);
  const Id root = get_bug(database, original).duplicate_of.value_or(original);
  if (root == get_bug(database, duplicate).id) {
    throw InputError(fmt::format("bugs {} and {} are one bug already", duplicate, original));
  }
  database.query("UPDATE bugs SET status = 'duplicate', duplicate_of = ? WHERE id = ?", {root, duplicate});
  stamp_status(database, duplicate, author);
  database.query("UPDATE bugs SET duplicate_of = ?, revised = max(?, revised + 1) WHERE duplicate_of = ?",
                 {root, stamp(), duplicate});
  record(database, duplicate, {.author = author, .status = Status::Duplicate, .text = "of bug"}, root);
  transaction.commit();
}

Id split_bug(Database& database, const std::vector<Id>& findings) {
  Transaction transaction(database);
  if (findings.empty()) throw InputError("name the findings to split off");
  Finding best = get_finding(database, findings.front());
  for (const Id id : findings) {
    const Finding finding = get_finding(database, id);
    if (!finding.bug) throw InputError(fmt::format("finding {} is in no bug", id));
    if (finding.bug != best.bug) {
      throw InputError(
          fmt::format("findings {} and {} are in different bugs; split one at a time", best.id, id));
    }
    if (finding.state == FindingState::Reduced && best.state != FindingState::Reduced) best = finding;
  }
  const Bug old = get_bug(database, *best.bug);
  const Id id = add_bug(database, {.key = random_key(),
                                   .build = best.build,
                                   .outcome = best.outcome,
                                   .stage = best.stage,
                                   .signature = best.signature,
                                   .title = old.title,
                                   .finding = best.id,
                                   .first_seen = best.time});
  for (const Id finding : findings) move_finding(database, finding, id, Author::User);
  if (!get_bug(database, old.id).finding) {
    throw InputError(fmt::format("bug {} would have no finding left; leave one out", old.id));
  }
  record(database, id, {.text = "split from bug"}, old.id);
  transaction.commit();
  return id;
}

void set_check(Database& database, Id bug, const Check& check) {
  database.query("INSERT OR REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?)",
                 {bug, check.build, check.time, check.outcome, check.signature, check.status});
}

std::vector<Check> list_checks(Database& database, Id bug) {
  std::vector<Check> checks;
  for (const Row& row : database.query(
           "SELECT build, time, outcome, signature, status FROM checks WHERE bug = ? ORDER BY time, build",
           {bug})) {
    Check& check = checks.emplace_back();
    unpack(row, check.build, check.time, check.outcome, check.signature, check.status);
  }
  return checks;
}

}  // namespace clobber::db
