#pragma once

#include <vector>

#include "reducer/pass.hpp"

namespace clobber {

/// An edit as the search sees it.
struct Move {
  Edit edit;
  const Pass* pass = nullptr;
  /// The same for the same edit of a later, smaller case.
  uint64_t key = 0;
  /// Shared by alternatives.
  uint64_t subject = 0;
  /// The tokens that it replaces, sorted and disjoint.
  std::vector<TokenRange> replaced;
  /// Those and the code that it leaves dead, likewise.
  std::vector<TokenRange> affected;
  /// The weight that it saves, counting the code that it leaves dead.
  double gain = 0;

  double severity() const { return pass->severity * edit.risk; }
  double fragility() const { return pass->fragility * edit.risk; }
};

/// Every edit of these passes that makes the case lighter.
std::vector<Move> find_moves(const Specimen& specimen, std::span<const Pass> passes);

}  // namespace clobber
