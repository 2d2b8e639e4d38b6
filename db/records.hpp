#pragma once

// Whole rows by column name, for copying between databases with no second list of each table's columns.

#include <map>

#include "db/database.hpp"

namespace clobber::db {

using Record = std::map<std::string, Value>;

/// `clause` follows the table's name.
std::vector<Record> read_records(Database& database, const std::string& table, const std::string& clause = {},
                                 const Row& parameters = {});
/// Adds the row, or sets these columns of the one that has the same key.
void put_record(Database& database, const std::string& table, const Record& record);

/// What the rows of another database are called in this one.
class IdMap {
 public:
  void add(const std::string& table, Id theirs, Id ours) { tables_[table][theirs] = ours; }
  const std::map<Id, Id>& of(const std::string& table) { return tables_[table]; }
  /// NULL and 0 stay as they are. Throws InputError for a row that the other database lacks.
  Value translate(const std::string& table, const Value& theirs);
  /// With no `id`, and our ids for the builds, campaigns and bugs that it names.
  Record translate(Record record);

 private:
  std::map<std::string, std::map<Id, Id>> tables_;
};

}  // namespace clobber::db
