#pragma once

#include <memory>
#include <mutex>

#include "tools/campaign/mutate.hpp"

namespace clobber {

/// The parents of mutants, for each target those that pass on it: the mutants of one that fails would only
/// show its bug again. Safe for any thread.
class Nursery {
 public:
  /// Past this many for a target, a new parent takes the place of an old one.
  static constexpr size_t most_parents = 2000;

  explicit Nursery(size_t targets) : parents_(targets) {}

  void add(size_t target, std::shared_ptr<const Parent> parent);
  size_t size(size_t target) const;

  /// A mutant that is defined, with its evaluation; unset if a few tries gave none.
  std::optional<std::pair<Case, Evaluation>> breed(Analyser& analyser, size_t target, uint64_t seed) const;

 private:
  std::shared_ptr<const Parent> choose(size_t target, uint64_t number) const;

  mutable std::mutex mutex_;
  std::vector<std::vector<std::shared_ptr<const Parent>>> parents_;
  uint64_t added_ = 0;
};

}  // namespace clobber
