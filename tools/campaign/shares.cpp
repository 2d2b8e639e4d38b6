#include "tools/campaign/shares.hpp"

#include <algorithm>
#include <cmath>

namespace clobber {
namespace {

/// An arm's results are forgotten over this much of its own CPU time.
constexpr double memory_seconds = 300;
/// An arm starts as if it had given one bug in this time.
constexpr double prior_seconds = 15;
/// The worst arm counts as at least this much of the best.
constexpr double floor_share = 0.35;

}  // namespace

double Shares::Account::yield() const { return (bugs + prior) / (seconds + prior_seconds); }

void Shares::add(Arm arm, double prior) { accounts_.push_back({.arm = arm, .prior = prior}); }

Shares::Account* Shares::find(Arm arm) {
  const auto found = std::ranges::find(accounts_, arm, &Account::arm);
  return found == accounts_.end() ? nullptr : &*found;
}

std::optional<Arm> Shares::pick(const std::function<bool(Arm)>& is_open) const {
  const Account* best = nullptr;
  for (const Account& account : accounts_) {
    if (is_open(account.arm) && (best == nullptr || account.clock < best->clock)) best = &account;
  }
  return best ? std::optional(best->arm) : std::nullopt;
}

void Shares::charge(Arm arm, Seconds cpu) {
  Account* account = find(arm);
  if (account == nullptr) return;
  double best = 0;
  for (const Account& other : accounts_) best = std::max(best, other.yield());
  account->clock += cpu.count() / std::max(account->yield() / best, floor_share * account->prior);
  const double kept = std::exp(-cpu.count() / memory_seconds);
  account->bugs *= kept;
  account->seconds = std::max(0.0, account->seconds * kept + cpu.count());
  // An arm that was closed for long, as on a paused target, may not then have all the time.
  for (Account& other : accounts_) other.clock = std::max(other.clock, account->clock - memory_seconds);
}

void Shares::reward(Arm arm) {
  if (Account* account = find(arm)) ++account->bugs;
}

}  // namespace clobber
