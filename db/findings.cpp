#include "db/findings.hpp"

#include <fmt/format.h>

#include "db/bugs.hpp"
#include "db/stamp.hpp"

namespace clobber::db {
namespace {

constexpr std::string_view columns =
    "campaign, build, time, state, source, features, outcome, stage, signature, detail, rules, unverified, "
    "attempts, repeats, constructs, cures, affected";
constexpr std::string_view placeholders = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";

/// In the order of `columns`, then `more`.
Row values_of(const Finding& f, const Row& more) {
  Row values{f.campaign, f.build,   f.time,       f.state,  f.source,  f.features,
             f.outcome,  f.stage,   f.signature,  f.detail, f.rules,   f.unverified,
             f.attempts, f.repeats, f.constructs, f.cures,  f.affected};
  values.insert(values.end(), more.begin(), more.end());
  return values;
}

std::vector<Finding> select_findings(Database& database, const std::string& clause, const Row& parameters) {
  std::vector<Finding> findings;
  for (const Row& row : database.query(
           fmt::format("SELECT id, bug, pinned, {} FROM findings {}", columns, clause), parameters)) {
    Finding& f = findings.emplace_back();
    unpack(row, f.id, f.bug, f.pinned, f.campaign, f.build, f.time, f.state, f.source, f.features, f.outcome,
           f.stage, f.signature, f.detail, f.rules, f.unverified, f.attempts, f.repeats, f.constructs,
           f.cures, f.affected);
  }
  return findings;
}

[[noreturn]] void refuse_missing(Id finding) {
  throw InputError(fmt::format("there is no finding {}; `clobber bugs show ID` lists a bug's", finding));
}

/// Deletes the findings whose ids `selection` gives.
void drop_findings(Database& database, std::string_view selection, const Row& parameters) {
  // A stray that is forgotten has no hit to count twice; at worst a merge brings it back.
  constexpr unsigned strays_remembered = 10'000;
  Transaction transaction(database);
  database.query(fmt::format("INSERT OR REPLACE INTO dropped (key, bug, campaign, moved) "
                             "SELECT key, bug, campaign, moved FROM findings WHERE id IN ({})",
                             selection),
                 parameters);
  database.query(fmt::format("DELETE FROM findings WHERE id IN ({})", selection), parameters);
  database.query("DELETE FROM dropped WHERE bug IS NULL AND id <= (SELECT max(id) FROM dropped) - ?",
                 {strays_remembered});
  transaction.commit();
}

}  // namespace

Id add_finding(Database& database, const Finding& finding, const FindingCase& texts) {
  Transaction transaction(database);
  const Id id =
      database
          .value(fmt::format("INSERT INTO findings ({}, key, bug, pinned) VALUES ({}, ?, ?, ?) RETURNING id",
                             columns, placeholders),
                 values_of(finding, {random_key(), finding.bug, finding.pinned}))
          .integer();
  update_case(database, id, texts);
  if (finding.bug) add_hits(database, *finding.bug, finding.campaign, 1, finding.time);
  transaction.commit();
  return id;
}

void update_finding(Database& database, const Finding& finding) {
  database.query(fmt::format("UPDATE findings SET ({}) = ({}) WHERE id = ?", columns, placeholders),
                 values_of(finding, {finding.id}));
}

void update_case(Database& database, Id finding, const FindingCase& texts) {
  database.query("INSERT OR REPLACE INTO cases VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {finding, texts.original, texts.evidence, texts.reduced, texts.reduced_evidence,
                  texts.tokens_before, texts.tokens_after});
}

void move_finding(Database& database, Id finding, Id bug, Author author) {
  Transaction transaction(database);
  const Finding old = get_finding(database, finding);
  if (old.pinned && author != Author::User) return;
  database.query("UPDATE findings SET bug = ?, pinned = ?, moved = max(?, moved + 1) WHERE id = ?",
                 {bug, author == Author::User, stamp(), finding});
  if (old.bug != bug) {
    add_hits(database, bug, old.campaign, 1, old.time);
    if (old.bug) add_hits(database, *old.bug, old.campaign, -1, old.time);
    // A bug that loses its best finding takes the best that it has left.
    database.query(
        "UPDATE bugs SET finding = (SELECT id FROM findings WHERE bug = ?1 ORDER BY state != 'reduced', id) "
        "WHERE id = ?1 AND finding = ?2",
        {old.bug, finding});
  }
  transaction.commit();
}

void trim_duplicates(Database& database, Id bug, unsigned kept) {
  drop_findings(database,
                "SELECT id FROM findings WHERE bug = ?1 AND state = 'duplicate' AND NOT pinned AND "
                "id IS NOT (SELECT finding FROM bugs WHERE id = ?1) ORDER BY id LIMIT -1 OFFSET ?2",
                {bug, kept});
}

void trim_strays(Database& database, Id build, FindingState state, unsigned kept) {
  drop_findings(database,
                "SELECT id FROM findings WHERE state = ? AND build = ? AND bug IS NULL "
                "ORDER BY id DESC LIMIT -1 OFFSET ?",
                {state, build, kept});
}

void trim_reduced(Database& database, Id bug, unsigned kept) {
  drop_findings(database,
                "SELECT id FROM findings WHERE bug = ?1 AND state = 'reduced' AND NOT pinned AND "
                "id IS NOT (SELECT finding FROM bugs WHERE id = ?1) AND id NOT IN "
                "(SELECT id FROM findings WHERE bug = ?1 AND state = 'reduced' ORDER BY id DESC LIMIT ?2) "
                "ORDER BY id LIMIT -1 OFFSET ?2",
                {bug, kept});
}

std::string key_if_waiting(Database& database, Id finding) {
  return database.value("SELECT key FROM findings WHERE id = ? AND state = 'waiting'", {finding}).text();
}

Finding get_finding(Database& database, Id id) {
  auto found = select_findings(database, "WHERE id = ?", {id});
  if (found.empty()) refuse_missing(id);
  return std::move(found.front());
}

FindingCase get_case(Database& database, Id finding) {
  const auto rows = database.query(
      "SELECT original, evidence, reduced, reduced_evidence, tokens_before, tokens_after FROM cases "
      "WHERE finding = ?",
      {finding});
  if (rows.empty()) refuse_missing(finding);
  FindingCase c;
  unpack(rows.front(), c.original, c.evidence, c.reduced, c.reduced_evidence, c.tokens_before,
         c.tokens_after);
  return c;
}

std::vector<Finding> list_findings(Database& database, const FindingFilter& filter) {
  std::string clause = "WHERE id > ?1";
  if (filter.bug) clause += " AND bug = ?2";
  if (filter.state) clause += " AND state = ?3";
  if (filter.target) clause += " AND build IN (SELECT id FROM builds WHERE target = ?4)";
  return select_findings(database, clause + " ORDER BY id LIMIT ?5",
                         {filter.after, filter.bug, filter.state, filter.target, filter.limit});
}

std::vector<std::pair<Finding, std::string>> list_reduced_vague(Database& database,
                                                                const std::string& platform) {
  std::vector<std::pair<Finding, std::string>> found;
  for (const Row& build : database.query("SELECT id, target FROM builds WHERE platform = ?", {platform})) {
    for (Finding& finding : select_findings(database,
                                            "WHERE state = 'reduced' AND build = ? AND bug IS NOT NULL AND "
                                            "(constructs != '' OR outcome = 'wrong')",
                                            {build[0]})) {
      found.emplace_back(std::move(finding), build[1].text());
    }
  }
  return found;
}

}  // namespace clobber::db
