#include "runner/host_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <string>

#include "corpus/text.hpp"

namespace clobber {
namespace {

/// TMPDIR comes last, as two processes need not agree on it.
Descriptor open_lock_file() {
  for (const char* folder : std::initializer_list<const char*>{"/dev/shm", "/tmp", std::getenv("TMPDIR")}) {
    if (folder == nullptr) continue;
    const std::string path = std::string(folder) + "/clobber-locks-" + std::to_string(::geteuid());
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
    struct stat status{};
    if (::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == ::geteuid())
      return file;
  }
  return {};
}

/// A byte may be locked though it lies past the end of the file.
struct flock byte_for(std::string_view name, short type) {
  return {.l_type = type,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(stable_hash(name) >> 2),
          .l_len = 1};
}

}  // namespace

// These locks belong to the open file and not to the process, so they also keep our own threads apart.
std::optional<HostLock> HostLock::try_take(std::string_view name, Sharing sharing) {
  Descriptor file = open_lock_file();
  auto byte = byte_for(name, sharing == Sharing::Shared ? F_RDLCK : F_WRLCK);
  if (::fcntl(file.get(), F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES))
    return std::nullopt;
  return HostLock(std::move(file));
}

bool HostLock::is_held(std::string_view name) {
  auto byte = byte_for(name, F_WRLCK);
  return ::fcntl(open_lock_file().get(), F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

}  // namespace clobber
