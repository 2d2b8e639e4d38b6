#include "reducer/bundle.hpp"

#include <algorithm>
#include <cmath>

namespace clobber {
namespace {

/// The weight saved for each build that is wasted.
double expected_return(double gain, double hazard) { return gain / std::expm1(std::max(hazard, 1e-6)); }

}  // namespace

std::vector<const Move*> rank_moves(std::span<const Move> moves, const Odds& odds, const Appetite& appetite) {
  std::vector<std::pair<double, const Move*>> returns;
  for (const Move& move : moves) {
    const double value = expected_return(move.gain, odds.hazard(odds.exposure(move)));
    if (value >= appetite.least_return) returns.emplace_back(-value, &move);
  }
  std::ranges::sort(returns);
  std::vector<const Move*> ranked;
  ranked.reserve(returns.size());
  for (const auto& [value, move] : returns) ranked.push_back(move);
  return ranked;
}

Bundle::Bundle(const Specimen& specimen, const Odds& odds, const Appetite& appetite)
    : odds_(&odds), appetite_(appetite), taken_(specimen.tokens().size()) {}

void Bundle::fill(std::span<const Move* const> ranked) {
  for (const Move* move : ranked) add_if(*move, true);
}

double Bundle::worth() const { return gain_ * std::exp(-hazard_ / std::max(1.0, appetite_.boldness)); }

void Bundle::add_if(const Move& move, bool must_pay) {
  constexpr double safe_hazard = 0.06;
  if (subjects_.contains(move.subject) || clashes(move)) return;
  Odds::Exposure joint = odds_->exposure(move, taken_);
  const double gain = move.gain * joint.fresh;
  if (gain <= 0) return;
  joint += exposure_;
  const double added = std::max(0.0, odds_->hazard(joint) - hazard_);
  const double value = expected_return(gain, added);
  if (must_pay && (value * appetite_.boldness < gain_at_stake_ || value < appetite_.least_return)) return;

  exposure_ = std::move(joint);
  hazard_ += added;
  gain_ += gain;
  if (added > safe_hazard || gain > taken_.size() / 4.0 || move.pass->severity == 1) gain_at_stake_ += gain;
  trial_.push_back(&move);
  hazards_.push_back(added);
  claim(move);
}

bool Bundle::clashes(const Move& move) const {
  const auto cuts = [&](uint32_t boundary, TokenRange range) {
    auto other = replaced_.lower_bound(boundary);
    if (other == replaced_.begin()) return false;
    --other;
    const bool inside = other->first <= range.begin && range.end <= other->second;
    return other->second > boundary && !inside;
  };
  return std::ranges::any_of(move.replaced, [&](TokenRange r) { return cuts(r.begin, r) || cuts(r.end, r); });
}

void Bundle::claim(const Move& move) {
  subjects_.insert(move.subject);
  for (const TokenRange& range : move.replaced) {
    const auto next = replaced_.upper_bound(range.begin);
    if (next != replaced_.begin() && std::prev(next)->second >= range.end) continue;
    replaced_.erase(replaced_.lower_bound(range.begin), replaced_.lower_bound(range.end));
    replaced_.emplace(range.begin, range.end);
  }
  for (const TokenRange& range : move.replaced) std::fill_n(taken_.begin() + range.begin, range.size(), 1);
}

}  // namespace clobber
