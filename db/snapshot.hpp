#pragma once

#include "db/database.hpp"

namespace clobber::db {

/// While it lives, reads see the database as it was at the first of them. It holds up no writer.
class Snapshot {
 public:
  explicit Snapshot(Database& database) : database_(database) { database_.query("BEGIN DEFERRED"); }
  ~Snapshot() {
    try {
      database_.query("ROLLBACK");
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a failed read has ended it already.
    }
  }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

 private:
  Database& database_;
};

}  // namespace clobber::db
