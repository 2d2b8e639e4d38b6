// A bug's hits are its findings, kept or dropped, and the failures that were only counted. A finding has a
// key, so it counts once wherever it has been. The rest are counted by their own campaign alone and only
// grow, so of two figures the larger is right.

#include "db/combine_findings.hpp"

#include <tuple>

#include "db/bugs.hpp"
#include "db/findings.hpp"

namespace clobber::db {
namespace {

struct Counted {
  int64_t count = 0;
  Time last_seen{};
};

/// The hits that have no finding, by bug and campaign.
std::map<std::pair<Id, Id>, Counted> only_counted(Database& database) {
  std::map<std::pair<Id, Id>, Counted> counts;
  for (const Row& row : database.query(R"sql(
      SELECT sum(count), max(last_seen), bug, coalesce(campaign, 0) FROM (
        SELECT bug, campaign, count, last_seen FROM hits
        UNION ALL SELECT bug, campaign, -1, 0 FROM findings
        UNION ALL SELECT bug, campaign, -1, 0 FROM dropped)
      WHERE bug IS NOT NULL GROUP BY 3, 4)sql")) {
    Counted& counted = counts[{row[2].integer(), row[3].integer()}];
    unpack(row, counted.count, counted.last_seen);
  }
  return counts;
}

void combine_counts(Database& ours, Database& theirs, IdMap& ids) {
  auto our_counts = only_counted(ours);
  for (const auto& [place, their] : only_counted(theirs)) {
    const Id bug = ids.translate("bugs", place.first).integer();
    const Id campaign = ids.translate("campaigns", place.second).integer();
    const Counted& our = our_counts[{bug, campaign}];
    if (their.count > our.count || their.last_seen > our.last_seen)
      add_hits(ours, bug, campaign, std::max<int64_t>(their.count - our.count, 0), their.last_seen);
  }
}

/// How far one database has got with a finding.
struct Version {
  Id id = 0;
  Value bug;
  Value campaign;
  int64_t moved = 0;
  bool dropped = false;
  bool pinned = false;
  bool reduced = false;
  FindingState state = FindingState::Waiting;
  /// 0 until a reduction has made progress.
  int64_t tokens = 0;
  int64_t attempts = 0;

  /// The higher says which bug it is in, and whether it is kept.
  auto place_rank() const { return std::tuple(pinned, reduced && !pinned, moved, !bug.is_null(), dropped); }
  /// The higher gives its state and case. Re-bucketing may move a finding and have it wait again.
  auto work_rank(bool by_moves) const {
    return std::tuple(!dropped, reduced, !bug.is_null(), by_moves ? moved : 0, state, tokens != 0, -tokens,
                      attempts);
  }
};

/// With their keys, by rising id.
std::vector<std::pair<std::string, Version>> versions_in(Database& database) {
  std::vector<std::pair<std::string, Version>> versions;
  for (const Row& row : database.query(R"sql(
      SELECT key, id, moved, 0, pinned, state = 'reduced', state, tokens_after, attempts, bug, campaign
      FROM findings JOIN cases ON finding = id
      UNION ALL SELECT key, id, moved, 1, 0, 0, 'waiting', 0, 0, bug, campaign FROM dropped ORDER BY 2)sql")) {
    auto& [key, v] = versions.emplace_back();
    unpack(row, key, v.id, v.moved, v.dropped, v.pinned, v.reduced, v.state, v.tokens, v.attempts);
    v.bug = row[row.size() - 2];
    v.campaign = row.back();
  }
  return versions;
}

class FindingCombiner {
 public:
  FindingCombiner(Database& ours, Database& theirs, IdMap& ids) : ours_(ours), theirs_(theirs), ids_(ids) {}

  uint64_t run() {
    const auto listed = versions_in(ours_);
    const std::map<std::string, Version> known(listed.begin(), listed.end());
    uint64_t added = 0;
    for (auto& [key, their] : versions_in(theirs_)) {
      their.bug = ids_.translate("bugs", their.bug);
      their.campaign = ids_.translate("campaigns", their.campaign);
      const auto our = known.find(key);
      if (our != known.end()) {
        reconcile(key, our->second, their);
        continue;
      }
      if (!their.dropped) copy_work(key, their);
      place(key, their);
      count(their, 1);
      added += their.dropped ? 0 : 1;
    }
    return added;
  }

 private:
  void reconcile(const std::string& key, const Version& our, const Version& their) {
    const bool theirs_stands = their.place_rank() > our.place_rank();
    const Version& home = theirs_stands ? their : our;
    const bool copies = !home.dropped && their.work_rank(!home.pinned) > our.work_rank(!home.pinned);
    if (copies) copy_work(key, their);
    if (!copies && !theirs_stands) return;
    place(key, home);
    count(our, -1);
    count(home, 1);
  }

  void copy_work(const std::string& key, const Version& their) {
    put_record(ours_, "findings",
               ids_.translate(read_records(theirs_, "findings", "WHERE id = ?", {their.id}).at(0)));
    Record texts = read_records(theirs_, "cases", "WHERE finding = ?", {their.id}).at(0);
    texts["finding"] = ours_.value("SELECT id FROM findings WHERE key = ?", {key});
    put_record(ours_, "cases", texts);
  }

  void place(const std::string& key, const Version& home) {
    if (home.dropped) {
      ours_.query("UPDATE bugs SET finding = NULL WHERE finding = (SELECT id FROM findings WHERE key = ?)",
                  {key});
      ours_.query("DELETE FROM findings WHERE key = ?", {key});
      put_record(ours_, "dropped",
                 {{"key", key}, {"bug", home.bug}, {"campaign", home.campaign}, {"moved", home.moved}});
    } else {
      ours_.query("DELETE FROM dropped WHERE key = ?", {key});
      ours_.query("UPDATE findings SET bug = ?, pinned = ?, moved = ? WHERE key = ?",
                  {home.bug, home.pinned, home.moved, key});
    }
  }

  /// The time of the last hit has come with the counts.
  void count(const Version& version, int64_t hits) {
    if (!version.bug.is_null()) add_hits(ours_, version.bug.integer(), version.campaign.integer(), hits, {});
  }

  Database& ours_;
  Database& theirs_;
  IdMap& ids_;
};

}  // namespace

uint64_t combine_findings(Database& ours, Database& theirs, IdMap& ids) {
  combine_counts(ours, theirs, ids);
  return FindingCombiner(ours, theirs, ids).run();
}

}  // namespace clobber::db
