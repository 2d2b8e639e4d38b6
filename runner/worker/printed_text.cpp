#include "runner/worker/printed_text.hpp"

#include <sys/mman.h>

#include <cstdio>

#include "runner/worker/opencl.hpp"

namespace clobber::worker {

PrintedText::PrintedText() : file_(::memfd_create("printed", MFD_CLOEXEC)) {
  if (!file_) out_of_resources("there is no room for the kernel's printed text");
  std::fflush(stdout);
  ::dup2(file_.get(), STDOUT_FILENO);
}

PrintedText::~PrintedText() {
  std::fflush(stdout);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

std::string PrintedText::read() const {
  constexpr off_t limit = off_t{16} << 20;
  std::fflush(stdout);
  const off_t size = ::lseek(file_.get(), 0, SEEK_END);
  if (size < 0 || size > limit) out_of_resources("the launch printed more than 16 MiB");
  std::string text(size, '\0');
  if (::pread(file_.get(), text.data(), size, 0) != size) out_of_resources("the printed text cannot be read");
  return text;
}

}  // namespace clobber::worker
