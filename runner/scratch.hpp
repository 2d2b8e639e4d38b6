#pragma once

#include <filesystem>

#include "runner/descriptor.hpp"

namespace clobber {

/// A private folder that is removed with this object. Those that killed processes left behind are removed
/// when the next process makes its first.
class ScratchFolder {
 public:
  /// Throws std::system_error.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// The bytes in its files.
  uint64_t size() const;
  /// True if its file system has next to no room left, which makes drivers fail in many ways.
  bool is_full() const;

 private:
  std::filesystem::path path_;
  /// Holds the lock that marks the folder as in use.
  Descriptor lock_;
};

/// Where scratch folders go: the first of $TMPDIR, /dev/shm, /tmp and /var/tmp that is writable, has room,
/// and lets a driver load the code that it writes there.
std::filesystem::path scratch_root();

/// Removes this user's scratch folders in `root` that no process uses.
void sweep_scratch_folders(const std::filesystem::path& root);

}  // namespace clobber
