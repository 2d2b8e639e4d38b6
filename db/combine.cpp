#include "db/combine.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "db/combine_findings.hpp"
#include "db/life_cycle.hpp"
#include "db/stamp.hpp"

namespace clobber::db {
namespace {

/// How far a campaign had got.
auto progress_of(Database& database, Id campaign) {
  std::tuple<bool, Time, int64_t, double> progress;
  std::apply(
      [&](auto&... fields) {
        unpack(database
                   .query("SELECT finished, updated, kernels, cpu_seconds FROM campaigns LEFT JOIN tallies "
                          "ON campaign = id AND target = '' AND feature = '' WHERE id = ?",
                          {campaign})
                   .at(0),
               fields...);
      },
      progress);
  return progress;
}

class Combiner {
 public:
  Combiner(Database& ours, Database& theirs) : ours_(ours), theirs_(theirs) {}

  Combined run() && {
    add_missing("builds");
    combine_campaigns();
    std::set<Id> reduced_before;
    for (const Bug& bug : list_bugs(ours_)) {
      if (bug.reduced) reduced_before.insert(bug.id);
    }
    add_missing("bugs");
    result_.bugs = ids_.of("bugs");
    result_.findings = combine_findings(ours_, theirs_, ids_);
    add_missing("events");
    for (const Record& bug : read_records(theirs_, "bugs")) {
      combine_decisions(bug);
      combine_facts(bug, reduced_before.contains(result_.bugs.at(bug.at("id").integer())));
    }
    mend_best_findings();
    mend_merges();
    combine_signatures();
    take_later("checks", "bug", "build");
    take_later("replays", "name", "target");
    ours_.query(
        "UPDATE bugs SET link = coalesce((SELECT text FROM events WHERE bug = bugs.id AND status = "
        "'reported' "
        "AND text != '' ORDER BY time DESC, id DESC), link)");
    for (const Row& row : theirs_.query("SELECT DISTINCT target FROM steering"))
      result_.steered_targets.push_back(row[0].text());
    return std::move(result_);
  }

 private:
  /// Copies the rows whose keys are new, and learns our ids for all. Returns their ids of the new ones.
  std::set<Id> add_missing(const std::string& table) {
    std::set<Id> added;
    for (Record& record : read_records(theirs_, table, "ORDER BY id")) {
      const Id id = record.at("id").integer();
      const Value key = record.at("key");
      const auto our_id = [&] { return ours_.value("SELECT id FROM " + table + " WHERE key = ?", {key}); };
      if (our_id().is_null()) {
        // These name rows that are not here yet.
        for (const char* column : {"finding", "duplicate_of"}) record.erase(column);
        put_record(ours_, table, ids_.translate(std::move(record)));
        added.insert(id);
      }
      ids_.add(table, id, our_id().integer());
    }
    return added;
  }

  void combine_campaigns() {
    const std::set<Id> added = add_missing("campaigns");
    result_.campaigns = added.size();
    for (const auto& [their, our] : ids_.of("campaigns")) {
      if (!added.contains(their) && progress_of(theirs_, their) <= progress_of(ours_, our)) continue;
      copy("campaigns", "WHERE id = ?", their);
      copy("tallies", "WHERE campaign = ?", their);
      copy("samples", "WHERE campaign = ?", their);
    }
    for (const Row& stream : theirs_.query("SELECT stream, next FROM seed_streams")) {
      ours_.query("INSERT INTO seed_streams VALUES (?1, ?2) ON CONFLICT DO UPDATE SET next = max(next, ?2)",
                  stream);
    }
  }

  void copy(const std::string& table, const std::string& clause, Id id) {
    for (Record& record : read_records(theirs_, table, clause, {id}))
      put_record(ours_, table, ids_.translate(std::move(record)));
  }

  /// A person's later decision stands. Clobber's changes count only between sides that knew the same one.
  void combine_decisions(const Record& their) {
    const Value id = ids_.translate("bugs", their.at("id"));
    ours_.query(
        "UPDATE bugs SET status = ?2, duplicate_of = ?3, decided = ?4, revised = ?5 WHERE id = ?1 AND "
        "((decided, revised) < (?4, ?5) OR (status = 'duplicate' AND duplicate_of IS NULL))",
        {id, their.at("status"), ids_.translate("bugs", their.at("duplicate_of")), their.at("decided"),
         their.at("revised")});
    ours_.query("UPDATE bugs SET manual_title = ?2, titled = ?3 WHERE id = ?1 AND titled < ?3",
                {id, their.at("manual_title"), their.at("titled")});
  }

  /// A bug keeps its case, which may have been reported, unless only theirs is reduced.
  void combine_facts(const Record& record, bool was_reduced) {
    Bug their = get_bug(theirs_, record.at("id").integer());
    const Bug our = get_bug(ours_, result_.bugs.at(their.id));
    ours_.query("UPDATE bugs SET first_seen = min(first_seen, ?) WHERE id = ?", {their.first_seen, our.id});
    const auto switches = list_switches(theirs_, their.id);
    const Value key = theirs_.value("SELECT key FROM findings WHERE id = ?", {their.finding});
    ours_.value("SELECT id FROM findings WHERE key = ?", {key}).read(their.finding);
    if (!their.finding) return;
    const bool is_better = their.reduced && !was_reduced && get_finding(ours_, *their.finding).bug == our.id;
    if (!our.finding || is_better) {
      their.id = our.id;
      their.title = record.at("title").text();
      update_bug(ours_, their);
      set_switches(ours_, our.id, switches);
    } else if (our.finding == their.finding && our.guilty_pass.empty()) {
      // It is looked for after the reduced case has been stored.
      ours_.query("UPDATE bugs SET guilty_pass = ? WHERE id = ?", {their.guilty_pass, our.id});
    }
  }

  void mend_best_findings() {
    for (const Bug& bug : list_bugs(ours_)) {
      const Finding best = bug.finding ? get_finding(ours_, *bug.finding) : Finding();
      if (best.bug == bug.id) continue;
      const Value left = ours_.value(
          "UPDATE bugs SET finding = (SELECT id FROM findings WHERE bug = ?1 ORDER BY state != 'reduced', "
          "id) "
          "WHERE id = ?1 RETURNING finding",
          {bug.id});
      if (left.is_null() && best.bug && !best.pinned) result_.twins.emplace_back(bug.id, *best.bug);
    }
  }

  /// The two sides' merges together may form chains, and rings. A ring loses its oldest merge.
  void mend_merges() {
    std::map<Id, Id> original;
    std::map<Id, int64_t> decided;
    for (const Row& row :
         ours_.query("SELECT id, duplicate_of, decided FROM bugs WHERE duplicate_of IS NOT NULL")) {
      original[row[0].integer()] = row[1].integer();
      decided[row[0].integer()] = row[2].integer();
    }
    for (const auto& entry : decided) {
      std::vector<Id> chain{entry.first};
      while (original.contains(chain.back())) {
        const Id next = original.at(chain.back());
        const auto ring = std::ranges::find(chain, next);
        if (ring == chain.end()) {
          chain.push_back(next);
          continue;
        }
        const Id root = *std::ranges::min_element(ring, chain.end(), {},
                                                  [&](Id bug) { return std::pair(decided.at(bug), bug); });
        undo_merge(root);
        original.erase(root);
        chain.resize(1);
      }
      ours_.query(
          "UPDATE bugs SET duplicate_of = ?1, revised = max(?2, revised + 1) WHERE id = ?3 AND duplicate_of "
          "!= ?1",
          {chain.back(), stamp(), entry.first});
    }
  }

  void undo_merge(Id bug) {
    Status before = Status::Open;
    for (const Event& event : list_events(ours_, bug)) {
      if (event.status && event.status != Status::Duplicate) before = *event.status;
    }
    ours_.query("UPDATE bugs SET status = 'open' WHERE id = ?", {bug});
    add_event(ours_, bug, {.author = Author::Clobber, .status = before});
  }

  void combine_signatures() {
    for (const Row& row : theirs_.query("SELECT target, signature, bug FROM signatures")) {
      const Id their = ids_.translate("bugs", row[2]).integer();
      const auto our = bug_with_signature(ours_, row[0].text(), row[1].text());
      if (!our) set_signature(ours_, row[0].text(), row[1].text(), their);
      if (our && our != their) result_.twins.emplace_back(std::max(*our, their), std::min(*our, their));
    }
  }

  /// For a table with a `time`, whose rows two columns identify.
  void take_later(const std::string& table, const std::string& first, const std::string& second) {
    const std::string select =
        "SELECT time FROM " + table + " WHERE " + first + " = ? AND " + second + " = ?";
    for (Record& stored : read_records(theirs_, table)) {
      const Record their = ids_.translate(std::move(stored));
      const Value our = ours_.value(select, {their.at(first), their.at(second)});
      if (our.is_null() || our.integer() < their.at("time").integer()) put_record(ours_, table, their);
    }
  }

  Database& ours_;
  Database& theirs_;
  IdMap ids_;
  Combined result_;
};

}  // namespace

Combined combine(Database& ours, Database& theirs) { return Combiner(ours, theirs).run(); }

}  // namespace clobber::db
