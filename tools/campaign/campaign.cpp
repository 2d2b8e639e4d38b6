#include "tools/campaign/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "generator/generator.hpp"
#include "tools/campaign/memory.hpp"
#include "tools/cluster/allowance.hpp"
#include "tools/triage/rebucket.hpp"

namespace clobber {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick{200};
/// It has a row for each known bug and feature on each target.
constexpr Seconds between_steering_saves{120};

/// As many as half of our memory holds, up to one for each target and a few for switches.
unsigned warm_workers_for(const CampaignSettings& settings) {
  constexpr uint64_t worker_size = uint64_t{250} << 20;
  return std::clamp<uint64_t>(memory_allowance() / 2 / worker_size / settings.jobs, 2,
                              3 * settings.targets.size() + 2);
}

std::vector<db::SteeringState> stored_steering(db::Database& database, const CampaignSettings& settings) {
  std::vector<db::SteeringState> states;
  states.reserve(settings.targets.size());
  for (const Target& target : settings.targets) states.push_back(db::load_steering(database, target.name));
  return states;
}

std::string target_names(const CampaignSettings& settings) {
  std::string names;
  for (const Target& target : settings.targets) names += (names.empty() ? "" : ", ") + target.name;
  return names;
}

void save_progress(db::Database& database, const Commons& commons) {
  const Snapshot snapshot = commons.planner.snapshot(true);
  db::Transaction transaction(database);
  db::save_tallies(database, commons.campaign, snapshot.tallies);
  db::add_sample(database, commons.campaign, {db::now(), snapshot.tallies.at({})});
  transaction.commit();
}

void save_steering(db::Database& database, const Commons& commons) {
  db::Transaction transaction(database);
  for (size_t target = 0; target < commons.settings.targets.size(); ++target) {
    db::save_steering(database, commons.settings.targets[target].name, commons.planner.steering(target));
  }
  transaction.commit();
}

void prepare(db::Database& database, Commons& commons) {
  Analyser analyser;
  if (needs_rebucketing(database)) {
    commons.observer.notice(fmt::format("the rules for buckets have changed; {} findings moved",
                                        rebucket(database, analyser).moved));
  }
  resume(commons, database, analyser);
}

/// Runs the jobs, and reports and saves meanwhile. A job that throws stops the rest.
void supervise(db::Database& database, Commons& commons, std::stop_source& stopper, Clock::time_point start) {
  std::vector<std::future<void>> jobs;
  // Destroyed before the futures, which wait for their jobs.
  const std::unique_ptr<std::stop_source, void (*)(std::stop_source*)> stop_on_exit(
      &stopper, [](std::stop_source* source) { source->request_stop(); });
  jobs.reserve(commons.settings.jobs);
  for (unsigned i = 0; i < commons.settings.jobs; ++i) {
    jobs.push_back(std::async(std::launch::async, [&] { run_job(commons); }));
  }
  Seconds next_steering = between_steering_saves;
  for (Seconds next_save{}; !jobs.empty();) {
    jobs.front().wait_for(tick);
    std::erase_if(jobs, [](std::future<void>& job) {
      if (job.wait_for(Seconds()) != std::future_status::ready) return false;
      job.get();
      return true;
    });
    const Seconds elapsed = Clock::now() - start;
    if (commons.settings.time && elapsed >= *commons.settings.time) stopper.request_stop();
    commons.observer.progress(commons.planner.snapshot(false), elapsed);
    if (elapsed >= next_steering) {
      save_steering(database, commons);
      next_steering = elapsed + between_steering_saves;
    }
    if (elapsed < next_save) continue;
    save_progress(database, commons);
    // Often enough for a chart of a short campaign, and seldom enough for one of weeks.
    next_save = elapsed + std::clamp(elapsed / 50, Seconds(5), Seconds(300));
  }
}

}  // namespace

CampaignResult run_campaign(const CampaignSettings& settings, CampaignObserver& observer,
                            const std::stop_token& stop) {
  const auto start = Clock::now();
  db::Database database(settings.database, db::Access::Create);
  Planner planner(settings, stored_steering(database, settings));
  Nursery nursery(settings.targets.size());
  std::stop_source stopper;
  const std::stop_callback pass_on(stop, [&] { stopper.request_stop(); });
  Commons commons{.settings = settings,
                  .campaign = db::add_campaign(database, {.started = db::now(),
                                                          .seed = settings.seed,
                                                          .jobs = settings.jobs,
                                                          .generator = std::to_string(generator_version)}),
                  .run_options = settings.run_options,
                  .warm_workers = warm_workers_for(settings),
                  .planner = planner,
                  .nursery = nursery,
                  .observer = observer};
  commons.run_options.stop = stopper.get_token();

  observer.notice(
      fmt::format("fuzzing {} with seed {}; Ctrl-C stops", target_names(settings), settings.seed));
  prepare(database, commons);
  const auto old_bugs = db::list_bugs(database);
  supervise(database, commons, stopper, start);
  save_progress(database, commons);
  save_steering(database, commons);
  db::finish_campaign(database, commons.campaign);

  CampaignResult result{.snapshot = planner.snapshot(true), .elapsed = Clock::now() - start};
  for (db::Bug& bug : db::list_bugs(database)) {
    if (bug.duplicate_of) continue;
    ++result.all_bugs;
    if (old_bugs.empty() || bug.id > old_bugs.back().id) result.new_bugs.push_back(std::move(bug));
  }
  return result;
}

}  // namespace clobber
