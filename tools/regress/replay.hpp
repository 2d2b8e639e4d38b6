#pragma once

#include <functional>

#include "tools/core/target_options.hpp"
#include "tools/regress/result.hpp"

namespace clobber {

/// The chosen targets, with their labels. Throws InputError.
std::vector<Slot> find_slots(const TargetOptions& options);

/// Runs every subject on every slot, `jobs` at a time, and hands `take` each subject's results in order.
/// With Coverage::Everything these include, as untested, its failures on targets that are gone.
void replay(std::span<const Subject> subjects, std::span<const Slot> slots, unsigned jobs,
            const RunOptions& options, Coverage coverage,
            const std::function<const History&(const Subject&)>& history_of,
            const std::function<void(std::span<const Replayed>)>& take);

}  // namespace clobber
