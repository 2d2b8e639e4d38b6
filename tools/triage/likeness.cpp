#include "tools/triage/likeness.hpp"

#include <algorithm>
#include <map>

#include "oracle/judge.hpp"

namespace clobber {
namespace {

constexpr double same_cause = 0.6;
/// Below 1, since reduction makes constructs too, as when it puts a helper's body in a loop.
constexpr double enough_to_explain = 0.8;
/// Constructs that weigh less than this explain nothing.
constexpr double least_essence = 1.5;
/// Past this a case is not well reduced, and may hold anything by chance.
constexpr double most_for_small_case = 22;
constexpr double cost_of_other_cure = 0.1;
constexpr double cost_of_other_target = 0.05;

double weight(const Constructs& constructs) {
  double sum = 0;
  for (const std::string& construct : constructs) sum += construct_weight(construct);
  return sum;
}

Constructs shared(const Constructs& a, const Constructs& b) {
  Constructs both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

/// How many names only one of the lists has.
double differences(const db::Names& a, const db::Names& b) {
  const auto both = std::ranges::count_if(a, [&](const auto& name) { return std::ranges::count(b, name); });
  return static_cast<double>(std::ssize(a) + std::ssize(b) - 2 * both);
}

/// A built-in that computes wrongly does so whatever the switches, and wherever it is called.
bool blame_one_builtin(const Exemplar& a, const Exemplar& b) {
  const auto suspects = [](Constructs constructs) {
    std::erase_if(constructs,
                  [](const auto& name) { return !name.starts_with("call:") && !is_decisive(name); });
    return constructs;
  };
  return a.cures.empty() && b.cures.empty() && suspects(a.constructs).size() == 1 &&
         suspects(a.constructs) == suspects(b.constructs);
}

}  // namespace

bool cured_alike(const Exemplar& a, const Exemplar& b) {
  return !a.cures.empty() && differences(a.cures, b.cures) + differences(a.targets, b.targets) == 0;
}

std::string family_of(const db::Finding& finding) {
  const bool ran =
      finding.outcome == name_of(Outcome::Wrong) || from_name<Stage>(finding.stage) >= Stage::Launch;
  return ran ? "" : finding.signature;
}

double coverage(const Constructs& part, const Constructs& whole) {
  // The constant keeps two cases with next to nothing in them from looking unlike.
  return (weight(shared(part, whole)) + 0.5) / (weight(part) + 0.5);
}

double likeness(const Exemplar& a, const Exemplar& b) {
  if (a.family != b.family || a.refusal != b.refusal) return 0;
  // The same cures on the same targets say that one part of the compiler is at fault. If both cases also need
  // the same unusual thing, or get the same error, the rest is only what it took to make the fault show.
  const Constructs both = shared(a.constructs, b.constructs);
  const bool same_part =
      cured_alike(a, b) && (!a.refusal.empty() || std::ranges::any_of(both, is_distinctive));
  // Whether a switch hides such a fault depends on the rest of the case, so here the cures may differ.
  const bool same_need = std::ranges::any_of(both, is_decisive) &&
                         std::max(weight(a.constructs), weight(b.constructs)) <= most_for_small_case;
  if (same_part || same_need || blame_one_builtin(a, b)) {
    return std::max(same_cause, coverage(a.constructs, b.constructs) * coverage(b.constructs, a.constructs));
  }
  const double one_way = coverage(a.constructs, b.constructs);
  const double other_way = coverage(b.constructs, a.constructs);
  const double constructs = 0.4 * std::max(one_way, other_way) + 0.6 * std::min(one_way, other_way);
  return std::max(0.0, constructs - cost_of_other_cure * differences(a.cures, b.cures) -
                           cost_of_other_target * std::min(2.0, differences(a.targets, b.targets)));
}

bool are_kindred(const Exemplar& a, const Exemplar& b) {
  constexpr double nearly_all = 0.8;
  return cured_alike(a, b) && std::ranges::any_of(shared(a.constructs, b.constructs), is_distinctive) &&
         std::min(coverage(a.constructs, b.constructs), coverage(b.constructs, a.constructs)) >= nearly_all;
}

std::vector<Exemplar> with_essences(std::vector<Exemplar> known) {
  std::map<db::Id, Exemplar> essences;
  for (const Exemplar& exemplar : known) {
    Exemplar& essence = essences.try_emplace(exemplar.bug, exemplar).first->second;
    essence.constructs = shared(essence.constructs, exemplar.constructs);
  }
  for (auto& [bug, essence] : essences) {
    const bool is_new = std::ranges::count(known, essence.constructs, &Exemplar::constructs) == 0;
    if (is_new && weight(essence.constructs) >= least_essence) known.push_back(std::move(essence));
  }
  return known;
}

const Exemplar* closest(std::span<const Exemplar> known, const Exemplar& found) {
  const auto best =
      std::ranges::max_element(known, {}, [&](const Exemplar& e) { return likeness(e, found); });
  return best != known.end() && likeness(*best, found) >= same_cause ? &*best : nullptr;
}

std::vector<Exemplar> possible_causes(std::span<const Exemplar> known, const std::string& family,
                                      const Constructs& constructs) {
  std::vector<Exemplar> causes;
  std::ranges::copy_if(known, std::back_inserter(causes), [&](const Exemplar& exemplar) {
    return exemplar.family == family && coverage(exemplar.constructs, constructs) >= enough_to_explain;
  });
  return causes;
}

}  // namespace clobber
