#include "reducer/planner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "corpus/text.hpp"
#include "corpus/wire.hpp"

namespace clobber {
namespace {

uint64_t fingerprint(const Case& test_case) {
  const Bytes launches = wire::encode(test_case.launches);
  std::string text = test_case.build_options + std::string(launches.begin(), launches.end());
  for (const Token& token : lex(test_case.source))
    text.append(" ").append(slice(test_case.source, token.span));
  return stable_hash(text);
}

std::optional<Plan> admit(const Specimen& specimen, const Gate& gate, std::span<const Move* const> moves) {
  std::vector<const Edit*> edits;
  for (const Move* move : moves) edits.push_back(&move->edit);
  Candidate candidate = specimen.apply(edits);
  if (candidate.test_case.launches.empty() != specimen.test_case().launches.empty()) return std::nullopt;
  std::optional<Evaluation> evaluation = gate.admit(candidate.test_case);
  if (!evaluation) return std::nullopt;
  return Plan{{moves.begin(), moves.end()}, {}, std::move(candidate), std::move(*evaluation)};
}

/// Fills the bundle with the moves of best return, unless one long shot is worth more than all of those.
Bundle best_bundle(const Bundle& start, const Odds& odds, std::span<const Move* const> ranked) {
  Bundle steady = start;
  steady.fill(ranked);
  if (!start.trial().empty() || ranked.empty()) return steady;
  const Move* largest = *std::ranges::max_element(ranked, {}, [&](const Move* move) {
    return move->gain < steady.worth() ? 0 : move->gain * std::exp(-odds.hazard(odds.exposure(*move)));
  });
  Bundle daring = start;
  daring.add(*largest);
  daring.fill(ranked);
  return daring.worth() > steady.worth() ? daring : steady;
}

}  // namespace

Position::Position(Specimen best, std::span<const Pass> passes)
    : specimen(std::move(best)), moves(find_moves(specimen, passes)), suspicion(prior_suspicion(specimen)) {}

std::optional<Plan> EditPlanner::next(const Position& position, const Gate& gate,
                                      const std::function<bool()>& interrupted) {
  const size_t size = position.specimen.tokens().size();
  std::erase_if(refused_, [&](const auto& refusal) { return size * 2 < refusal.second; });
  while (!interrupted()) {
    const Odds odds(experience_, position.specimen, position.moves, position.suspicion);
    std::vector<const Move*> ranked = rank_moves(position.moves, odds, appetite_);
    std::erase_if(ranked, [&](const Move* move) { return refused_.contains(move->key); });
    if (ranked.empty()) {
      if (!std::exchange(changed_since_refusals_, false)) break;
      refused_.clear();
    } else if (std::optional<Plan> plan = compose(position, gate, odds, std::move(ranked))) {
      if (!seen_.contains(fingerprint(plan->candidate.test_case))) return plan;
      // Setting a move aside each time is what ends this loop, whatever the odds say.
      const size_t riskiest = std::ranges::max_element(plan->hazards) - plan->hazards.begin();
      refused_[plan->trial[riskiest]->key] = size;
    }
  }
  return std::nullopt;
}

/// Whenever the gate refuses a bundle, the move to blame is found by bisection and others take its place.
std::optional<Plan> EditPlanner::compose(const Position& position, const Gate& gate, const Odds& odds,
                                         std::vector<const Move*> ranked) {
  const Specimen& specimen = position.specimen;
  // A few refusals cost as much as a build, so after those a bundle only has to be good enough.
  constexpr unsigned few_rounds = 3;
  constexpr unsigned most_rounds = 20;
  Bundle admitted(specimen, odds, appetite_);
  std::optional<Plan> plan;
  for (unsigned round = 0; round < most_rounds; ++round) {
    const Bundle best = best_bundle(admitted, odds, ranked);
    if (round >= few_rounds && admitted.worth() > 0.7 * best.worth()) break;
    const Trial& wanted = best.trial();
    const size_t start = admitted.trial().size();
    size_t good = start;
    size_t bad = wanted.size() + 1;
    for (size_t count = wanted.size(); count > good; count = (good + bad) / 2) {
      std::optional<Plan> longer = admit(specimen, gate, std::span(wanted).first(count));
      (longer ? good : bad) = count;
      if (longer) plan = std::move(longer);
    }
    for (size_t i = start; i < good; ++i) admitted.add(*wanted[i]);
    if (good == wanted.size()) break;
    const Move* culprit = wanted[good];
    std::erase(ranked, culprit);
    if (good == 0 || !admit(specimen, gate, {&culprit, 1})) refused_[culprit->key] = specimen.tokens().size();
  }
  if (plan) plan->hazards = admitted.hazards();
  return plan;
}

void EditPlanner::record(const Position& position, const Plan& plan, bool kept) {
  experience_.record(position.specimen, plan.trial, plan.hazards, kept);
  if (kept) {
    changed_since_refusals_ = true;
  } else {
    seen_.insert(fingerprint(plan.candidate.test_case));
    // A move that was tried alone waits, as a refused one does, for the case to change.
    if (plan.trial.size() == 1) refused_[plan.trial[0]->key] = position.specimen.tokens().size();
  }
}

}  // namespace clobber
