#pragma once

#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <optional>
#include <vector>

namespace clobber::gen {

/// SplitMix64 and integer arithmetic alone, because the standard distributions differ between libraries.
/// C++ leaves the order of a call's arguments open: draw in separate statements, or inside one braced list.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// `count` is at least 1.
  unsigned below(uint64_t count) { return static_cast<unsigned>(bits() % count); }
  /// Both ends included.
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool chance(unsigned percent) { return below(100) < percent; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class Container>
  const auto& pick_from(const Container& choices) {
    return choices[below(choices.size())];
  }
  /// An index, in proportion to its weight; unset if all weights are 0.
  std::optional<size_t> weighted(const std::vector<unsigned>& weights) {
    const uint64_t total = std::accumulate(weights.begin(), weights.end(), uint64_t{0});
    if (total == 0) return std::nullopt;
    size_t index = 0;
    for (unsigned rest = below(total); rest >= weights[index]; ++index) rest -= weights[index];
    return index;
  }
  template <class T, class Weigh>
  std::optional<size_t> weighted(const std::vector<T>& items, const Weigh& weigh) {
    std::vector<unsigned> weights(items.size());
    for (size_t i = 0; i < items.size(); ++i) weights[i] = weigh(items[i]);
    return weighted(weights);
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace clobber::gen
