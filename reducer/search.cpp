#include "reducer/search.hpp"

#include <algorithm>
#include <future>

#include "reducer/planner.hpp"

namespace clobber {
namespace {

class Search {
 public:
  Search(Analyser& analyser, const FailureTest& test, const SearchOptions& options)
      : test_(test),
        options_(options),
        gate_(analyser, options.evaluation, options.standard),
        planner_(options.appetite) {}

  SearchResult run(const Case& test_case, const Clues& clues) {
    Specimen first = gate_.adopt({test_case, {}}, clues);
    // Every later step has to evaluate the case, so one that runs long gets smaller launches first.
    if (gate_.is_slow()) first = descend(std::move(first), launch_passes());
    const Specimen last = descend(std::move(first), all_passes());
    return {last.test_case(), !interrupted()};
  }

 private:
  /// A plan, and the planner that made it on the assumption that the plans before it lose the failure.
  struct Guess {
    Plan plan;
    EditPlanner planner;
    std::optional<Clues> clues;
  };

  bool interrupted() const {
    return cancelled_ || options_.stop.stop_requested() || (options_.tests && tests_ >= *options_.tests) ||
           (options_.stop_at && std::chrono::steady_clock::now() >= *options_.stop_at);
  }

  Specimen descend(Specimen start, std::span<const Pass> passes) {
    Position position(std::move(start), passes);
    while (true) {
      std::vector<Guess> guesses = guess_ahead(position);
      if (guesses.empty()) return std::move(position.specimen);
      test_all(guesses);
      if (std::optional<Specimen> better = learn(position, guesses))
        position = Position(std::move(*better), passes);
    }
  }

  std::vector<Guess> guess_ahead(const Position& position) const {
    std::vector<Guess> guesses;
    EditPlanner planner = planner_;
    while (guesses.size() < std::max(1U, options_.jobs)) {
      std::optional<Plan> plan = planner.next(position, gate_, [this] { return interrupted(); });
      if (!plan) break;
      guesses.push_back({std::move(*plan), planner, {}});
      planner.record(position, guesses.back().plan, false);
    }
    return guesses;
  }

  void test_all(std::vector<Guess>& guesses) const {
    const auto test = [&](unsigned job) {
      guesses[job].clues = test_(guesses[job].plan.candidate.test_case, guesses[job].plan.evaluation, job);
    };
    std::vector<std::future<void>> others;
    for (unsigned job = 1; job < guesses.size(); ++job)
      others.push_back(std::async(std::launch::async, test, job));
    test(0);
    for (std::future<void>& other : others) other.get();
  }

  /// Takes the results in order up to the first that kept the failure, as one job would have.
  std::optional<Specimen> learn(const Position& position, std::vector<Guess>& guesses) {
    for (unsigned job = 0; job < guesses.size() && (job == 0 || !interrupted()); ++job) {
      auto& [plan, planner, clues] = guesses[job];
      ++tests_;
      planner_ = std::move(planner);
      planner_.record(position, plan, clues.has_value());
      const std::string_view pass = std::ranges::max(plan.trial, {}, &Move::gain)->pass->name;
      if (clues) {
        Specimen better = gate_.adopt(std::move(plan.candidate), *clues);
        report({better.test_case(), pass, job});
        return better;
      }
      report({position.specimen.test_case(), pass, std::nullopt});
    }
    return std::nullopt;
  }

  void report(const SearchStep& step) {
    if (options_.progress && !options_.progress(step)) cancelled_ = true;
  }

  const FailureTest& test_;
  const SearchOptions& options_;
  Gate gate_;
  EditPlanner planner_;
  uint64_t tests_ = 0;
  bool cancelled_ = false;
};

}  // namespace

SearchResult search(Analyser& analyser, const Case& test_case, const Clues& clues, const FailureTest& test,
                    const SearchOptions& options) {
  return Search(analyser, test, options).run(test_case, clues);
}

}  // namespace clobber
