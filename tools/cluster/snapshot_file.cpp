#include "tools/cluster/snapshot_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "runner/scratch.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

std::string draft_prefix(const fs::path& file) { return "." + file.filename().string() + ".draft-"; }

bool flush(const fs::path& path) {
  const Descriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return opened && ::fsync(opened.get()) == 0;
}

}  // namespace

fs::file_time_type publish_copy(db::Database& database, const fs::path& file,
                                const std::optional<db::ShardMark>& mark) {
  // SQLite's many small writes go to this machine, and the network gets one stream.
  const ScratchFolder scratch;
  const fs::path copy = scratch.path() / "copy.db";
  db::write_copy(database, copy, mark);
  const fs::path folder = fs::absolute(file).parent_path();
  const fs::path draft = folder / (draft_prefix(file) + db::random_key());
  try {
    fs::copy_file(copy, draft);
    if (!flush(draft)) throw std::system_error(errno, std::generic_category());
    const auto time = fs::last_write_time(draft);
    fs::rename(draft, file);
    flush(folder);  // Not every file system can.
    return time;
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw InputError(fmt::format("{}: cannot write it: {}; check that its folder exists and has room",
                                 file.string(), error.code().message()));
  }
}

void remove_drafts(const fs::path& file) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
    if (entry.path().filename().string().starts_with(draft_prefix(file))) fs::remove(entry, ignored);
  }
}

}  // namespace clobber
