#pragma once

#include <functional>

namespace clobber {

/// The cores that this process may use.
unsigned available_cores();

/// Calls `work(job, index)` for each index below `count` on up to `jobs` threads (0 for every core), and then
/// `done(index)` in rising order, one at a time. The first exception stops the rest and is rethrown.
void for_each_in_order(size_t count, unsigned jobs,
                       const std::function<void(unsigned job, size_t index)>& work,
                       const std::function<void(size_t index)>& done);

}  // namespace clobber
