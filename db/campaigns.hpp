#pragma once

#include <map>

#include "db/database.hpp"

namespace clobber::db {

/// One run of `clobber fuzz`.
struct Campaign {
  Id id = 0;
  Time started{};
  /// When it last saved its figures.
  Time updated{};
  /// False while it runs, and if it was killed.
  bool finished = false;
  uint64_t seed = 0;
  unsigned jobs = 1;
  /// The generator's version.
  std::string generator;
};

/// What a campaign has done: in all, on one target, or there with one feature.
struct Tally {
  /// Tests sent to a target. The next seven counts add up to this.
  uint64_t kernels = 0;
  uint64_t pass = 0;
  uint64_t wrong = 0;
  uint64_t crash = 0;
  uint64_t hang = 0;
  uint64_t rejected = 0;
  /// Stopped at the short first deadline, and not shown to hang.
  uint64_t slow = 0;
  /// Skipped or inconclusive.
  uint64_t undecided = 0;
  /// Not sent: generated cases that were not defined, which is a fault of Clobber's.
  uint64_t discarded = 0;
  /// Builds on drivers, those of confirmation and reduction included.
  uint64_t builds = 0;
  /// Failures that belong to a bug that was known by then.
  uint64_t known = 0;
  /// New bugs.
  uint64_t bugs = 0;
  double cpu_seconds = 0;

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

/// What a tally covers. An empty name stands for all targets, or all features.
struct Scope {
  std::string target;
  std::string feature;
  auto operator<=>(const Scope&) const = default;
};
using Tallies = std::map<Scope, Tally>;

/// A campaign's totals so far.
struct Sample {
  Time time{};
  Tally tally;
};

Id add_campaign(Database& database, const Campaign& campaign);
void finish_campaign(Database& database, Id campaign);
/// Oldest first.
std::vector<Campaign> list_campaigns(Database& database);

/// Replaces the campaign's tallies for these scopes.
void save_tallies(Database& database, Id campaign, const Tallies& tallies);
/// One campaign's, or the sums over all.
Tallies load_tallies(Database& database, std::optional<Id> campaign = {});

void add_sample(Database& database, Id campaign, const Sample& sample);
/// Oldest first.
std::vector<Sample> list_samples(Database& database, Id campaign);

/// Claims the next `count` places in a stream of seeds and returns the first. No place is given out twice,
/// to this process or another.
uint64_t reserve_seeds(Database& database, const std::string& stream, uint64_t count);

/// What campaigns have learnt about one target, as named numbers.
using SteeringState = std::map<std::string, double>;
void save_steering(Database& database, const std::string& target, const SteeringState& state);
SteeringState load_steering(Database& database, const std::string& target);

}  // namespace clobber::db
