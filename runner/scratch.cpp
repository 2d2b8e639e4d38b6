#include "runner/scratch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <array>
#include <cstdlib>
#include <mutex>

namespace clobber {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_pattern = "clobber-scratch-XXXXXX";
constexpr uint64_t mebibyte = uint64_t{1} << 20;

bool is_scratch_name(std::string_view name) {
  return name.size() == name_pattern.size() &&
         name.starts_with(name_pattern.substr(0, name_pattern.find('X')));
}

/// 0 if the folder is of no use.
uint64_t room_in(const char* folder) {
  struct statvfs volume{};
  if (folder == nullptr || ::access(folder, W_OK | X_OK) != 0 || ::statvfs(folder, &volume) != 0) return 0;
  return (volume.f_flag & ST_NOEXEC) != 0 ? 0 : volume.f_bavail * volume.f_frsize;
}

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

/// The first may be null.
std::array<const char*, 4> possible_roots() {
  return {std::getenv("TMPDIR"), "/dev/shm", "/tmp", "/var/tmp"};
}

/// All of them, as what was left behind may be the very reason why one has no room now.
void sweep_possible_roots() {
  for (const char* folder : possible_roots()) {
    if (folder != nullptr) sweep_scratch_folders(folder);
  }
}

}  // namespace

fs::path scratch_root() {
  for (const char* folder : possible_roots()) {
    if (room_in(folder) >= 512 * mebibyte) return fs::canonical(folder);
  }
  return "/tmp";
}

void sweep_scratch_folders(const fs::path& root) {
  std::error_code ignored;
  for (fs::directory_iterator entry(root, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (!is_scratch_name(entry->path().filename().native())) continue;
    const Descriptor folder = open_folder(entry->path());
    struct stat status{};
    if (::fstat(folder.get(), &status) == 0 && status.st_uid == ::geteuid() &&
        ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      fs::remove_all(entry->path(), ignored);
    }
  }
}

ScratchFolder::ScratchFolder() {
  static std::once_flag swept;
  std::call_once(swept, sweep_possible_roots);
  const fs::path root = scratch_root();
  // Another process's sweep can take the folder between its making and its locking.
  do {
    std::string name = root / name_pattern;
    const bool made = ::mkdtemp(name.data()) != nullptr;
    if (made) lock_ = open_folder(name);
    if (!made || (!lock_ && errno != ENOENT)) {
      throw std::system_error(errno, std::generic_category(), "cannot make a folder in " + root.string());
    }
    path_ = name;
    ::flock(lock_.get(), LOCK_EX);
  } while (!fs::exists(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

uint64_t ScratchFolder::size() const {
  uint64_t bytes = 0;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(path_, ignored); entry != fs::recursive_directory_iterator();
       entry.increment(ignored)) {
    struct stat status{};
    if (::lstat(entry->path().c_str(), &status) == 0) bytes += status.st_blocks * S_BLKSIZE;
  }
  return bytes;
}

bool ScratchFolder::is_full() const { return room_in(path_.c_str()) < 16 * mebibyte; }

}  // namespace clobber
