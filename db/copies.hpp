#pragma once

#include "db/database.hpp"

namespace clobber::db {

/// What marks a file as a shard's snapshot.
struct ShardMark {
  unsigned number = 0;
  unsigned count = 1;
  /// Earlier campaigns are those of the database that it started from.
  Id first_campaign = 1;
  /// Tells apart the processes that have run the shard.
  std::string writer;
};

std::optional<ShardMark> shard_mark(Database& database);

/// Writes the database as it is now to a new file, which is not in WAL mode and has no mark but `mark`. It
/// holds up no writer. Not within a transaction.
void write_copy(Database& database, const std::filesystem::path& file,
                const std::optional<ShardMark>& mark = {});

}  // namespace clobber::db
