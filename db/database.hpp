#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "corpus/error.hpp"
#include "corpus/names.hpp"

namespace SQLite {
class Database;
}

namespace clobber::db {

/// A row's number, which means something in one database only. A row's `key` is the same in all.
using Id = int64_t;
using Time = std::chrono::sys_seconds;
Time now();

/// Names without line breaks, stored one to a line.
using Names = std::vector<std::string>;

/// A parameter of a statement, or a column of a result. Enums are stored by name.
class Value {
 public:
  using Held = std::variant<std::monostate, int64_t, double, std::string>;

  Value() = default;
  Value(std::integral auto number) : held_(static_cast<int64_t>(number)) {}
  Value(double number) : held_(number) {}
  Value(std::string text) : held_(std::move(text)) {}
  Value(std::string_view text) : held_(std::string(text)) {}
  Value(const char* text) : held_(std::string(text)) {}
  Value(Time time) : held_(int64_t{time.time_since_epoch().count()}) {}
  Value(const Names& names);
  template <class Enum>
    requires std::is_enum_v<Enum>
  Value(Enum value) : Value(name_of(value)) {}
  template <class T>
  Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}

  const Held& held() const { return held_; }
  bool is_null() const { return held_.index() == 0; }
  /// NULL reads as zero or as empty.
  int64_t integer() const;
  double real() const;
  std::string text() const;

  void read(std::integral auto& out) const { out = integer(); }
  void read(double& out) const { out = real(); }
  void read(std::string& out) const { out = text(); }
  void read(Time& out) const { out = Time(std::chrono::seconds(integer())); }
  void read(Names& out) const;
  template <class Enum>
    requires std::is_enum_v<Enum>
  void read(Enum& out) const {
    const auto value = from_name<Enum>(text());
    if (!value) throw InputError("the database is damaged: it holds the unknown word '" + text() + "'");
    out = *value;
  }
  template <class T>
  void read(std::optional<T>& out) const {
    out.reset();
    if (!is_null()) read(out.emplace());
  }

 private:
  Held held_;
};

using Row = std::vector<Value>;

/// Reads the row's first columns into `fields`, in order.
template <class... Field>
void unpack(const Row& row, Field&... fields) {
  size_t column = 0;
  (row.at(column++).read(fields), ...);
}

enum class Access : uint8_t {
  Read,    ///< The file must exist, and is not changed.
  Write,   ///< The file must exist.
  Create,  ///< It is made if it is missing.
};

/// One connection to a Clobber database, for one thread at a time. Other processes may have the file open.
/// The other headers of this folder hold the queries. Every failure is an InputError that names the file.
class Database {
 public:
  /// Brings an older schema up to date. A file that is not ours, or is newer, is refused and left as it was.
  Database(const std::filesystem::path& file, Access access);
  ~Database();
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;

  /// Runs one statement, with `?` or `?N` for each parameter, and returns its rows.
  std::vector<Row> query(const std::string& sql, const Row& parameters = {});
  /// The first column of the first row; NULL if there is none.
  Value value(const std::string& sql, const Row& parameters = {});

 private:
  friend class Transaction;
  void open(Access access);
  int64_t checked_version(Access access);
  void migrate(Access access);

  std::filesystem::path file_;
  std::unique_ptr<SQLite::Database> connection_;
  unsigned open_transactions_ = 0;
};

/// Takes the write lock; what follows is undone unless `commit` is called. Transactions may nest.
class Transaction {
 public:
  explicit Transaction(Database& database);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit();

 private:
  Database& database_;
  bool outermost_;
  bool committed_ = false;
};

/// A key for a row that these values identify.
std::string stable_key(const Names& parts);
/// A key that no other row has, in any database.
std::string random_key();

}  // namespace clobber::db
