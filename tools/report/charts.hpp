#pragma once

#include "db/bugs.hpp"
#include "db/campaigns.hpp"
#include "tools/report/template.hpp"

namespace clobber {

/// "1,234,567".
std::string format_count(uint64_t count);

/// Inline SVG of how many distinct bugs were known at each time; empty if there are none.
std::string bugs_chart(const std::vector<db::Bug>& bugs, const std::vector<db::Campaign>& campaigns);
/// Inline SVG of the tests run each minute, with the campaigns laid end to end; empty without samples.
std::string throughput_chart(db::Database& database, const std::vector<db::Campaign>& campaigns);
/// The parts of a bar 100 wide, one for each outcome: `name`, `count`, `x` and `width`.
Fields::List outcome_bar(const db::Tally& tally);

}  // namespace clobber
