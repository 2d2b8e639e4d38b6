#pragma once

#include <stop_token>

#include "tools/campaign/observer.hpp"

namespace clobber {

struct CampaignResult {
  /// With the tallies of each feature.
  Snapshot snapshot;
  Seconds elapsed{};
  /// The bugs that this campaign added, less those that proved to be duplicates.
  std::vector<db::Bug> new_bugs;
  /// All in the database, less duplicates.
  size_t all_bugs = 0;
};

/// Fuzzes until a limit of the settings is reached, `stop` is requested or no target works. Everything found
/// is stored at once, and reductions that were cut short go on in the next campaign. Throws InputError.
CampaignResult run_campaign(const CampaignSettings& settings, CampaignObserver& observer,
                            const std::stop_token& stop);

}  // namespace clobber
