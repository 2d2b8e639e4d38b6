#include "reducer/gate.hpp"

#include <algorithm>
#include <utility>

#include "reducer/weight.hpp"

namespace clobber {
namespace {

/// More steps than these take longer than a build.
constexpr uint64_t slow_steps = 10'000'000;

Standard standard_of(const Evaluation& evaluation) {
  if (evaluation.defined()) return Standard::Defined;
  const ProblemKind kind = evaluation.problem.kind;
  const bool unparsed = kind == ProblemKind::FrontEndCrash || kind == ProblemKind::FrontEndHang;
  return evaluation.verdict == Verdict::Invalid || unparsed ? Standard::Anything : Standard::Valid;
}

void forget_expected(Case& test_case) {
  for (Launch& launch : test_case.launches) {
    for (Argument& argument : launch.arguments) argument.expected.clear();
  }
}

double weight_of(const Case& test_case) { return source_weight(test_case.source) + setup_weight(test_case); }

double weight_of(const Evaluation& evaluation) {
  constexpr double warning_weight = 6;
  return warning_weight * evaluation.warnings.size();
}

}  // namespace

Gate::Gate(Analyser& analyser, EvaluationOptions options, Standard standard)
    : analyser_(&analyser),
      options_(std::move(options)),
      standard_(standard),
      step_budget_(options_.step_budget) {}

Specimen Gate::adopt(Candidate candidate, Clues clues) {
  Case& test_case = candidate.test_case;
  best_ = evaluate(test_case, slow_steps, true);
  slow_ = best_.problem.kind == ProblemKind::StepBudget;
  // A slow case that has to stay defined needs its expected values all the same.
  if (slow_ && standard_ == Standard::Defined) best_ = evaluate(test_case, step_budget_, false);
  // Enough for an edit that removes a guard. It never grows, so an endless loop is soon given up.
  if (best_.defined()) step_budget_ = std::min(step_budget_, 50'000 + 2 * best_.steps);
  standard_ = std::max(standard_, standard_of(best_));
  best_weight_ = weight_of(test_case) + weight_of(best_);

  SyntaxTree tree;
  if (best_.problem.kind != ProblemKind::FrontEndCrash && best_.problem.kind != ProblemKind::FrontEndHang) {
    tree = analyser_->syntax(test_case, options_.device).value_or(SyntaxTree());
  }
  Trace trace = std::exchange(best_.trace, {});
  const std::optional<Difference> difference = clues.difference;
  Specimen specimen(std::move(candidate), std::move(tree), best_.defined() ? std::move(trace) : Trace(),
                    std::move(clues));
  if (difference && difference->where == Difference::Where::Element && best_.defined() && !slow_) {
    specimen.keeps_wrong_element = [this, difference](Case other) {
      return keeps_element(std::move(other), *difference);
    };
  }
  return specimen;
}

std::optional<Evaluation> Gate::admit(Case& test_case) const {
  constexpr double margin = 1e-3;
  const double saved = best_weight_ - weight_of(test_case) - margin;
  if (saved <= 0) return std::nullopt;
  if (standard_ == Standard::Anything) {
    const Evaluation unknown{.verdict = Verdict::Unsupported};
    return saved > weight_of(best_) ? std::optional(unknown) : std::nullopt;
  }
  const uint64_t budget = best_.defined() ? step_budget_ : slow_steps;
  Evaluation evaluation = evaluate(test_case, standard_ == Standard::Defined ? budget : 1, false);
  if (standard_of(evaluation) < standard_ || saved <= weight_of(evaluation)) return std::nullopt;
  // Clang lets some constraint violations pass, such as excess initialisers.
  if (best_.nonstandard.empty() && !evaluation.nonstandard.empty()) return std::nullopt;
  return evaluation;
}

Evaluation Gate::evaluate(Case& test_case, uint64_t step_budget, bool trace) const {
  EvaluationOptions options = options_;
  options.step_budget = step_budget;
  options.trace = trace;
  Evaluation evaluation = analyser_->evaluate(test_case, options);
  if (evaluation.defined()) {
    set_expected(test_case, evaluation);
    evaluation.verdict = Verdict::Defined;
    evaluation.problem = {};
  } else if (standard_ != Standard::Defined) {
    forget_expected(test_case);
  }
  return evaluation;
}

bool Gate::keeps_element(Case test_case, const Difference& difference) const {
  const Evaluation evaluation = evaluate(test_case, step_budget_, false);
  if (!evaluation.defined()) return false;
  const size_t size = test_case.launches.at(difference.launch).arguments.at(difference.argument).type.size();
  const auto element = [&](const Evaluation& of) {
    return std::span(of.launches.at(difference.launch).arguments.at(difference.argument).bytes)
        .subspan(difference.index * size, size);
  };
  return std::ranges::equal(element(evaluation), element(best_));
}

}  // namespace clobber
