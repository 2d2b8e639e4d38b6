#include "tools/core/reduce_failure.hpp"

#include <algorithm>

#include "reducer/publish.hpp"
#include "reducer/search.hpp"
#include "reducer/stages.hpp"
#include "tools/core/expected_values.hpp"
#include "tools/core/failure_tester.hpp"

namespace clobber {
namespace {

/// A build that keeps a hang costs the whole deadline, so there it pays to risk more with each.
Appetite appetite_for(Outcome outcome) {
  return outcome == Outcome::Hang ? Appetite{.boldness = 2} : Appetite{};
}

class Reducer {
 public:
  Reducer(Worker& worker, Analyser& analyser, const Target& target, const Failure& failure,
          const ReduceOptions& options)
      : analyser_(analyser),
        device_(target.profile),
        options_(options),
        names_(options.keep_names ? Names::Kept : Names::Neutral),
        tester_(worker, analyser, target, failure, options),
        reduction_{.result = failure, .tokens_before = count_tokens(failure.test_case.source)} {
    if (options.time) stop_at_ = std::chrono::steady_clock::now() + *options.time;
  }

  Reduction run() {
    const auto verify = [&](const Case& version) {
      return tester_.verify(version, FailureTester::Start::Warm);
    };
    if (prepare(analyser_, reduction_.result.test_case, device_, names_, verify)) {
      reduction_.result = tester_.last(0);
      report("preprocess", true);
      shrink();
      confirm();
      if (!reduction_.confirmed && !out_of_time()) retreat();
    }
    reduction_.tokens_after = count_tokens(reduction_.result.test_case.source);
    reduction_.builds = tester_.builds();
    reduction_.others = tester_.others();
    return std::move(reduction_);
  }

 private:
  bool out_of_time() const {
    return cancelled_ || options_.stop.stop_requested() ||
           (stop_at_ && std::chrono::steady_clock::now() >= *stop_at_);
  }

  bool report(std::string_view pass, bool improved) {
    const Case& best = reduction_.result.test_case;
    if (options_.progress &&
        !options_.progress({best, count_tokens(best.source), tester_.builds(), pass, improved})) {
      cancelled_ = true;
    }
    return !cancelled_;
  }

  void shrink() {
    const Failure start = reduction_.result;
    history_ = {start.test_case};
    const auto progress = [&](const SearchStep& step) {
      if (step.improved_by) {
        reduction_.result = tester_.last(*step.improved_by);
        reduction_.result.test_case = step.best;
        history_.push_back(step.best);
      }
      return report(step.pass, step.improved_by.has_value());
    };
    const SearchOptions how{.standard = start.judgement.in_compiler ? Standard::Anything : Standard::Defined,
                            .evaluation = tester_.evaluation_options(),
                            .appetite = appetite_for(start.judgement.outcome),
                            .jobs = options_.jobs,
                            .stop = options_.stop,
                            .stop_at = stop_at_,
                            .tests = cancelled_ ? 0 : options_.builds,
                            .progress = progress};
    const auto test = [&](const Case& candidate, const Evaluation& evaluation, unsigned job) {
      return tester_.test(candidate, evaluation, job);
    };
    SearchResult found = search(analyser_, start.test_case, clues_of(start), test, how);
    reduction_.result.test_case = std::move(found.best);
    reduction_.finished = found.finished;
  }

  void confirm() {
    Case& best = reduction_.result.test_case;
    const auto verify = [&](const Case& version) {
      return tester_.verify(version, FailureTester::Start::Fresh);
    };
    reduction_.confirmed =
        !options_.stop.stop_requested() && polish(analyser_, best, device_, names_, verify);
    if (reduction_.confirmed) {
      reduction_.result = tester_.last(0);
      refresh_expected();
    } else {
      best = formatted(analyser_, best);
    }
  }

  /// The driver may have chosen other sub-group sizes for the reduced kernel, and a wrong buffer may be one
  /// whose values the search saw no need to state.
  void refresh_expected() {
    Failure& result = reduction_.result;
    const bool resized = result.run.sub_group_sizes != tester_.evaluation_options().sub_group_sizes;
    if (!result.judgement.in_compiler && (resized || result.judgement.difference))
      state_expected(analyser_, device_, result);
  }

  /// The search has slipped to a case that is only slow, or that fails only in a used worker. This goes back
  /// to the last one that can be confirmed, if there is one, and on from there with stricter tests.
  void retreat() {
    std::optional<Failure> sound;
    const auto confirms = [&](const Case& step) {
      const bool fails = !out_of_time() && tester_.verify(step, FailureTester::Start::Fresh);
      if (fails) sound = tester_.last(0);
      return fails;
    };
    // Bisection tries the last case that holds after all the others that do.
    std::ignore = std::ranges::partition_point(history_, confirms);
    if (!sound) return;
    reduction_.result = std::move(*sound);
    report("going back", true);
    tester_.be_strict();
    shrink();
    confirm();
  }

  Analyser& analyser_;
  const DeviceProfile& device_;
  const ReduceOptions& options_;
  Names names_;
  FailureTester tester_;
  Reduction reduction_;
  std::optional<std::chrono::steady_clock::time_point> stop_at_;
  bool cancelled_ = false;
  /// Each case that has been the best.
  std::vector<Case> history_;
};

}  // namespace

Reduction reduce_failure(Worker& worker, Analyser& analyser, const Target& target, const Failure& failure,
                         const ReduceOptions& options) {
  return Reducer(worker, analyser, target, failure, options).run();
}

}  // namespace clobber
