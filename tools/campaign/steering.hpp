#pragma once

#include <map>
#include <set>
#include <string>

#include "db/campaigns.hpp"

namespace clobber {

using Bias = std::map<std::string, double, std::less<>>;

/// A bug's name as a cause.
std::string cause_of(db::Id bug);

/// Learns which of the generator's features lead one target to what is known already, and lowers them.
///
/// A cause is anything that wastes time: a known bug, or slow compiles. Each hit is evidence about the
/// feature that the cause needs, and the rarer a feature that is there, the stronger. Each hit also adds
/// pressure, which the suspect features share; each test takes a little away. So every cause settles at a
/// small share of the tests, and a feature that was blamed wrongly is cleared by the first hits without it.
class Steering {
 public:
  /// No feature goes lower than this.
  static constexpr double least_bias = 0.04;

  explicit Steering(const db::SteeringState& stored = {});
  db::SteeringState state() const;
  /// Takes in what another database has learnt; `bugs` gives our id for each of its own. Where both know a
  /// thing, the one that has seen more tests is believed.
  void absorb(const Steering& other, const std::map<db::Id, db::Id>& bugs);

  /// For every generated test, whatever came of it.
  void note_test(const db::Names& features);
  /// A test with these features met the cause. `weight` is below 1 where that is only likely.
  void note_hit(const std::string& cause, const db::Names& features, double weight = 1);
  /// The features behind what is left in the cause's reduced case.
  void note_needs(const std::string& cause, const db::Names& features);

  /// A multiplier for each feature that is lowered.
  Bias bias() const;

 private:
  struct Cause {
    double pressure = 0;
    /// The logarithm of how much better each feature explains the hits than chance does.
    std::map<std::string, double> evidence;
    /// The same for a feature that no hit had.
    double unseen = 0;
  };
  void weigh(Cause& cause, const db::Names& features, double chance_without, double weight);

  double tests_ = 0;
  /// The share of recent tests that had each feature.
  std::map<std::string, double> rates_;
  std::map<std::string, Cause> causes_;
};

/// Learns from generated cases which features each construct comes from, so that a reduced case can be traced
/// to features with no list that ties the two.
class ConstructOrigins {
 public:
  void note_case(const db::Names& constructs, const db::Names& features);
  /// The features that one of the constructs hardly ever appears without.
  db::Names features_behind(const db::Names& constructs) const;
  uint64_t cases() const { return cases_; }

 private:
  struct Seen {
    double cases = 0;
    std::map<std::string, double> with_feature;
  };
  std::map<std::string, Seen> constructs_;
  uint64_t cases_ = 0;
};

}  // namespace clobber
