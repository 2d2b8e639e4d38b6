#include <fmt/format.h>

#include "corpus/case_file.hpp"
#include "corpus/printable.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/status_line.hpp"
#include "tools/commands/bugs.hpp"
#include "tools/core/examiner.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/target_options.hpp"
#include "tools/triage/includes.hpp"
#include "tools/triage/resolve.hpp"

namespace clobber {
namespace {

struct AddOptions {
  const TrackerOptions* tracker = nullptr;
  std::vector<std::string> paths;
  CaseOptions shape;
  TargetOptions targets;
  bool no_reduce = false;
  std::optional<std::chrono::milliseconds> time;
};

class Intake {
 public:
  explicit Intake(const AddOptions& options)
      : options_(options),
        lab_(run_options(options)),
        hasty_lab_(run_options(options), 2, first_look_steps) {}

  ExitStatus add_all() {
    std::vector<std::pair<std::string, Case>> cases;
    for (const std::string& path : expand_case_paths(options_.paths)) {
      cases.emplace_back(path, with_includes_pasted(load_case(lab_.analyser(), path, options_.shape)));
    }
    targets_ = options_.targets.targets();
    // A file that is no database is refused at once; a new one is made only when there is a bug to store.
    if (std::filesystem::exists(options_.tracker->file)) database();
    bool all_tracked = true;
    for (const auto& [path, test_case] : cases) all_tracked &= add(path, test_case);
    if (lab_.stopped()) return ExitStatus::Undecided;
    return all_tracked ? ExitStatus::Fine : ExitStatus::BadNews;
  }

 private:
  static RunOptions run_options(const AddOptions& options) {
    RunOptions run = options.targets.run_options();
    run.stop = stop_on_interrupt();
    return run;
  }

  db::Database& database() {
    if (!database_) database_.emplace(options_.tracker->file, db::Access::Create);
    return *database_;
  }

  /// True if the case shows a bug on some target.
  bool add(const std::string& path, const Case& test_case) {
    Examiner examiner(test_case);
    bool tracked = false;
    for (const Target& target : targets_) {
      if (lab_.stopped()) break;
      show_status(fmt::format("running {} on {}", path, target.name));
      const Trial trial = examiner.provoke(lab_.analyser(), lab_.worker(target), lab_.options());
      const Judgement& judgement = trial.judgement;
      tell(fmt::format("{} on {}: {}{}{}", path, target.name, name_of(judgement.outcome),
                       judgement.detail.empty() ? "" : ": ", judgement.detail));
      if (is_failure(judgement.outcome)) tracked |= track(target, trial);
    }
    if (!tracked) fmt::print(stderr, "{}: shows no bug, so none was added\n", printable(path));
    return tracked;
  }

  bool track(const Target& target, const Failure& failure) {
    show_status(options_.no_reduce ? "confirming it" : "confirming and reducing it; Ctrl-C stops");
    Lab& lab = failure.judgement.in_compiler ? hasty_lab_ : lab_;
    const auto filed =
        track_failure({database(), lab, targets_, switches_}, target, failure,
                      {.reduce = !options_.no_reduce, .budget = options_.time.value_or(default_budget)});
    clear_status();
    if (!filed || !filed->bug) {
      fmt::print(stderr, "  not counted as a bug: {}\n", why_not(filed));
      return false;
    }
    const db::Bug bug = db::get_bug(database(), *filed->bug);
    if (options_.tracker->json) {
      bug_json(bug).add("new", filed->is_new).print();
    } else {
      fmt::print("{} bug {}: {}\n", filed->is_new ? "New" : "Known", bug.id, printable(bug.title));
      std::fflush(stdout);
    }
    return true;
  }

  std::string_view why_not(const std::optional<Filed>& filed) const {
    if (lab_.stopped()) return "stopped before it was confirmed";
    if (!filed) return "the target fails on a trivial kernel too; see `clobber doctor`";
    if (filed->state == db::FindingState::Doubted) return "all drivers agree, so the evaluator may be wrong";
    return "it did not fail again in a fresh process";
  }

  static constexpr std::chrono::milliseconds default_budget = std::chrono::minutes(2);

  const AddOptions& options_;
  Lab lab_;
  /// For a compiler's failures, which need no reference that takes long.
  Lab hasty_lab_;
  SwitchBook switches_ = load_switches();
  std::vector<Target> targets_;
  std::optional<db::Database> database_;
};

ExitStatus add_cases(const AddOptions& options) { return Intake(options).add_all(); }

}  // namespace

void add_bugs_add(const TrackerCommand& parent) {
  auto [command, options] = parent.add("add", "Confirm, reduce and track a failure of your own", add_cases);
  command.required("CASE", &options.paths, "Case files, or folders of them");
  options.targets.declare(command);
  options.shape.declare(command);
  command.option("--no-reduce", &options.no_reduce, "Keep the case as it is")
      .option("--time", &options.time, "The most CPU time for each reduction (default: 2m)", "TIME");
}

}  // namespace clobber
