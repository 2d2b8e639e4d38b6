#include "tools/campaign/backlog.hpp"

#include <algorithm>
#include <set>

namespace clobber {

void Backlog::put_back(Pending pending) {
  pending.suspects = suspects_of(pending);
  items_.push_back(std::move(pending));
}

std::optional<db::Id> Backlog::add(Pending pending) {
  const size_t target = pending.arm.target;
  put_back(std::move(pending));
  const auto competes = [&](const Pending& item) {
    return item.arm.target == target && !item.bug && item.arm.source != db::Source::User;
  };
  if (static_cast<size_t>(std::ranges::count_if(items_, competes)) <= most_vague) return std::nullopt;
  return take([&](const Pending& item) {
           return competes(item) ? static_cast<double>(item.size + 1) / novelty(item) : 0;
         })
      ->finding;
}

std::optional<Pending> Backlog::take(const std::function<double(const Pending&)>& score) {
  const auto best = std::ranges::max_element(items_, {}, score);
  if (best == items_.end() || score(*best) <= 0) return std::nullopt;
  Pending pending = std::move(*best);
  items_.erase(best);
  return pending;
}

void Backlog::drop_bugs(const std::vector<db::Id>& bugs) {
  items_.remove_if([&](const Pending& item) { return item.bug && std::ranges::count(bugs, *item.bug) != 0; });
}

void Backlog::set_known(size_t target, std::vector<Exemplar> known) {
  known_[target] = std::move(known);
  for (Pending& item : items_) {
    if (item.arm.target != target) continue;
    const size_t before = item.suspects.size();
    item.suspects = suspects_of(item);
    item.probed &= item.suspects.size() <= before;
  }
}

std::vector<Exemplar> Backlog::suspects_of(const Pending& pending) const {
  const auto known = known_.find(pending.arm.target);
  if (pending.bug || known == known_.end()) return {};
  std::vector<Exemplar> suspects = possible_causes(known->second, pending.family, pending.constructs);
  std::erase_if(suspects,
                [&](const Exemplar& suspect) { return std::ranges::count(pending.cleared, suspect.bug); });
  return suspects;
}

double Backlog::novelty(const Pending& pending) const {
  std::set<db::Id> bugs;
  for (const Exemplar& suspect : pending.suspects) bugs.insert(suspect.bug);
  double against = 0;
  for (const db::Id bug : bugs) against += 1 + (duplicates_.contains(bug) ? duplicates_.at(bug) : 0);
  return 1 / (1 + against);
}

}  // namespace clobber
