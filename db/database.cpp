#include "db/database.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "corpus/text.hpp"
#include "db/schema.hpp"

namespace clobber::db {
namespace {

constexpr std::chrono::milliseconds lock_patience = std::chrono::minutes(1);

[[noreturn]] void refuse_foreign(const std::filesystem::path& file) {
  throw InputError(fmt::format("{}: not a Clobber database; name another file with --db", file.string()));
}

[[noreturn]] void fail(const std::filesystem::path& file, const SQLite::Exception& error) {
  if (error.getErrorCode() == SQLITE_NOTADB) refuse_foreign(file);
  const char* mend = "";
  switch (error.getErrorCode()) {
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY: mend = "; check that its folder exists and that you may write there"; break;
    case SQLITE_FULL: mend = "; free some space and run the command again"; break;
    // A full disk or quota gives this too, wherever SQLite is not simply writing a page.
    case SQLITE_IOERR:
      mend = "; if the disk or your quota is full, free some space and run the command again";
      break;
    case SQLITE_BUSY: mend = "; another program has held it for a minute"; break;
    case SQLITE_CORRUPT: mend = "; restore a copy, or try sqlite3's .recover"; break;
    default: break;
  }
  throw InputError(fmt::format("{}: {}{}", file.string(), error.what(), mend));
}

void bind(SQLite::Statement& statement, int index, const Value& value) {
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (!std::is_same_v<Held, std::monostate>) statement.bind(index, held);
      },
      value.held());
}

Value value_of(const SQLite::Column& column) {
  if (column.isNull()) return {};
  if (column.isInteger()) return column.getInt64();
  if (column.isFloat()) return column.getDouble();
  return column.getString();
}

/// Whether a writer has the file open in WAL mode, or was killed while it had.
bool has_log(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::canonical(file, ignored) += "-wal", ignored);
}

/// WAL needs memory that all users of the file share (sqlite.org/wal.html), which two machines do not have.
bool may_be_on_network(const std::filesystem::path& file) {
  constexpr std::array<uint32_t, 14> kinds{
      0x6969,      // NFS
      0x517b,      // SMB
      0xfe534d42,  // SMB2
      0xff534d42,  // CIFS
      0x5346414f,  // OpenAFS
      0x6b414653,  // Linux's AFS
      0x00c36400,  // Ceph
      0x01021997,  // 9P
      0x01161970,  // GFS2
      0x0bd00bd0,  // Lustre
      0x47504653,  // GPFS
      0x19830326,  // BeeGFS
      0xaad7aaea,  // PanFS
      0x65735546,  // FUSE: SSHFS, GlusterFS and others
  };
  struct statfs volume{};
  return ::statfs(file.c_str(), &volume) == 0 &&
         std::ranges::count(kinds, static_cast<uint32_t>(volume.f_type)) != 0;
}

/// A URI, so that no name has a meaning of its own to SQLite, as ":memory:" has.
std::string uri_of(const std::filesystem::path& file, Access access) {
  const auto path = std::filesystem::absolute(file);
  std::string uri = "file://";
  for (const char c : path.string()) {
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", c) : std::string(1, c);
  }
  // A reader of a WAL database makes an index file beside it. Where it cannot, and no writer has left a log,
  // SQLite reads the file only as an immutable one.
  const bool frozen =
      access == Access::Read && ::access(path.parent_path().c_str(), W_OK) != 0 && !has_log(path);
  return frozen ? uri + "?immutable=1" : uri;
}

/// The change of journal mode does not wait for other connections, as other statements do.
void set_journal_mode(SQLite::Database& connection, const std::string& mode) {
  constexpr std::chrono::milliseconds pause{20};
  for (auto left = lock_patience; left.count() > 0; left -= pause) {
    if (connection.tryExec("PRAGMA journal_mode = " + mode) != SQLITE_BUSY) return;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

Value::Value(const Names& names) : held_(fmt::format("{}", fmt::join(names, "\n"))) {}

int64_t Value::integer() const {
  const auto* number = std::get_if<int64_t>(&held_);
  return number != nullptr ? *number : 0;
}

double Value::real() const {
  const auto* number = std::get_if<double>(&held_);
  return number != nullptr ? *number : static_cast<double>(integer());
}

std::string Value::text() const {
  const auto* held = std::get_if<std::string>(&held_);
  return held != nullptr ? *held : std::string();
}

void Value::read(Names& out) const {
  const std::string all = text();
  const auto lines = split_words(all, "\n");
  out.assign(lines.begin(), lines.end());
}

Database::Database(const std::filesystem::path& file, Access access) : file_(file) {
  std::error_code ignored;
  if (file.empty()) throw InputError("--db needs the name of a file");
  if (!std::filesystem::exists(file, ignored)) {
    if (access != Access::Create) {
      throw InputError(fmt::format("{}: no such database; run `clobber fuzz` first, or name one with --db",
                                   file.string()));
    }
  } else if (!std::filesystem::is_regular_file(file, ignored) ||
             std::filesystem::file_size(file, ignored) == 1) {  // SQLite takes a file of one byte for empty.
    refuse_foreign(file);
  }
  try {
    open(access);
  } catch (const SQLite::Exception& error) {
    fail(file, error);
  }
}

Database::~Database() = default;
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;

void Database::open(Access access) {
  // A reader asks for write access too, because only then does it remove the log's files when it closes.
  // SQLite falls back to reading where the file is protected. Another's log is left alone.
  const bool guest = access == Access::Read && has_log(file_);
  const int flags = SQLite::OPEN_URI | (guest ? SQLite::OPEN_READONLY : SQLite::OPEN_READWRITE) |
                    (access == Access::Create ? SQLite::OPEN_CREATE : 0);
  connection_ = std::make_unique<SQLite::Database>(uri_of(file_, access), flags,
                                                   static_cast<int>(lock_patience.count()));
  if (checked_version(access) < std::ssize(migrations())) migrate(access);
  if (access != Access::Read) {
    // A shard's snapshot is replaced as one file, so it must have no log beside it.
    const bool shared = may_be_on_network(file_) || !query("SELECT 1 FROM shard").empty();
    set_journal_mode(*connection_, shared ? "DELETE" : "WAL");
  }
  connection_->exec(access == Access::Read ? "PRAGMA query_only = ON"
                                           : "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL");
}

int64_t Database::checked_version(Access access) {
  int64_t application = 0;
  int64_t version = 0;
  int64_t tables = 0;
  unpack(query("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
               "FROM pragma_application_id, pragma_user_version")
             .at(0),
         application, version, tables);
  const bool blank = application == 0 && version == 0 && tables == 0;
  if (blank && access == Access::Create) return 0;
  if (application != application_id || version < 1) refuse_foreign(file_);
  if (version > std::ssize(migrations())) {
    throw InputError(
        fmt::format("{}: written by a newer Clobber (schema {}; this one knows {}); update Clobber",
                    file_.string(), version, migrations().size()));
  }
  return version;
}

void Database::migrate(Access access) {
  Transaction transaction(*this);
  // Another process may have done the work while we waited for the lock.
  for (const char* step : migrations().subspan(checked_version(access))) connection_->exec(step);
  connection_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                                migrations().size()));
  transaction.commit();
}

std::vector<Row> Database::query(const std::string& sql, const Row& parameters) try {
  SQLite::Statement statement(*connection_, sql);
  int index = 0;
  for (const Value& parameter : parameters) bind(statement, ++index, parameter);
  std::vector<Row> rows;
  while (statement.executeStep()) {
    Row& row = rows.emplace_back();
    for (int i = 0; i < statement.getColumnCount(); ++i) row.push_back(value_of(statement.getColumn(i)));
  }
  return rows;
} catch (const SQLite::Exception& error) {
  fail(file_, error);
}

Value Database::value(const std::string& sql, const Row& parameters) {
  const auto rows = query(sql, parameters);
  return rows.empty() ? Value() : rows.front().at(0);
}

Transaction::Transaction(Database& database)
    : database_(database), outermost_(database.open_transactions_ == 0) {
  database_.query(outermost_ ? "BEGIN IMMEDIATE" : "SAVEPOINT inner_work");
  ++database_.open_transactions_;
}

Transaction::~Transaction() {
  --database_.open_transactions_;
  // This fails only where SQLite has rolled back already, as it does when the disk is full.
  if (!committed_) {
    database_.connection_->tryExec(outermost_ ? "ROLLBACK" : "ROLLBACK TO inner_work; RELEASE inner_work");
  }
}

void Transaction::commit() {
  database_.query(outermost_ ? "COMMIT" : "RELEASE inner_work");
  committed_ = true;
}

std::string stable_key(const Names& parts) {
  return fmt::format("{:016x}", stable_hash(fmt::format("{}", fmt::join(parts, "\x1f"))));
}

std::string random_key() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}{:08x}", entropy(), entropy(), entropy());
}

}  // namespace clobber::db
