#pragma once

#include <chrono>
#include <cstdint>

namespace clobber::db {

/// The time in microseconds, which says which of two databases changed a thing last. A column takes
/// `max(stamp, column + 1)`, so a change outranks the one that it replaced whatever the machines' clocks say.
inline int64_t stamp() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace clobber::db
