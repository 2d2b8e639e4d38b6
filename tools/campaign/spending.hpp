#pragma once

#include <array>
#include <numeric>

#include "corpus/names.hpp"
#include "tools/triage/lab.hpp"

namespace clobber {

enum class Activity : uint8_t {
  Testing,     ///< Making, evaluating and running tests, and confirming what they find.
  TimeOuts,    ///< Tests that ran into their first deadline.
  Hangs,       ///< Following those up under the full limit, and reducing a compiler's hang.
  NewBugs,     ///< Reducing and investigating what was new.
  Duplicates,  ///< The same for what was not, and telling the two apart.
};
constexpr auto names_of(Activity) { return names("testing", "time-outs", "hangs", "new bugs", "duplicates"); }

/// Where a campaign's CPU time went.
struct Spending {
  std::array<Seconds, names_of(Activity{}).size()> by_activity{};
  /// The drivers' part of the total.
  Seconds drivers{};

  Seconds& operator[](Activity activity) { return by_activity.at(static_cast<size_t>(activity)); }
  Seconds operator[](Activity activity) const { return by_activity.at(static_cast<size_t>(activity)); }
  Seconds total() const { return std::accumulate(by_activity.begin(), by_activity.end(), Seconds()); }
};

}  // namespace clobber
