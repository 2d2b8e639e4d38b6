#pragma once

#include <thread>

#include "db/copies.hpp"
#include "tools/campaign/observer.hpp"

namespace clobber {

/// Keeps a shard's snapshot up to date, on a thread of its own.
class Publisher {
 public:
  /// Publishes once, or throws InputError. It publishes at once when `campaign` is stopped, since a scheduler
  /// may not wait for the jobs to end; and it stops `campaign` if another process takes the shard over.
  Publisher(db::Database working, const std::filesystem::path& file, db::ShardMark mark,
            CampaignObserver& observer, std::stop_source campaign);

  /// Publishes for the last time. Throws InputError, which says where a copy is, if that fails.
  void finish();

 private:
  void watch(const std::stop_token& finished, size_t published_news);
  void publish();
  bool is_touched() const;
  void heed_others();

  db::Database working_;
  std::filesystem::path file_;
  db::ShardMark mark_;
  CampaignObserver& observer_;
  std::stop_source campaign_;
  std::filesystem::file_time_type written_;
  std::jthread thread_;
};

}  // namespace clobber
