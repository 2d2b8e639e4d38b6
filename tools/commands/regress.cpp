#include <fmt/format.h>

#include <algorithm>

#include "corpus/files.hpp"
#include "corpus/printable.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/target_options.hpp"
#include "tools/regress/ledger.hpp"
#include "tools/regress/replay.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

struct RegressOptions {
  std::vector<std::string> paths;
  TargetOptions targets;
  unsigned jobs = 0;
  std::string database;
  std::string baseline;
  bool update_baseline = false;
  std::string junit;
  bool json = false;
};

/// So that a long run does not end in an error that could be seen at its start.
void check_output_path(const fs::path& file) {
  if (!file.empty() && (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path()))) {
    throw InputError(fmt::format("{}: cannot write a file here; check the path", file.string()));
  }
}

void check_options(const RegressOptions& options) {
  if (options.update_baseline && options.baseline.empty())
    throw InputError("--update-baseline needs --baseline FILE");
  if (!options.baseline.empty() && !options.update_baseline && !fs::exists(options.baseline)) {
    throw InputError(
        fmt::format("{}: there is no such baseline; add --update-baseline to write it", options.baseline));
  }
  check_output_path(options.junit);
  check_output_path(options.baseline);
}

void print_json(const Replayed& result) {
  JsonLine line;
  line.add("case", result.subject->title)
      .add("target", result.label)
      .add("status", name_of(result.change))
      .add("outcome", name_of(result.judgement.outcome))
      .add("signature", result.judgement.signature)
      .add("detail", result.judgement.detail);
  result.before ? line.add("was", name_of(*result.before)) : line.add_null("was");
  result.subject->bug ? line.add("bug", result.subject->bug->id) : line.add_null("bug");
  line.print();
}

class Regression {
 public:
  explicit Regression(const RegressOptions& options)
      : options_(options), database_file_(options.database.empty() ? "clobber.db" : options.database) {
    check_options(options);
    if (fs::exists(options.baseline)) baseline_ = read_baseline(options.baseline);
    load_files();
    slots_ = find_slots(options.targets);
    load_database();
  }

  ExitStatus run() {
    RunOptions run_options = options_.targets.run_options();
    run_options.stop = stop_on_interrupt();
    replay(
        subjects_, slots_, options_.jobs, run_options, coverage(),
        [&](const Subject& subject) -> const History& { return in_baseline(subject) ? baseline_ : stored_; },
        [&](std::span<const Replayed> results) { take(results); });
    if (run_options.should_stop()) {
      fmt::print(stderr, "clobber: stopped before the end, so nothing was stored\n");
      return ExitStatus::Undecided;
    }
    if (!options_.junit.empty()) write_file(options_.junit, format_junit(results_));
    if (options_.update_baseline) update_baseline();
    if (database_) store();
    if (!options_.json) print_summary();
    if (std::ranges::any_of(results_, [&](const Replayed& result) { return is_unaccepted(result); })) {
      return ExitStatus::BadNews;
    }
    const bool tested_nothing = !results_.empty() && count(Change::Untested) == results_.size();
    return tested_nothing ? ExitStatus::Undecided : ExitStatus::Fine;
  }

 private:
  void load_files() {
    Analyser analyser;
    const fs::path store = options_.baseline.empty() ? database_file_ : fs::path(options_.baseline);
    for (const std::string& path :
         options_.paths.empty() ? options_.paths : expand_case_paths(options_.paths)) {
      const std::string name = history_name(path, store);
      if (std::ranges::count(subjects_, name, &Subject::name) == 0) {
        subjects_.push_back({.title = path, .name = name, .test_case = load_case(analyser, path)});
      }
    }
  }

  void load_database() {
    const bool has_files = !options_.paths.empty();
    if (options_.database.empty() && !fs::exists(database_file_)) {
      if (has_files) return;
      throw InputError("there is nothing to replay; name a folder of cases, or a database with --db");
    }
    database_.emplace(database_file_, has_files ? db::Access::Create : db::Access::Write);
    const std::vector<Subject> bugs = bugs_to_replay(*database_);
    subjects_.insert(subjects_.begin(), bugs.begin(), bugs.end());
    stored_ = load_history(*database_, bugs);
  }

  Coverage coverage() const {
    return options_.targets.names.empty() ? Coverage::Everything : Coverage::Chosen;
  }
  bool in_baseline(const Subject& subject) const { return !subject.bug && !options_.baseline.empty(); }
  size_t count(Change change) const { return std::ranges::count(results_, change, &Replayed::change); }

  bool is_unaccepted(const Replayed& result) const {
    return is_bad_news(result.change) && !(options_.update_baseline && in_baseline(*result.subject));
  }

  void take(std::span<const Replayed> results) {
    for (const Replayed& result : results) {
      if (options_.json) {
        print_json(result);
      } else if (result.change != Change::Pass) {
        fmt::print("{:<13}  {} on {}: {}\n", name_of(result.change), printable(result.subject->title),
                   printable(result.label), printable(result.describe()));
        std::fflush(stdout);
      }
    }
    results_.insert(results_.end(), results.begin(), results.end());
  }

  /// Only a whole run is stored, so that one that was stopped hides no news from the next.
  void store() {
    db::Transaction transaction(*database_);
    for (auto begin = results_.begin(); begin != results_.end();) {
      const auto end =
          std::find_if(begin, results_.end(), [&](const Replayed& r) { return r.subject != begin->subject; });
      if (!in_baseline(*begin->subject)) record(*database_, {begin, end}, coverage());
      begin = end;
    }
    transaction.commit();
  }

  /// What was not tested keeps its line, as long as its file is there.
  void update_baseline() {
    const fs::path folder = fs::absolute(options_.baseline).parent_path();
    std::erase_if(baseline_,
                  [&](const auto& entry) { return !fs::exists((folder / entry.first).lexically_normal()); });
    for (const Replayed& result : results_) {
      if (in_baseline(*result.subject) && result.change != Change::Untested) {
        baseline_[result.subject->name][result.label] = result.judgement.outcome;
      }
    }
    write_file(options_.baseline, format_baseline(baseline_));
  }

  void print_summary() const {
    fmt::print("{} new, {} regressed, {} still failing, {} fixed, {} passing, {} untested.\n",
               count(Change::New), count(Change::Regressed), count(Change::StillFailing),
               count(Change::Fixed), count(Change::Pass), count(Change::Untested));
    if (options_.update_baseline) fmt::print("Wrote {}.\n", options_.baseline);
  }

  const RegressOptions& options_;
  fs::path database_file_;
  std::optional<db::Database> database_;
  History baseline_;
  History stored_;
  std::vector<Subject> subjects_;
  std::vector<Slot> slots_;
  std::vector<Replayed> results_;
};

ExitStatus regress(const RegressOptions& options) { return Regression(options).run(); }

}  // namespace

void add_regress(Command& root) {
  Command command =
      root.subcommand("regress", "Replay known bugs and folders of cases, and say what has changed");
  auto& options = command.runs(regress);
  command.option("DIR", &options.paths, "Folders of cases, or case files");
  options.targets.declare(command);
  command.option("-j,--jobs", &options.jobs, "Cases run at once (default: one for each core)", "N")
      .option("--db", &options.database, "The database (default: clobber.db, if there is one)", "FILE")
      .option("--baseline", &options.baseline, "The files' known results, as text to keep in git", "FILE")
      .option("--update-baseline", &options.update_baseline,
              "Accept today's results, and write them to the baseline")
      .option("--junit", &options.junit, "Write the results as JUnit XML too", "FILE")
      .option("--json", &options.json, "Print one JSON object for each case on each target")
      .footer(
          "Examples:\n"
          "  clobber regress\n"
          "  clobber regress corpus/cases --baseline known.txt --update-baseline\n"
          "  clobber regress corpus/cases --baseline known.txt --junit results.xml\n"
          "Exit status: 1 if something is new or has regressed, 3 if nothing could be tested, else 0.");
}

}  // namespace clobber
