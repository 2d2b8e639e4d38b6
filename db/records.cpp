#include "db/records.hpp"

#include <fmt/format.h>

namespace clobber::db {

std::vector<Record> read_records(Database& database, const std::string& table, const std::string& clause,
                                 const Row& parameters) {
  const auto columns = database.query("SELECT name FROM pragma_table_info(?) ORDER BY cid", {table});
  std::vector<Record> records;
  for (Row& row : database.query(fmt::format("SELECT * FROM {} {}", table, clause), parameters)) {
    Record& record = records.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) record[columns.at(i)[0].text()] = std::move(row[i]);
  }
  return records;
}

void put_record(Database& database, const std::string& table, const Record& record) {
  Names columns;
  Row values;
  for (const auto& [column, value] : record) {
    // The name comes from another file, so it may be anything.
    if (column.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
      throw InputError(fmt::format("its table {} has a column that is not Clobber's", table));
    columns.push_back(column);
    values.push_back(value);
  }
  database.query(
      fmt::format("INSERT INTO {0} ({1}) VALUES ({2}) ON CONFLICT DO UPDATE SET ({1}) = (excluded.{3})",
                  table, fmt::join(columns, ", "), fmt::join(std::string(values.size(), '?'), ", "),
                  fmt::join(columns, ", excluded.")),
      values);
}

Value IdMap::translate(const std::string& table, const Value& theirs) {
  if (theirs.integer() == 0) return theirs;
  const auto found = of(table).find(theirs.integer());
  if (found == of(table).end())
    throw InputError(fmt::format("it is damaged: its {} lack number {}", table, theirs.integer()));
  return found->second;
}

Record IdMap::translate(Record record) {
  record.erase("id");
  for (auto& [column, value] : record) {
    if (column == "build" || column == "campaign" || column == "bug") value = translate(column + "s", value);
    if (column == "duplicate_of" || column == "other") value = translate("bugs", value);
  }
  return record;
}

}  // namespace clobber::db
