#include "tools/campaign/nursery.hpp"

#include <random>

namespace clobber {

void Nursery::add(size_t target, std::shared_ptr<const Parent> parent) {
  const std::lock_guard lock(mutex_);
  auto& parents = parents_.at(target);
  (parents.size() < most_parents ? parents.emplace_back() : parents[added_++ % most_parents]) =
      std::move(parent);
}

size_t Nursery::size(size_t target) const {
  const std::lock_guard lock(mutex_);
  return parents_.at(target).size();
}

std::shared_ptr<const Parent> Nursery::choose(size_t target, uint64_t number) const {
  const std::lock_guard lock(mutex_);
  const auto& parents = parents_.at(target);
  return parents.empty() ? nullptr : parents[number % parents.size()];
}

std::optional<std::pair<Case, Evaluation>> Nursery::breed(Analyser& analyser, size_t target,
                                                          uint64_t seed) const {
  constexpr int tries = 6;
  std::mt19937_64 random(seed);
  const auto parent = choose(target, random());
  for (int i = 0; parent && i < tries; ++i) {
    const auto donor = choose(target, random());
    Case mutant = mutate(*parent, *donor, random());
    // A change may have made a loop endless.
    Evaluation evaluation = analyser.evaluate(mutant, {.step_budget = 4 * parent->steps + 1'000'000});
    if (evaluation.defined()) return std::pair(std::move(mutant), std::move(evaluation));
  }
  return std::nullopt;
}

}  // namespace clobber
