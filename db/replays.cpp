#include "db/replays.hpp"

namespace clobber::db {

void set_replay(Database& database, const Replay& replay) {
  database.query("INSERT OR REPLACE INTO replays VALUES (?, ?, ?, ?)",
                 {replay.name, replay.target, replay.outcome, replay.time});
}

std::vector<Replay> list_replays(Database& database) {
  std::vector<Replay> replays;
  for (const Row& row : database.query("SELECT name, target, outcome, time FROM replays")) {
    Replay& replay = replays.emplace_back();
    unpack(row, replay.name, replay.target, replay.outcome, replay.time);
  }
  return replays;
}

std::map<Id, Names> affected_targets(Database& database) {
  std::map<Id, Names> targets;
  for (const Row& row : database.query(R"sql(
      WITH seen (bug, build) AS (
        SELECT id, build FROM bugs
        UNION SELECT duplicate_of, build FROM bugs WHERE duplicate_of IS NOT NULL
        UNION SELECT bug, build FROM checks WHERE status IS NOT NULL AND outcome != 'pass')
      SELECT DISTINCT bug, target FROM seen JOIN builds ON builds.id = build ORDER BY target)sql")) {
    targets[row.at(0).integer()].push_back(row.at(1).text());
  }
  return targets;
}

}  // namespace clobber::db
