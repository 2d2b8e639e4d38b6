#pragma once

#include "tools/campaign/campaign.hpp"

namespace clobber {

constexpr unsigned most_shards = 65'535;

/// One of the parts of a campaign that run with no word between them.
struct Shard {
  /// From 0 or from 1, as the scheduler counts.
  unsigned number = 0;
  unsigned count = 1;
};

/// Reads "I/N". Throws InputError.
Shard parse_shard(const std::string& text);

/// Runs the campaign on a database in a scratch folder, and keeps a snapshot of that in `settings.database`.
/// It goes on from the snapshot if there is one, with what is left of the limits; else it starts from the
/// database `from`, or from nothing if that is empty. Throws InputError.
CampaignResult run_shard(Shard shard, const std::filesystem::path& from, CampaignSettings settings,
                         CampaignObserver& observer, const std::stop_token& stop);

}  // namespace clobber
