#pragma once

#include <atomic>

#include "tools/campaign/nursery.hpp"
#include "tools/campaign/observer.hpp"

namespace clobber {

/// What a campaign's jobs have in common.
struct Commons {
  const CampaignSettings& settings;
  db::Id campaign = 0;
  /// The settings', with the campaign's stop.
  RunOptions run_options;
  /// For each job.
  unsigned warm_workers = 0;
  Planner& planner;
  Nursery& nursery;
  CampaignObserver& observer;
  /// Generated cases that were not defined.
  std::atomic<uint64_t> discarded = 0;
};

/// Does the planner's tasks on this thread until it has no more, or the campaign is stopped.
void run_job(Commons& commons);

}  // namespace clobber
