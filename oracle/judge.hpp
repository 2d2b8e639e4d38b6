#pragma once

#include <optional>
#include <string>

#include "oracle/analyser.hpp"
#include "oracle/compare.hpp"
#include "runner/result.hpp"
#include "runner/target.hpp"

namespace clobber {

enum class Outcome : uint8_t {
  Pass,
  Wrong,
  Crash,
  Hang,
  Rejected,   ///< Valid source was refused.
  Skipped,    ///< The target lacks a feature or a resource.
  Undefined,  ///< The kernel is at fault.
  Inconclusive,
};
constexpr auto names_of(Outcome) {
  return names("pass", "wrong", "crash", "hang", "rejected", "skipped", "undefined", "inconclusive");
}

/// True if the outcome blames the target.
constexpr bool is_failure(Outcome outcome) {
  return outcome >= Outcome::Wrong && outcome <= Outcome::Rejected;
}

struct Judgement {
  Outcome outcome = Outcome::Pass;
  Stage stage = Stage::Release;
  /// Equal for two failures of one kind on one target; empty unless `is_failure`. All wrong results of a
  /// kind (elements, guard, printed text) share one: they are told apart after reduction.
  std::string signature;
  /// One line for a person.
  std::string detail;
  std::optional<Difference> difference;
  /// The compiler itself crashed or hung, which is a bug whatever the source means.
  bool in_compiler = false;
  /// The evaluator could not tell, so this rests on the file's expected values or on other targets.
  bool unverified = false;
};

/// Why the case's stated requirements or launch shapes rule the target out; unset if they do not.
std::optional<std::string> reason_to_skip(const Case& test_case, const Target& target);

/// Says what a run means. `evaluation` is the case's on the generic device, shared by all targets. Before a
/// target is blamed, the case is evaluated again as that target, with its features and sub-group sizes.
Judgement judge(Analyser& analyser, const Case& test_case, const Evaluation& evaluation, const Target& target,
                const RunResult& run);

}  // namespace clobber
