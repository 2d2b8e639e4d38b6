#pragma once

#include <stop_token>

namespace clobber {

/// From the first call on, Ctrl-C or SIGTERM requests a stop through the token, and only a second one ends
/// the program.
std::stop_token stop_on_interrupt();

}  // namespace clobber
