#pragma once

#include <map>
#include <set>
#include <vector>

#include "reducer/odds.hpp"

namespace clobber {

/// How the search trades builds for size.
struct Appetite {
  /// The hazard at which a trial is full. Near ln 2, a build tells the most; it is raised where a build
  /// that keeps the failure costs more than one that loses it.
  double boldness = 0.8;
  /// The least weight that a move must be expected to save for each build that it wastes.
  double least_return = 0.25;
};

/// The moves that are worth a build, best return first.
std::vector<const Move*> rank_moves(std::span<const Move> moves, const Odds& odds, const Appetite& appetite);

/// Moves that can be made together and tested with one build.
class Bundle {
 public:
  Bundle(const Specimen& specimen, const Odds& odds, const Appetite& appetite);

  /// Does nothing if the move clashes with those that are in, or they have made it pointless.
  void add(const Move& move) { add_if(move, false); }
  /// Adds moves for as long as they raise what the build is expected to save.
  void fill(std::span<const Move* const> ranked);

  const Trial& trial() const { return trial_; }
  /// What each move adds to the hazard.
  const std::vector<double>& hazards() const { return hazards_; }
  /// The weight that it is expected to save for each unit of cost.
  double worth() const;

 private:
  void add_if(const Move& move, bool must_pay);
  bool clashes(const Move& move) const;
  void claim(const Move& move);

  const Odds* odds_;
  Appetite appetite_;
  Trial trial_;
  std::vector<double> hazards_;
  Odds::Exposure exposure_;
  double hazard_ = 0;
  double gain_ = 0;
  /// The part of `gain_` that is worth guarding. Safe, small moves are not: they can ride with any trial.
  double gain_at_stake_ = 0;
  std::vector<uint8_t> taken_;
  std::set<uint64_t> subjects_;
  /// The outermost replaced ranges: from begin to end.
  std::map<uint32_t, uint32_t> replaced_;
};

}  // namespace clobber
