#pragma once

#include <vector>

#include "reducer/pass.hpp"

namespace clobber {

/// An edit as the search sees it, widened to take along the code that it would leave dead.
struct Move {
  Edit edit;
  const Pass* pass = nullptr;
  /// The same for the same edit of a later, smaller case.
  uint64_t key = 0;
  /// Shared by alternatives.
  uint64_t subject = 0;
  /// The tokens that it replaces, sorted and disjoint.
  std::vector<TokenRange> replaced;
  /// The weight that it saves.
  double gain = 0;

  double severity() const { return pass->severity * edit.risk; }
  double fragility() const { return pass->fragility * edit.risk; }
};

/// Every edit of these passes that makes the case lighter.
std::vector<Move> find_moves(const Specimen& specimen, std::span<const Pass> passes);

}  // namespace clobber
