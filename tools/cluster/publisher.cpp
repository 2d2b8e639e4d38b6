#include "tools/cluster/publisher.hpp"

#include <fmt/format.h>

#include "runner/scratch.hpp"
#include "tools/cluster/merge.hpp"
#include "tools/cluster/snapshot_file.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick{100};
constexpr std::chrono::seconds between_looks{5};
constexpr std::chrono::minutes between_snapshots{2};

/// It grows when a bug is found or reduced.
size_t news_in(db::Database& database) {
  size_t news = 0;
  for (const db::Bug& bug : db::list_bugs(database)) news += bug.reduced ? 2 : 1;
  return news;
}

}  // namespace

Publisher::Publisher(db::Database working, const fs::path& file, db::ShardMark mark,
                     CampaignObserver& observer, std::stop_source campaign)
    : working_(std::move(working)),
      file_(fs::is_symlink(file) ? fs::weakly_canonical(file) : file),
      mark_(std::move(mark)),
      observer_(observer),
      campaign_(std::move(campaign)) {
  remove_drafts(file_);
  written_ = publish_copy(working_, file_, mark_);
  thread_ = std::jthread(
      [this, news = news_in(working_)](const std::stop_token& finished) { watch(finished, news); });
}

void Publisher::watch(const std::stop_token& finished, size_t published_news) {
  auto published = Clock::now();
  for (bool stopping = false; !stopping;) {
    const auto next_look = Clock::now() + between_looks;
    while (Clock::now() < next_look && !campaign_.stop_requested() && !finished.stop_requested())
      std::this_thread::sleep_for(tick);
    if (finished.stop_requested()) return;
    stopping = campaign_.stop_requested();
    try {
      const size_t news = news_in(working_);
      if (!stopping && news == published_news && Clock::now() < published + between_snapshots &&
          !is_touched())
        continue;
      published = Clock::now();
      published_news = news;
      publish();
    } catch (const std::exception& error) {
      observer_.notice(fmt::format("no snapshot this time: {}", error.what()));
    }
  }
}

void Publisher::publish() {
  if (is_touched()) heed_others();
  written_ = publish_copy(working_, file_, mark_);
}

bool Publisher::is_touched() const {
  std::error_code error;
  return fs::last_write_time(file_, error) != written_ && !error;
}

/// Somebody has edited a bug in the snapshot, or the scheduler has given us up and started the shard again.
void Publisher::heed_others() {
  db::Database snapshot(file_, db::Access::Read);
  const auto mark = db::shard_mark(snapshot);
  if (mark && mark->writer == mark_.writer) {
    merge_database(working_, file_);
    return;
  }
  const fs::path taken = file_;
  file_.replace_filename(fmt::format("{}-{}.db", taken.stem().string(), mark_.writer));
  observer_.notice(fmt::format("another process has taken {} over, so this one stops; merge {} too",
                               taken.string(), file_.string()));
  campaign_.request_stop();
}

void Publisher::finish() {
  thread_ = {};
  try {
    publish();
  } catch (const InputError& error) {
    const fs::path spare = scratch_root() / fmt::format("clobber-shard-{}.db", mark_.writer);
    db::write_copy(working_, spare, mark_);
    throw InputError(
        fmt::format("{}. The results are in {} on this machine; merge that", error.what(), spare.string()));
  }
}

}  // namespace clobber
