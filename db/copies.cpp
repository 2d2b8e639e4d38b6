#include "db/copies.hpp"

namespace clobber::db {

std::optional<ShardMark> shard_mark(Database& database) {
  const auto rows = database.query("SELECT number, count, first_campaign, writer FROM shard");
  if (rows.empty()) return std::nullopt;
  ShardMark mark;
  unpack(rows.front(), mark.number, mark.count, mark.first_campaign, mark.writer);
  return mark;
}

void write_copy(Database& database, const std::filesystem::path& file, const std::optional<ShardMark>& mark) {
  // SQLite takes this for a change, though only the new file is written.
  const bool reads_only = database.value("PRAGMA query_only").integer() != 0;
  database.query("PRAGMA query_only = OFF");
  database.query("VACUUM INTO ?", {std::filesystem::absolute(file).string()});
  if (reads_only) database.query("PRAGMA query_only = ON");

  Database copy(file, Access::Write);
  copy.query("DELETE FROM shard");
  if (mark) {
    copy.query("INSERT INTO shard VALUES (?, ?, ?, ?)",
               {mark->number, mark->count, mark->first_campaign, mark->writer});
  }
  copy.query("PRAGMA journal_mode = DELETE");
}

}  // namespace clobber::db
