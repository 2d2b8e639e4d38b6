#include "oracle/judge.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <map>

#include "corpus/text.hpp"
#include "oracle/signature.hpp"

namespace clobber {
namespace {

constexpr int invalid_build_options = -43;  // CL_INVALID_BUILD_OPTIONS

/// POSIX extended syntax, as in piglit.
bool matches(const std::string& pattern, const std::string& text) {
  regex_t compiled;
  if (pattern.empty()) return true;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

std::string version_text(unsigned version) { return fmt::format("{}.{}", version / 100, version / 10 % 10); }

/// The first build option that the OpenCL API ("Compiler Options") does not oblige this device to know.
std::optional<std::string> optional_build_option(const Case& test_case, const DeviceProfile& device) {
  static const std::map<std::string_view, unsigned> first_versions = {{"-cl-single-precision-constant", 100},
                                                                      {"-cl-denorms-are-zero", 100},
                                                                      {"-cl-opt-disable", 100},
                                                                      {"-cl-mad-enable", 100},
                                                                      {"-cl-no-signed-zeros", 100},
                                                                      {"-cl-unsafe-math-optimizations", 100},
                                                                      {"-cl-finite-math-only", 100},
                                                                      {"-cl-fast-relaxed-math", 100},
                                                                      {"-w", 100},
                                                                      {"-Werror", 100},
                                                                      {"-cl-kernel-arg-info", 120},
                                                                      {"-cl-uniform-work-group-size", 200},
                                                                      {"-g", 200},
                                                                      {"-cl-no-subgroup-ifp", 210}};
  const auto words = split_build_options(test_case).words;
  for (const std::string& word : words) {
    if (!word.starts_with('-') || word.starts_with("-D") || word.starts_with("-cl-std=")) continue;
    const auto known = first_versions.find(word);
    if (known == first_versions.end() || known->second > device.version) return word;
  }
  return std::nullopt;
}

std::string summary(const Case& test_case, const Problem& problem) {
  const bool placed = !problem.sites.empty() && problem.sites[0].line != 0;
  const bool invented =
      problem.launch && *problem.launch < test_case.launches.size() &&
      std::ranges::any_of(test_case.launches[*problem.launch].arguments, &Argument::invented);
  return fmt::format("{}{}{}", placed ? fmt::format("line {}: ", problem.sites[0].line) : "", problem.message,
                     invented ? " (with arguments that were made up; see 'clobber check')" : "");
}

class Judge {
 public:
  Judge(const Case& test_case, const Target& target, const RunResult& run)
      : case_(test_case), target_(target), run_(run), failure_(failure_signature(run)) {}

  /// What can be said without evaluating the case as this target.
  std::optional<Judgement> at_sight(const Evaluation& generic) const {
    if (run_.ending == Ending::Interrupted) return cleared(Outcome::Inconclusive, run_.detail);
    if (run_.ending == Ending::OutOfResources || run_.symptom == Symptom::Watchdog)
      return cleared(Outcome::Skipped, run_.detail);
    if (run_.ending == Ending::DeviceLost)
      return cleared(Outcome::Inconclusive, "the device is lost: " + run_.detail);
    const bool starting = run_.stage <= Stage::Context;
    if (run_.ending == Ending::Refused && starting)
      return cleared(Outcome::Inconclusive, "the driver does not start: " + run_.detail);
    if (run_.ending == Ending::Refused && run_.code == invalid_build_options)
      return cleared(Outcome::Skipped, "the driver does not know the build options");
    if (died() && (starting || failure_.culprit == Culprit::Compiler)) return blamed();
    if (finished() && target_.is_offline()) return cleared(Outcome::Pass, "built, and not run");
    if (finished() &&
        (case_.launches.empty() || (generic.defined() && !compare(case_, generic.launches, run_.launches))))
      return cleared(Outcome::Pass, {});
    if (const auto version = requested_version(case_); version && !target_.profile.has_language(*version)) {
      return cleared(Outcome::Skipped, fmt::format("the target has no OpenCL C {}", version_text(*version)));
    }
    if (const auto option = optional_build_option(case_, target_.profile);
        option && run_.ending == Ending::Refused) {
      return cleared(Outcome::Skipped,
                     fmt::format("the build is refused, and the target need not know {}", *option));
    }
    if (const auto reason = reason_to_skip(case_, target_)) return cleared(Outcome::Skipped, *reason);
    return std::nullopt;
  }

  /// Clears a compiler that was still at work, and has had too little time for so much source.
  std::optional<Judgement> of_slow_build(Analyser& analyser) const {
    // Clang's back ends take about twice as much in a second. Anything below the first size should be quick.
    constexpr size_t large_source = 400'000;
    constexpr size_t bytes_in_a_second = 20'000;
    if (run_.ending != Ending::TimedOut || failure_.culprit != Culprit::Compiler ||
        run_.symptom == Symptom::Asleep)
      return std::nullopt;
    const size_t size = analyser.preprocess(case_, target_.profile).value_or("").size();
    const std::chrono::seconds fair(size / bytes_in_a_second);
    if (size < large_source || run_.cpu >= fair) return std::nullopt;
    return cleared(Outcome::Inconclusive,
                   fmt::format("{}, but with {} kB of source it may only be slow; try --timeout {}s",
                               failure_.title, size / 1000, fair.count()));
  }

  Judgement in_light_of(const Evaluation& generic, const Evaluation& own) const {
    switch (own.verdict) {
      case Verdict::Undefined: {
        const bool as_stated = finished() && states_expectations(case_) &&
                               !compare(case_, stated_reference(case_), run_.launches);
        return cleared(Outcome::Undefined,
                       summary(case_, own.problem) +
                           (as_stated ? "; the output is what the file expects all the same" : ""));
      }
      case Verdict::Unsupported: return unverified(own.problem, own.caveat);
      case Verdict::Invalid: return of_invalid(generic, own.problem);
      case Verdict::Defined:
      case Verdict::Mismatch: break;
    }
    const auto difference = finished() ? compare(case_, own.launches, run_.launches) : std::nullopt;
    if (finished() && !difference) return cleared(Outcome::Pass, {});
    if (own.local_memory > target_.profile.local_memory ||
        own.constant_memory > target_.profile.constant_memory) {
      return cleared(Outcome::Skipped, "the kernel needs more local or constant memory than the device has");
    }
    Judgement judgement = difference ? wrong(*difference) : blamed();
    // A driver may be wrong only in the size that it reports.
    if (difference && own.uses_sub_groups && difference->launch < run_.sub_group_sizes.size()) {
      judgement.detail +=
          fmt::format("; the driver reports sub-groups of {}", run_.sub_group_sizes[difference->launch]);
    }
    if (const auto excuse = excuse_from(own))
      return cleared(Outcome::Inconclusive, fmt::format("{}, but {}", judgement.detail, *excuse));
    return judgement;
  }

 private:
  bool finished() const { return run_.ending == Ending::Finished; }
  bool died() const { return is_crash(run_.ending) || run_.ending == Ending::TimedOut; }

  Judgement cleared(Outcome outcome, std::string detail) const {
    return {.outcome = outcome, .stage = run_.stage, .detail = std::move(detail)};
  }

  Judgement blamed() const {
    const Outcome outcome = run_.ending == Ending::TimedOut ? Outcome::Hang
                            : died()                        ? Outcome::Crash
                                                            : Outcome::Rejected;
    return {.outcome = outcome,
            .stage = run_.stage,
            .signature = failure_.signature,
            .detail = failure_.title,
            .in_compiler = died() && failure_.culprit == Culprit::Compiler};
  }

  static Judgement wrong(const Difference& difference) {
    constexpr std::array signatures = {"wrong value", "write outside a buffer", "wrong printed text"};
    return {.outcome = Outcome::Wrong,
            .stage = Stage::ReadBack,
            .signature = signatures.at(static_cast<size_t>(difference.where)),
            .detail = difference.describe(),
            .difference = difference};
  }

  /// Why a correct driver might have done the same with this well-defined case.
  std::optional<std::string> excuse_from(const Evaluation& own) const {
    if (!own.caveat.empty()) return own.caveat;
    if (run_.ending == Ending::Refused) {
      if (target_.profile_is_guessed)
        return "nothing says what this command supports; give it opencl_c and features";
      if (std::ranges::count(split_words(case_.build_options), "-Werror") != 0)
        return "-Werror lets a compiler refuse what it warns about";
      return own.nonstandard.empty()
                 ? std::nullopt
                 : std::optional("the source is not standard OpenCL C: " + own.nonstandard);
    }
    if (finished()) {
      const bool sides_with_file =
          own.verdict == Verdict::Mismatch && !compare(case_, stated_reference(case_), run_.launches);
      return sides_with_file ? std::optional<std::string>("the file expects what the target gave")
                             : std::nullopt;
    }
    if (own.uses_sub_groups && run_.sub_group_sizes.empty())
      return "the driver never reported its sub-group size";
    uint64_t group = 1;
    for (const Launch& launch : case_.launches)
      group = std::max(group, volume(launch.local.value_or(Size3{256, 1, 1})));
    // No query tells how much private memory a device has; CPU drivers keep a whole group's on one stack.
    if (own.private_memory * group > uint64_t{2} << 20 && is_crash(run_.ending))
      return "the kernel may need more private memory than the device has";
    // Far below the speed of any device that compiles, or of one that interprets.
    const double steps_in_a_second = target_.fingerprint.platform == "Oclgrind" ? 1e5 : 5e6;
    const double seconds = std::max(1.0, std::chrono::duration<double>(run_.cpu).count());
    if (run_.ending == Ending::TimedOut && static_cast<double>(own.steps) > steps_in_a_second * seconds)
      return "the kernel does so much work that it may only be slow; raise --timeout";
    return std::nullopt;
  }

  /// With no reference, only the file's expected values can tell.
  Judgement unverified(const Problem& problem, const std::string& caveat = {}) const {
    const std::string why = "the evaluator cannot tell: " + summary(case_, problem);
    Judgement judgement =
        cleared(Outcome::Inconclusive, finished() ? why : fmt::format("{}, but {}", failure_.title, why));
    if (finished() && states_expectations(case_)) {
      const auto difference = compare(case_, stated_reference(case_), run_.launches);
      judgement = difference ? wrong(*difference) : cleared(Outcome::Pass, "as the file expects");
      judgement.detail += fmt::format(" (by the file's values alone; {})", why);
      if (difference && !caveat.empty())
        judgement = cleared(Outcome::Inconclusive, fmt::format("{}, but {}", difference->describe(), caveat));
    }
    judgement.unverified = true;
    return judgement;
  }

  Judgement of_invalid(const Evaluation& generic, const Problem& problem) const {
    if (generic.verdict != Verdict::Invalid)
      return cleared(Outcome::Skipped, "the target lacks a feature: " + summary(case_, problem));
    // The driver may know an extension that Clang does not.
    if (finished() && problem.kind == ProblemKind::CompileError) return unverified(problem);
    const bool only_tests_the_build =
        case_.launches.empty() && (case_.origin.header_height != 0 || case_.origin.path.empty());
    if (only_tests_the_build && run_.ending == Ending::Refused)
      return cleared(Outcome::Pass, "invalid source is refused cleanly");
    return cleared(Outcome::Undefined, "invalid: " + summary(case_, problem));
  }

  const Case& case_;
  const Target& target_;
  const RunResult& run_;
  FailureSignature failure_;
};

}  // namespace

std::optional<std::string> reason_to_skip(const Case& test_case, const Target& target) {
  const Requirements& needs = test_case.requirements;
  const DeviceProfile& device = target.profile;
  if (!matches(needs.platform_regex, target.fingerprint.platform) ||
      !matches(needs.device_regex, target.fingerprint.device)) {
    return "the case is for another platform or device";
  }
  // It may have anything, and its refusals are not held against it.
  if (target.profile_is_guessed) return std::nullopt;
  for (const auto& extension : needs.extensions) {
    if (!device.has(extension)) return "the target lacks " + extension;
  }
  if (needs.min_version != 0 && !device.has_language(needs.min_version))
    return "the target has no OpenCL C " + version_text(needs.min_version);
  bool images = needs.images;
  for (const Launch& launch : test_case.launches) {
    images = images || std::ranges::count(launch.arguments, ArgumentKind::Image, &Argument::kind) != 0;
    if (target.is_offline()) continue;
    const Size3 local = launch.local.value_or(Size3{1, 1, 1});
    if (volume(local) > device.max_group_size ||
        !std::ranges::equal(local, device.max_item_sizes, std::less_equal())) {
      return fmt::format("the device has no work-groups of {}",
                         fmt::join(local.begin(), local.begin() + launch.dimensions, " by "));
    }
  }
  return images && !device.has("__opencl_c_images") ? std::optional<std::string>("the target has no images")
                                                    : std::nullopt;
}

Judgement judge(Analyser& analyser, const Case& test_case, const Evaluation& evaluation, const Target& target,
                const RunResult& run) {
  // The target's own build options may change the language or the floating-point rules.
  std::optional<Case> with_options;
  if (!target.build_options.empty()) (with_options = test_case)->build_options += " " + target.build_options;
  const Case& built = with_options ? *with_options : test_case;
  const Judge judge(built, target, run);
  if (auto judgement = judge.of_slow_build(analyser)) return *judgement;
  if (auto judgement = judge.at_sight(evaluation)) return *judgement;
  if (evaluation.problem.kind > ProblemKind::NotModelled)
    return judge.in_light_of(evaluation, evaluation);  // It would only run out again.
  EvaluationOptions options{.device = target.profile, .sub_group_sizes = run.sub_group_sizes};
  // A launch that never started would have had the size of the one before it.
  if (!run.sub_group_sizes.empty())
    options.sub_group_sizes.resize(built.launches.size(), run.sub_group_sizes.back());
  if (evaluation.defined()) options.step_budget = 16 * evaluation.steps + 10'000'000;
  return judge.in_light_of(evaluation, analyser.evaluate(built, options));
}

}  // namespace clobber
