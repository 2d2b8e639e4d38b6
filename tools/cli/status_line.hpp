#pragma once

// What a command says on standard error while the user waits. Any thread may call these.

#include <string_view>

namespace clobber {

/// True if standard error is a terminal. Elsewhere there is no status line.
bool has_status_line();

/// Replaces the status line. It must be cleared before anything else is printed.
void show_status(std::string_view text);
void clear_status();

/// A line that stays, on a terminal or in a log.
void tell(std::string_view text);

}  // namespace clobber
