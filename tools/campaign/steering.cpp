#include "tools/campaign/steering.hpp"

#include <algorithm>
#include <cmath>

#include "corpus/text.hpp"

namespace clobber {
namespace {

/// A cause settles where these two balance: at one test in 80.
constexpr double pressure_of_hit = 0.8;
constexpr double relief_of_test = 0.01;
constexpr double most_pressure = 8;
/// Rates are means over about this many tests.
constexpr double rate_window = 50;
/// What is left of the old evidence after each hit, so that a cause with two triggers moves on to the second.
constexpr double evidence_kept = 0.9;
/// The weight of "no feature is to blame", against that of a feature with no evidence either way.
constexpr double blameless = 1;

}  // namespace

std::string cause_of(db::Id bug) { return "bug-" + std::to_string(bug); }

// The stored names are "tests", "rate FEATURE", "pressure CAUSE", "unseen CAUSE" and "evidence CAUSE
// FEATURE".
Steering::Steering(const db::SteeringState& stored) {
  for (const auto& [name, value] : stored) {
    const auto parts = split_words(name);
    db::Names words(parts.begin(), parts.end());
    words.resize(3);
    if (words[0] == "tests") tests_ = value;
    if (words[0] == "rate") rates_[words[1]] = value;
    if (words[0] == "pressure") causes_[words[1]].pressure = value;
    if (words[0] == "unseen") causes_[words[1]].unseen = value;
    if (words[0] == "evidence") causes_[words[1]].evidence[words[2]] = value;
  }
}

db::SteeringState Steering::state() const {
  db::SteeringState state{{"tests", tests_}};
  for (const auto& [feature, rate] : rates_) state["rate " + feature] = rate;
  for (const auto& [name, cause] : causes_) {
    state["pressure " + name] = cause.pressure;
    state["unseen " + name] = cause.unseen;
    for (const auto& [feature, evidence] : cause.evidence)
      state["evidence " + name + " " + feature] = evidence;
  }
  return state;
}

void Steering::absorb(const Steering& other, const std::map<db::Id, db::Id>& bugs) {
  std::map<std::string, std::string> our_names;
  for (const auto& [theirs, ours] : bugs) our_names[cause_of(theirs)] = cause_of(ours);
  const bool wiser = other.tests_ > tests_;
  for (const auto& [name, cause] : other.causes_) {
    const std::string& our_name = our_names.try_emplace(name, name).first->second;
    if (wiser || !causes_.contains(our_name)) causes_[our_name] = cause;
  }
  if (!wiser) return;
  tests_ = other.tests_;
  rates_ = other.rates_;
}

void Steering::note_test(const db::Names& features) {
  const double step = 1 / std::min(++tests_, rate_window);
  for (auto& [feature, rate] : rates_) rate *= 1 - step;
  for (const std::string& feature : features) rates_[feature] += step;
  for (auto& [name, cause] : causes_) cause.pressure = std::max(0.0, cause.pressure - relief_of_test);
}

void Steering::note_hit(const std::string& cause, const db::Names& features, double weight) {
  Cause& hit = causes_[cause];
  hit.pressure = std::min(most_pressure, hit.pressure + weight * pressure_of_hit);
  weigh(hit, features, 0.15, weight);
}

void Steering::note_needs(const std::string& cause, const db::Names& features) {
  if (!features.empty()) weigh(causes_[cause], features, 0.2, 1.5);
}

/// `chance_without` is how often the observation lacks a feature that the cause does need.
void Steering::weigh(Cause& cause, const db::Names& features, double chance_without, double weight) {
  const auto ratio = [&](double rate, bool present) {
    // Few tests say little about a rate, so it is drawn towards a half.
    const double seen = std::min(tests_, rate_window);
    const double chance = std::clamp((rate * seen + 1) / (seen + 2), 0.05, 1 - chance_without);
    return weight * std::log(present ? (1 - chance_without) / chance : chance_without / (1 - chance));
  };
  for (const std::string& feature : features) cause.evidence.try_emplace(feature, cause.unseen);
  for (auto& [feature, evidence] : cause.evidence) {
    const bool present = std::ranges::count(features, feature) != 0;
    // The absence of a feature that nearly every test has must still count against it.
    evidence =
        evidence_kept * evidence + ratio(present ? rates_[feature] : std::min(rates_[feature], 0.5), present);
  }
  cause.unseen = evidence_kept * cause.unseen + ratio(0.1, false);
}

Bias Steering::bias() const {
  std::map<std::string, double> burden;
  for (const auto& [name, cause] : causes_) {
    if (cause.pressure == 0) continue;
    double total = blameless;
    for (const auto& [feature, evidence] : cause.evidence) total += std::exp(evidence);
    for (const auto& [feature, evidence] : cause.evidence)
      burden[feature] += cause.pressure * std::exp(evidence) / total;
  }
  Bias bias;
  for (const auto& [feature, load] : burden) {
    if (load > 0.01) bias[feature] = std::max(least_bias, std::exp(-load));
  }
  return bias;
}

void ConstructOrigins::note_case(const db::Names& constructs, const db::Names& features) {
  ++cases_;
  for (const std::string& construct : constructs) {
    Seen& seen = constructs_[construct];
    ++seen.cases;
    for (const std::string& feature : features) ++seen.with_feature[feature];
  }
}

db::Names ConstructOrigins::features_behind(const db::Names& constructs) const {
  std::set<std::string> features;
  for (const std::string& construct : constructs) {
    const auto seen = constructs_.find(construct);
    if (seen == constructs_.end()) continue;
    for (const auto& [feature, cases] : seen->second.with_feature) {
      if (cases >= 0.9 * seen->second.cases) features.insert(feature);
    }
  }
  return {features.begin(), features.end()};
}

}  // namespace clobber
