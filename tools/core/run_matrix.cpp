#include "tools/core/run_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "tools/cli/status_line.hpp"
#include "tools/core/parallel.hpp"

namespace clobber {
namespace {

/// Hands out idle workers, so that a driver is started again only when two jobs need it at once.
class WorkerPool {
 public:
  explicit WorkerPool(const std::vector<Target>& targets) : targets_(targets), idle_(targets.size()) {}

  Worker take(size_t target) {
    const std::lock_guard lock(mutex_);
    if (idle_[target].empty()) return Worker(targets_[target]);
    Worker worker = std::move(idle_[target].back());
    idle_[target].pop_back();
    return worker;
  }
  void give_back(size_t target, Worker worker) {
    const std::lock_guard lock(mutex_);
    idle_[target].push_back(std::move(worker));
  }

 private:
  const std::vector<Target>& targets_;
  std::mutex mutex_;
  std::vector<std::vector<Worker>> idle_;
};

Examination examine(Analyser& analyser, Worker& worker, Examiner& examiner, const RunOptions& options,
                    const std::function<bool(Outcome)>& is_known) {
  constexpr unsigned tries_if_flaky = 5;
  Examination first = examiner.run(analyser, worker, options);
  if (!is_failure(first.judgement.outcome) || is_known(first.judgement.outcome)) return first;
  do {
    worker.restart();
    Examination again = examiner.run(analyser, worker, options);
    if (options.stop.stop_requested()) return again;
    ++first.tries;
    // The first may have been met in a worker that earlier builds had used, and so have taken another form.
    if (first.repeats == 0 && is_failure(again.judgement.outcome))
      std::tie(first.judgement, first.run) = std::tie(again.judgement, again.run);
    if (again.judgement.outcome == first.judgement.outcome) ++first.repeats;
  } while (first.repeats < first.tries && first.tries < tries_if_flaky);
  if (first.repeats == 0) {
    first.judgement = {
        Outcome::Inconclusive,
        first.judgement.stage,
        {},
        fmt::format("{}, but not again in {} fresh workers", first.judgement.detail, first.tries)};
  }
  return first;
}

bool same_output(const Case& test_case, const Examination& a, const Examination& b) {
  return !contradiction(test_case, as_reference(a.run.launches), as_reference(b.run.launches));
}

/// Unrelated drivers that all give the same answer are likelier to be right than the evaluator is.
void doubt_the_evaluator(const Case& test_case, const std::vector<Target>& targets, CaseReport& report) {
  if (states_expectations(test_case)) return;
  std::set<std::string> platforms;
  const Examination* first = nullptr;
  for (size_t i = 0; i < targets.size(); ++i) {
    const Examination& examined = report.targets[i];
    if (examined.run.launches.empty()) continue;
    if (first == nullptr) first = &examined;
    if (examined.judgement.outcome != Outcome::Wrong || !same_output(test_case, *first, examined)) return;
    platforms.insert(targets[i].fingerprint.platform);
  }
  for (Examination& examined : report.targets) {
    Judgement& judgement = examined.judgement;
    if (platforms.size() < 2 || judgement.outcome != Outcome::Wrong) continue;
    judgement = {Outcome::Inconclusive,
                 judgement.stage,
                 {},
                 judgement.detail + ", but every target gives that, so the evaluator may be at fault"};
  }
}

/// With no reference at all, agreement is a pass. A difference may be the kernel's fault, so it blames
/// nobody.
void compare_targets(const Case& test_case, const std::vector<Target>& targets, CaseReport& report) {
  for (Examination& examined : report.targets) {
    Judgement& judgement = examined.judgement;
    if (!judgement.unverified || judgement.outcome != Outcome::Inconclusive ||
        examined.run.ending != Ending::Finished)
      continue;
    std::vector<std::string> agreeing;
    std::vector<std::string> differing;
    for (size_t i = 0; i < targets.size(); ++i) {
      const Examination& other = report.targets[i];
      if (&other != &examined && !other.run.launches.empty())
        (same_output(test_case, examined, other) ? agreeing : differing).push_back(targets[i].name);
    }
    if (agreeing.empty() && differing.empty()) continue;
    if (differing.empty()) judgement.outcome = Outcome::Pass;
    judgement.detail =
        fmt::format("{} {} ({})", differing.empty() ? "agrees with" : "differs from",
                    fmt::join(differing.empty() ? agreeing : differing, ", "), judgement.detail);
  }
}

}  // namespace

void run_matrix(const std::vector<Case>& cases, const std::vector<Target>& targets,
                const MatrixOptions& options,
                const std::function<void(size_t index, const CaseReport&)>& report) {
  const size_t width = targets.size();
  const unsigned jobs =
      std::min<size_t>(cases.size() * width, options.jobs == 0 ? available_cores() : options.jobs);
  std::vector<Analyser> analysers(jobs);
  for (Analyser& analyser : analysers)
    analyser.interrupt_when([&] { return options.run.stop.stop_requested(); });
  WorkerPool pool(targets);
  std::vector<CaseReport> reports(cases.size(), {.targets = std::vector<Examination>(width)});
  std::vector<std::unique_ptr<Examiner>> examiners(cases.size());
  for (size_t i = 0; i < cases.size(); ++i)
    examiners[i] = std::make_unique<Examiner>(cases[i], options.step_budget);
  const size_t tasks = cases.size() * width;

  const auto work = [&](unsigned job, size_t task) {
    const size_t index = task / width;
    Worker worker = pool.take(task % width);
    if (!options.run.stop.stop_requested()) worker.warm_up();
    reports[index].targets[task % width] = examine(
        analysers[job], worker, *examiners[index], options.run,
        [&](Outcome outcome) { return options.is_known && options.is_known(index, task % width, outcome); });
    pool.give_back(task % width, std::move(worker));
  };
  const auto finish = [&](size_t index) {
    CaseReport whole = std::move(reports[index]);
    whole.stale = examiners[index]->is_stale();
    examiners[index].reset();
    doubt_the_evaluator(cases[index], targets, whole);
    compare_targets(cases[index], targets, whole);
    clear_status();
    report(index, whole);
  };
  const auto await = [&](size_t task) {
    if (task == tasks) return;
    show_status(fmt::format("[{}/{}] running {} on {}", task + 1, tasks, examiners[task / width]->title(),
                            targets[task % width].name));
  };
  await(0);
  for_each_in_order(tasks, jobs, work, [&](size_t task) {
    if ((task + 1) % width == 0) finish(task / width);
    await(task + 1);
  });
}

}  // namespace clobber
