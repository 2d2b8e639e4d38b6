#include "corpus/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <memory>

#include "corpus/error.hpp"
#include "corpus/limits.hpp"

namespace clobber {
namespace {

struct CloseFile {
  void operator()(FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<FILE, CloseFile>;

[[noreturn]] void fail(std::string_view action, const std::filesystem::path& file, int error) {
  throw InputError(
      fmt::format("{}: cannot {} it: {}; check the path", file.string(), action, std::strerror(error)));
}

bool write_whole(const std::filesystem::path& file, std::string_view contents) {
  const File out(std::fopen(file.c_str(), "wbe"));
  return out && std::fwrite(contents.data(), 1, contents.size(), out.get()) == contents.size() &&
         std::fflush(out.get()) == 0;
}

}  // namespace

std::string read_text(const std::filesystem::path& file) {
  const File in(std::fopen(file.c_str(), "rbe"));
  if (!in) fail("read", file, errno);
  std::string text;
  std::string block(size_t{1} << 16, '\0');
  while (std::feof(in.get()) == 0) {
    const size_t size = std::fread(block.data(), 1, block.size(), in.get());
    if (std::ferror(in.get()) != 0) fail("read", file, errno);
    if (block.find('\0') < size) {
      throw InputError(
          fmt::format("{}: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8", file.string()));
    }
    text.append(block, 0, size);
    if (text.size() > limits::file_size) {
      throw InputError(
          fmt::format("{}: is over the limit of {} MiB", file.string(), limits::file_size >> 20));
    }
  }
  size_t kept = 0;
  for (size_t i = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

void write_file(const std::filesystem::path& file, std::string_view contents) {
  namespace fs = std::filesystem;
  std::error_code error;
  const auto status = fs::status(file, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {  // A device or a pipe must not be replaced.
    if (!write_whole(file, contents)) fail("write", file, errno);
    return;
  }
  static std::atomic<unsigned> serial;
  const fs::path real = fs::exists(status) ? fs::canonical(file) : file;
  const fs::path draft = real.parent_path() / fmt::format(".clobber-{}-{}.tmp", getpid(), serial++);
  const bool written = write_whole(draft, contents);
  if (written && fs::exists(status)) fs::permissions(draft, status.permissions(), error);
  if (!written || std::rename(draft.c_str(), real.c_str()) != 0) {
    const int cause = errno;
    fs::remove(draft, error);
    fail("write", file, cause);
  }
}

std::filesystem::path sibling_program(std::string_view name) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  if (std::filesystem::exists(folder / name)) return folder / name;
  return (folder / CLOBBER_HELPERS_FROM_BIN / name).lexically_normal();
}

}  // namespace clobber
