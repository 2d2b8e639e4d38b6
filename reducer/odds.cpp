#include "reducer/odds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace clobber {
namespace {

/// The tokens that matter lie in clusters, so a large piece of code is safer than its size says.
double clustered(double hazard) { return hazard <= 1 ? hazard : 1 + std::log(hazard); }

/// Code that was needed may cease to be, the more so the more has gone since.
double confidence(size_t tokens_then, size_t tokens_now) {
  return 0.995 * std::pow(std::min(1.0, static_cast<double>(tokens_now) / (1 + tokens_then)), 0.2);
}

}  // namespace

void Experience::record(const Specimen& specimen, const Trial& trial, std::span<const double> hazards,
                        bool kept) {
  const double total = std::accumulate(hazards.begin(), hazards.end(), 1e-9);
  const double chance = -std::expm1(-total);
  Loss loss{.tokens_then = specimen.tokens().size()};
  for (size_t i = 0; i < trial.size(); ++i) {
    const Move& move = *trial[i];
    const double share = hazards[i] / total;
    const double unscaled = share * chance / scale(*move.pass);
    Record& record = records_[move.pass];
    record.expected += unscaled;
    if (kept) continue;
    record.caused += share;
    Attempt& attempt = loss.attempts.emplace_back(Attempt{move.key, {}, move.severity(), move.fragility()});
    for (const TokenRange& range : move.replaced) {
      attempt.replaced.push_back({specimen.places()[range.begin], specimen.places()[range.end - 1] + 1});
    }
  }
  if (!kept) losses_.push_back(std::move(loss));
}

double Experience::scale(const Pass& pass) const {
  constexpr double inertia = 1.5;
  const auto found = records_.find(&pass);
  return found == records_.end() ? 1 : (inertia + found->second.caused) / (inertia + found->second.expected);
}

std::vector<double> prior_suspicion(const Specimen& specimen) {
  // Half of it is spread evenly. The rest goes to keywords and built-ins, the same to each, so that the one
  // `goto` of a program is a likelier culprit than one of its hundred calls of `min`.
  std::unordered_set<std::string_view> declared;
  for (const Node& node : specimen.nodes()) {
    if (node.kind <= NodeKind::Enumerator || node.kind == NodeKind::Label) declared.insert(node.text);
  }
  const size_t size = specimen.tokens().size();
  std::unordered_map<std::string_view, unsigned> counts;
  for (size_t i = 0; i < size; ++i) {
    const std::string_view word = specimen.spelling(i);
    if (specimen.tokens()[i].kind == TokenKind::Word && !declared.contains(word)) ++counts[word];
  }
  // In a small case, what is left is there for a reason.
  const double total = std::clamp(60 / std::sqrt(1.0 + size), 2.0, 7.0);
  std::vector<double> suspicion(size, total / 2 / (1 + size));
  for (size_t i = 0; i < size; ++i) {
    const auto found = counts.find(specimen.spelling(i));
    if (found != counts.end()) suspicion[i] += total / 2 / counts.size() / found->second;
  }
  return suspicion;
}

Odds::Exposure& Odds::Exposure::operator+=(const Exposure& other) {
  prior += other.prior;
  shares.resize(std::max(shares.size(), other.shares.size()));
  for (size_t i = 0; i < other.shares.size(); ++i) shares[i] += other.shares[i];
  return *this;
}

Odds::Odds(const Experience& experience, const Specimen& specimen, std::span<const Move> moves,
           std::span<const double> suspicion)
    : experience_(experience), suspicion_(suspicion) {
  for (const Move& move : moves) {
    if (move.replaced.empty()) setup_atoms_.emplace(move.key, suspicion.size() + setup_atoms_.size());
  }
  stakes_.resize(suspicion.size() + setup_atoms_.size());

  std::vector<std::pair<std::vector<Suspect>, double>> losses;
  losses.reserve(experience.losses_.size());
  for (const Experience::Loss& loss : experience.losses_) {
    losses.emplace_back(suspects(loss, specimen), confidence(loss.tokens_then, suspicion.size()));
  }
  // Narrow losses first, as they may explain the wide ones.
  std::ranges::sort(losses, {}, [](const auto& loss) { return loss.first.size(); });
  std::vector<double> boosts(stakes_.size(), 1);
  for (const auto& [suspects, confidence] : losses) {
    if (!suspects.empty()) add_clause(suspects, confidence, boosts);
  }
}

std::vector<Odds::Suspect> Odds::suspects(const Experience::Loss& loss, const Specimen& specimen) const {
  const auto token_at = [&](uint32_t place) -> uint32_t {
    return std::ranges::lower_bound(specimen.places(), place) - specimen.places().begin();
  };
  std::vector<Suspect> result;
  for (const Experience::Attempt& attempt : loss.attempts) {
    if (const auto atom = setup_atoms_.find(attempt.key); atom != setup_atoms_.end()) {
      result.push_back({atom->second, attempt.fragility, 1});
    }
    const size_t first = result.size();
    for (const TokenRange& places : attempt.replaced) {
      for (uint32_t token = token_at(places.begin), end = token_at(places.end); token < end; ++token) {
        result.push_back({token, attempt.severity * suspicion_[token], attempt.severity});
      }
    }
    for (size_t i = first; i < result.size(); ++i)
      result[i].mass += attempt.fragility / (result.size() - first);
  }
  return result;
}

void Odds::add_clause(std::span<const Suspect> suspects, double confidence, std::vector<double>& boosts) {
  Exposure expected{.shares = std::vector<double>(clauses_.size())};
  double boosted = 1e-12;
  for (const Suspect& suspect : suspects) {
    expected.prior += suspect.mass;
    touch(expected, suspect.atom, suspect.severity);
    boosted += suspect.mass * boosts[suspect.atom];
  }
  const double expected_hazard = std::max(hazard(expected), 1e-3);
  for (const Suspect& suspect : suspects) {
    stakes_[suspect.atom].push_back({static_cast<uint32_t>(clauses_.size()),
                                     static_cast<float>(suspect.mass * boosts[suspect.atom] / boosted),
                                     static_cast<float>(suspect.severity)});
  }
  constexpr double most_boost = 1e6;
  for (const Suspect& suspect : suspects) {
    boosts[suspect.atom] = std::min(most_boost, boosts[suspect.atom] / -std::expm1(-expected_hazard));
  }
  clauses_.push_back({expected_hazard, confidence});
}

void Odds::touch(Exposure& exposure, uint32_t atom, double severity) const {
  for (const Stake& stake : stakes_[atom]) {
    // An edit at least as harsh as the one that lost the failure would lose it too.
    exposure.shares[stake.loss] += stake.share * (severity >= stake.severity ? 1 : severity / stake.severity);
  }
}

Odds::Exposure Odds::exposure(const Move& move, std::span<const uint8_t> taken) const {
  Exposure result{.shares = std::vector<double>(clauses_.size())};
  if (move.replaced.empty()) touch(result, setup_atoms_.at(move.key), 1);
  const double severity = move.severity();
  double mass = 0;
  size_t all = 0;
  size_t fresh = 0;
  for (const TokenRange& range : move.replaced) {
    all += range.size();
    for (uint32_t token = range.begin; token < range.end; ++token) {
      if (!taken.empty() && taken[token] != 0) continue;
      ++fresh;
      mass += suspicion_[token];
      touch(result, token, severity);
    }
  }
  if (all != 0) result.fresh = static_cast<double>(fresh) / all;
  result.prior = experience_.scale(*move.pass) * (move.fragility() + severity * clustered(mass));
  return result;
}

double Odds::hazard(const Exposure& exposure) const {
  double total = exposure.prior;
  for (size_t i = 0; i < exposure.shares.size(); ++i) {
    if (exposure.shares[i] == 0) continue;
    // The chance that the untouched rest of the loss's suspects is enough to explain it.
    const Clause& clause = clauses_[i];
    const double rest = std::max(0.0, 1 - exposure.shares[i]);
    const double spared = std::expm1(-clause.hazard * rest) / std::expm1(-clause.hazard);
    total -= std::log(1 - clause.confidence * (1 - spared));
  }
  return total;
}

}  // namespace clobber
