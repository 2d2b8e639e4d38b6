#include "db/bugs.hpp"

#include <fmt/format.h>

namespace clobber::db {
namespace {

std::vector<Bug> select_bugs(Database& database, std::string_view clause, const Row& parameters) {
  constexpr std::string_view select = R"sql(
    SELECT b.id, b.key, b.build, b.outcome, b.stage, b.signature, coalesce(b.manual_title, b.title),
           b.guilty_pass, b.finding, b.first_seen, b.status, b.link, b.duplicate_of, builds.target,
           sum(hits.count), coalesce(max(hits.last_seen), b.first_seen),
           (SELECT state = 'reduced' FROM findings WHERE id = b.finding)
    FROM bugs b JOIN builds ON builds.id = b.build
    JOIN bugs member ON member.id = b.id OR member.duplicate_of = b.id
    LEFT JOIN hits ON hits.bug = member.id)sql";
  std::vector<Bug> bugs;
  for (const Row& row :
       database.query(fmt::format("{} {} GROUP BY b.id ORDER BY b.id", select, clause), parameters)) {
    Bug& b = bugs.emplace_back();
    unpack(row, b.id, b.key, b.build, b.outcome, b.stage, b.signature, b.title, b.guilty_pass, b.finding,
           b.first_seen, b.status, b.link, b.duplicate_of, b.target, b.hits, b.last_seen, b.reduced);
  }
  return bugs;
}

}  // namespace

Id add_bug(Database& database, const Bug& bug) {
  return database
      .value(
          "INSERT INTO bugs (key, build, outcome, stage, signature, title, guilty_pass, finding, first_seen) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
          {bug.key, bug.build, bug.outcome, bug.stage, bug.signature, bug.title, bug.guilty_pass, bug.finding,
           bug.first_seen})
      .integer();
}

void update_bug(Database& database, const Bug& bug) {
  database.query(
      "UPDATE bugs SET outcome = ?1, stage = ?2, signature = ?3, title = iif(?4 IS manual_title, title, ?4), "
      "guilty_pass = ?5, finding = ?6 WHERE id = ?7",
      {bug.outcome, bug.stage, bug.signature, bug.title, bug.guilty_pass, bug.finding, bug.id});
}

Bug get_bug(Database& database, Id id) {
  auto found = select_bugs(database, "WHERE b.id = ?", {id});
  if (found.empty()) throw InputError(fmt::format("there is no bug {}; `clobber bugs` lists them", id));
  return std::move(found.front());
}

std::optional<Bug> find_bug(Database& database, const std::string& key) {
  auto found = select_bugs(database, "WHERE b.key = ?", {key});
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<Bug> list_bugs(Database& database) { return select_bugs(database, "", {}); }

void add_hits(Database& database, Id bug, std::optional<Id> campaign, int64_t count, Time time) {
  database.query(
      "INSERT INTO hits VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET count = count + ?3, last_seen = max(last_seen, ?4)",
      {bug, campaign.value_or(0), count, time});
}

void set_signature(Database& database, const std::string& target, const std::string& signature, Id bug) {
  database.query("INSERT OR REPLACE INTO signatures VALUES (?, ?, ?)", {target, signature, bug});
}

std::optional<Id> bug_with_signature(Database& database, const std::string& target,
                                     const std::string& signature) {
  std::optional<Id> bug;
  database.value("SELECT bug FROM signatures WHERE target = ? AND signature = ?", {target, signature})
      .read(bug);
  return bug;
}

void set_switches(Database& database, Id bug, const std::vector<SwitchResult>& results) {
  Transaction transaction(database);
  database.query("DELETE FROM switches WHERE bug = ?", {bug});
  for (const SwitchResult& result : results) {
    database.query("INSERT OR REPLACE INTO switches VALUES (?, ?, ?, ?)",
                   {bug, result.name, result.advice, result.cures});
  }
  transaction.commit();
}

std::vector<SwitchResult> list_switches(Database& database, Id bug) {
  std::vector<SwitchResult> results;
  for (const Row& row :
       database.query("SELECT name, advice, cures FROM switches WHERE bug = ? ORDER BY name", {bug})) {
    SwitchResult& result = results.emplace_back();
    unpack(row, result.name, result.advice, result.cures);
  }
  return results;
}

}  // namespace clobber::db
