// A fortified <fcntl.h> defines open() itself.
#undef _FORTIFY_SOURCE

#include "runner/worker/lean_header.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdarg>
#include <fstream>
#include <mutex>
#include <optional>
#include <sstream>

#include "runner/declarations.hpp"
#include "runner/worker/interpose.hpp"

namespace clobber::worker {
namespace {

constexpr const char* lean_copy = "lean-opencl-c.h";

class Substitution {
 public:
  /// The file to open in place of the header at `path`.
  const char* choose(const char* path) {
    const std::lock_guard lock(mutex_);
    if (!header_ && ::access(path, R_OK) == 0) {
      std::ostringstream text;
      text << std::ifstream(path).rdbuf();
      header_.emplace(text.str());
      path_ = path;
    }
    return active_ && path == path_ ? lean_copy : path;
  }

  bool begin(std::string_view program) {
    const std::lock_guard lock(mutex_);
    if (!header_) return false;
    active_ = !(std::ofstream(lean_copy) << header_->only_for(program) << std::flush).fail();
    return active_;
  }

  void end() {
    const std::lock_guard lock(mutex_);
    active_ = false;
  }

 private:
  std::mutex mutex_;
  std::string path_;
  std::optional<Declarations> header_;
  bool active_ = false;
};

Substitution& substitution() {
  static Substitution only;
  return only;
}

}  // namespace

LeanHeader::LeanHeader(std::string_view source, std::string_view options) {
  const std::string program = std::string(source).append("\n").append(options);
  in_use_ = shows_every_name(program) && substitution().begin(program);
}

LeanHeader::~LeanHeader() { substitution().end(); }

extern "C" int open(const char* path, int flags, ...) {
  static auto* const real = hidden<int(const char*, int, ...)>("open");
  mode_t mode = 0;
  if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
    va_list rest;
    va_start(rest, flags);
    mode = va_arg(rest, mode_t);
    va_end(rest);
  }
  return real(std::string_view(path).ends_with("/opencl-c.h") ? substitution().choose(path) : path, flags,
              mode);
}

}  // namespace clobber::worker
