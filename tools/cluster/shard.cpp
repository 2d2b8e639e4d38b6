#include "tools/cluster/shard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "runner/scratch.hpp"
#include "tools/cluster/publisher.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

/// Makes the working database, and returns the mark for its snapshots.
db::ShardMark restore(Shard shard, const fs::path& snapshot, const fs::path& from, const fs::path& working) {
  db::ShardMark mark{.number = shard.number, .count = shard.count, .writer = db::random_key()};
  if (fs::exists(snapshot)) {
    db::Database database(snapshot, db::Access::Read);
    const auto old = db::shard_mark(database);
    if (!old) {
      throw InputError(
          fmt::format("{}: not a shard's snapshot; to start from it, name it with --from, and a new "
                      "file with --db",
                      snapshot.string()));
    }
    if (old->number != shard.number || old->count != shard.count) {
      throw InputError(fmt::format("{}: belongs to shard {}/{}; give each shard its own file with --db",
                                   snapshot.string(), old->number, old->count));
    }
    mark.first_campaign = old->first_campaign;
    db::write_copy(database, working);
    return mark;
  }
  if (!from.empty()) {
    if (!fs::exists(from)) throw InputError(fmt::format("--from: there is no database {}", from.string()));
    db::Database database(from, db::Access::Read);
    db::write_copy(database, working);
  }
  db::Database database(working, db::Access::Create);
  for (const db::Campaign& campaign : db::list_campaigns(database))
    mark.first_campaign = std::max(mark.first_campaign, campaign.id + 1);
  return mark;
}

/// A stream's places come in blocks, which are dealt out to the shards in turn. Each run starts a new block,
/// as nobody knows how far a killed run got after its last snapshot.
void claim_seeds(db::Database& database, Shard shard, uint64_t seed) {
  constexpr uint64_t block_size = uint64_t{1} << 32;
  const std::string stream = std::to_string(seed);
  const uint64_t next = db::reserve_seeds(database, stream, 0);
  uint64_t block = next / block_size + 1;
  while (block % (shard.count + 1) != shard.number) ++block;
  db::reserve_seeds(database, stream, block * block_size - next);
}

/// Takes what the shard's earlier runs used from the limits. False if no time is left.
bool deduct_earlier_runs(db::Database& database, db::Id first_campaign, CampaignSettings& settings) {
  for (const db::Campaign& campaign : db::list_campaigns(database)) {
    if (campaign.id < first_campaign) continue;
    const db::Tally used = db::load_tallies(database, campaign.id)[{}];
    if (settings.time) *settings.time -= campaign.updated - campaign.started;
    if (settings.cpu_time) *settings.cpu_time -= Seconds(used.cpu_seconds);
    if (settings.kernels) *settings.kernels -= std::min(*settings.kernels, used.kernels);
  }
  return std::min(settings.time.value_or(Seconds(1)), settings.cpu_time.value_or(Seconds(1))) > Seconds();
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const size_t slash = text.find('/');
  const auto number = parse_unsigned(text.substr(0, slash));
  const uint64_t count = slash == std::string::npos ? 0 : parse_unsigned(text.substr(slash + 1)).value_or(0);
  if (!number || count == 0 || count > most_shards || *number > count) {
    throw InputError(fmt::format(
        "--shard: '{}' is not a shard; write 3/8 for the third of eight (at most {})", text, most_shards));
  }
  return {static_cast<unsigned>(*number), static_cast<unsigned>(count)};
}

CampaignResult run_shard(Shard shard, const fs::path& from, CampaignSettings settings,
                         CampaignObserver& observer, const std::stop_token& stop) {
  if (settings.database.empty()) throw InputError("--db needs the name of a file");
  const ScratchFolder scratch;
  const fs::path snapshot = std::exchange(settings.database, scratch.path() / "shard.db");
  const std::string name = fmt::format("shard {}/{}", shard.number, shard.count);
  const bool resumes = fs::exists(snapshot);
  const db::ShardMark mark = restore(shard, snapshot, from, settings.database);
  db::Database database(settings.database, db::Access::Write);
  if (!deduct_earlier_runs(database, mark.first_campaign, settings)) {
    observer.notice(
        fmt::format("{} has used up its time; for more, raise the limit or name a new file with --db", name));
    return {.snapshot = {.tallies = {{db::Scope(), db::Tally()}}}};
  }
  if (resumes) observer.notice(fmt::format("{} goes on from {}", name, snapshot.string()));
  claim_seeds(database, shard, settings.seed);
  // The findings that waited at the start are in every shard, and need only one of them.
  settings.takes_up = [&](const db::Finding& finding) {
    return finding.campaign >= mark.first_campaign || finding.id % shard.count == shard.number % shard.count;
  };

  std::stop_source stopper;
  const std::stop_callback pass_on(stop, [&] { stopper.request_stop(); });
  Publisher publisher(std::move(database), snapshot, mark, observer, stopper);
  CampaignResult result;
  std::exception_ptr failure;
  try {
    result = run_campaign(settings, observer, stopper.get_token());
  } catch (...) {
    failure = std::current_exception();
  }
  publisher.finish();
  if (failure) std::rethrow_exception(failure);
  return result;
}

}  // namespace clobber
