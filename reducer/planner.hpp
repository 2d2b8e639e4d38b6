#pragma once

#include <map>
#include <set>

#include "reducer/bundle.hpp"
#include "reducer/gate.hpp"

namespace clobber {

/// The best case so far and the moves that are open from it.
struct Position {
  Position(Specimen best, std::span<const Pass> passes);
  Specimen specimen;
  std::vector<Move> moves;
  std::vector<double> suspicion;
};

/// A candidate that is ready for a build.
struct Plan {
  Trial trial;
  std::vector<double> hazards;
  Candidate candidate;
  Evaluation evaluation;
};

/// Chooses what to build next, from what earlier builds showed. A copy can be told of a loss that has not
/// happened yet, to see what would follow it.
class EditPlanner {
 public:
  explicit EditPlanner(Appetite appetite) : appetite_(appetite) {}

  /// Unset if nothing is worth a build, or once `interrupted` is true.
  std::optional<Plan> next(const Position& position, const Gate& gate,
                           const std::function<bool()>& interrupted);
  void record(const Position& position, const Plan& plan, bool kept);

 private:
  std::optional<Plan> compose(const Position& position, const Gate& gate, const Odds& odds,
                              std::vector<const Move*> ranked);

  Appetite appetite_;
  Experience experience_;
  /// The moves that the gate refused, by key, with the number of tokens at the time.
  std::map<uint64_t, size_t> refused_;
  bool changed_since_refusals_ = false;
  /// The candidates that lost the failure.
  std::set<uint64_t> seen_;
};

}  // namespace clobber
