#include "tools/cli/status_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "corpus/printable.hpp"

namespace clobber {

bool has_status_line() { return isatty(STDERR_FILENO) != 0; }

void show_status(std::string_view text) {
  // Wrapping is off while it is written, as only one row can be replaced.
  if (has_status_line()) fmt::print(stderr, "\r\033[K\033[?7l{}\033[?7h", printable(text));
}

void clear_status() {
  if (has_status_line()) fmt::print(stderr, "\r\033[K");
}

void tell(std::string_view text) {
  clear_status();
  fmt::print(stderr, "{}\n", printable(text));
}

}  // namespace clobber
