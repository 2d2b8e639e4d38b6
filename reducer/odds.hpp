#pragma once

#include <map>
#include <span>
#include <vector>

#include "reducer/move.hpp"

// The search's guess at whether a set of moves will keep the failure. The failure is taken to depend on a few
// tokens, scattered at random. A build that loses it shows that one of them is among the tokens that were
// touched, and as later edits remove the others, the suspicion gathers on those that remain. Chances are held
// as hazards, which add up: a hazard of h keeps the failure with probability exp(-h).
namespace clobber {

using Trial = std::vector<const Move*>;

/// What the builds so far have shown.
class Experience {
 public:
  /// `hazards` holds what each move was expected to add.
  void record(const Specimen& specimen, const Trial& trial, std::span<const double> hazards, bool kept);

 private:
  friend class Odds;

  struct Attempt {
    uint64_t key = 0;
    /// In places rather than in tokens.
    std::vector<TokenRange> replaced;
    double severity = 0;
    double fragility = 0;
  };
  struct Loss {
    std::vector<Attempt> attempts;
    size_t tokens_then = 0;
  };
  /// Losses that a pass caused, and those it was expected to.
  struct Record {
    double caused = 0;
    double expected = 0;
  };

  double scale(const Pass& pass) const;

  std::vector<Loss> losses_;
  std::map<const Pass*, Record> records_;
};

/// How likely each token is to matter before any build, as a hazard.
std::vector<double> prior_suspicion(const Specimen& specimen);

class Odds {
 public:
  /// What some moves put at stake.
  struct Exposure {
    double prior = 0;
    /// For each loss, how much of its suspicion they touch, from 0 to 1.
    std::vector<double> shares;
    /// The part of their tokens that no earlier move had taken.
    double fresh = 1;
    Exposure& operator+=(const Exposure& other);
  };

  Odds(const Experience& experience, const Specimen& specimen, std::span<const Move> moves,
       std::span<const double> suspicion);

  /// Leaves out the tokens that are non-zero in `taken`, which may be empty.
  Exposure exposure(const Move& move, std::span<const uint8_t> taken = {}) const;
  double hazard(const Exposure& exposure) const;

 private:
  /// A token's, or a setup change's, part in a loss.
  struct Stake {
    uint32_t loss = 0;
    float share = 0;
    float severity = 0;
  };
  struct Clause {
    double hazard = 0;
    double confidence = 0;
  };
  /// A token or setup change that a loss touched and that is still there.
  struct Suspect {
    uint32_t atom = 0;
    double mass = 0;
    double severity = 0;
  };

  std::vector<Suspect> suspects(const Experience::Loss& loss, const Specimen& specimen) const;
  void add_clause(std::span<const Suspect> suspects, double confidence, std::vector<double>& boosts);
  void touch(Exposure& exposure, uint32_t atom, double severity) const;

  const Experience& experience_;
  std::span<const double> suspicion_;
  /// Setup changes are numbered after the tokens.
  std::map<uint64_t, uint32_t> setup_atoms_;
  std::vector<std::vector<Stake>> stakes_;
  std::vector<Clause> clauses_;
};

}  // namespace clobber
