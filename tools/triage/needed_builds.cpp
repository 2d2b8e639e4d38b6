#include "tools/triage/needed_builds.hpp"

#include <algorithm>

#include "corpus/earlier_builds.hpp"

namespace clobber {
namespace {

// Most failures that do not repeat are simply flaky, so looking further back is rationed.
constexpr Seconds first_allowance{10};
constexpr double share_of_time = 0.02;
constexpr Seconds quickest_build{0.1};
/// For dropping builds, once the failure is known to need some.
constexpr Seconds shrinking_budget{20};
/// One success may be a flaky failure's luck.
constexpr unsigned confirmations = 3;

class Search {
 public:
  Search(Lab& lab, const Target& target, const Failure& failure)
      : lab_(lab), target_(target), failure_(failure), evaluation_(lab.evaluate(failure.test_case)) {}

  std::optional<Confirmation> run() {
    const Seconds start = lab_.cpu();
    std::optional<Confirmation> result;
    if (look_back()) {
      shrink();
      drop_launches();
      result = verify();
    }
    if (!result) lab_.count_vain_search(lab_.cpu() - start);
    return result;
  }

 private:
  /// Takes the builds if the failure follows them.
  bool shows_after(std::vector<Case> builds) {
    if (lab_.stopped()) return false;
    Case test_case = failure_.test_case;
    set_earlier_builds(test_case, builds);
    lab_.worker(target_).restart();
    Trial trial = retry(lab_, target_, test_case, evaluation_, failure_);
    lab_.count_builds(builds.size());
    if (!fails_alike(trial, failure_)) return false;
    builds_ = std::move(builds);
    last_ = std::move(trial);
    return true;
  }

  bool look_back() {
    const BuildHistory& history = failure_.run.history;
    const Seconds allowance = first_allowance + share_of_time * lab_.cpu() - lab_.vain_searches();
    const Seconds usual_build = std::max<Seconds>(quickest_build, failure_.run.cpu);
    for (size_t reach = 1, count = 0; count < history.size(); reach *= 4) {
      count = std::min(reach, history.size());
      if (static_cast<double>(count) * (count == 1 ? quickest_build : usual_build) > allowance) break;
      std::vector<Case> builds;
      for (const auto& build : std::span(history).last(count)) builds.push_back(*build);
      if (shows_after(std::move(builds))) return true;
    }
    return false;
  }

  void shrink() {
    const Seconds end = lab_.cpu() + shrinking_budget;
    for (size_t chunk = builds_.size(); chunk != 0; chunk /= 2) {
      for (size_t first = 0; first < builds_.size() && lab_.cpu() < end;) {
        std::vector<Case> fewer = builds_;
        fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + chunk, fewer.size()));
        if (!shows_after(std::move(fewer))) first += chunk;
      }
    }
  }

  /// A kernel that is not defined may do anything to its process, so its launch can be no part of a report.
  void drop_launches() {
    std::vector<Case> only_built = builds_;
    for (Case& build : only_built) build.launches.clear();
    if (only_built == builds_ || shows_after(std::move(only_built))) return;
    for (Case& build : builds_) {
      if (!build.launches.empty() && !lab_.evaluate(build).defined()) build.launches.clear();
    }
  }

  std::optional<Confirmation> verify() {
    for (unsigned i = 0; i < confirmations; ++i) {
      if (!shows_after(builds_)) return std::nullopt;
    }
    return Confirmation{.repeats = {confirmations, confirmations}, .alike = std::move(last_)};
  }

  Lab& lab_;
  const Target& target_;
  const Failure& failure_;
  Evaluation evaluation_;
  std::vector<Case> builds_;
  Trial last_;
};

}  // namespace

std::optional<Confirmation> confirm_after_history(Lab& lab, const Target& target, const Failure& failure) {
  if (failure.run.history.empty() || failure.test_case.note(earlier_build_key)) return std::nullopt;
  return Search(lab, target, failure).run();
}

}  // namespace clobber
