#include <fmt/format.h>

#include <algorithm>

#include "corpus/printable.hpp"
#include "corpus/text.hpp"
#include "runner/discovery.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cli/status_line.hpp"
#include "tools/commands/bugs.hpp"
#include "tools/core/examiner.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/target_options.hpp"
#include "tools/regress/search.hpp"
#include "tools/regress/subject.hpp"
#include "tools/triage/investigate.hpp"

namespace clobber {
namespace {

/// What `git bisect run` takes to mean that this commit cannot be tested.
constexpr auto git_skip = static_cast<ExitStatus>(125);

struct BisectOptions {
  std::string subject;
  std::vector<std::string> versions;
  TargetOptions targets;
  CaseOptions shape;
  std::string database = "clobber.db";
  std::string outcome;
  bool find_fix = false;
  bool json = false;
};

struct Release {
  /// As it was given.
  std::string name;
  std::optional<Target> target;
  /// Why there is no target.
  std::string problem;

  std::string title() const {
    if (!target) return name;
    return target->name.starts_with(name) ? target->name : fmt::format("{} ({})", target->name, name);
  }
};

std::vector<Release> releases_of(const BisectOptions& options) {
  std::vector<std::string> names = options.targets.names;
  names.insert(names.end(), options.versions.begin(), options.versions.end());
  if (names.empty())
    throw InputError("name the versions to try, oldest first, as in `clobber bisect 1 pocl-3.1 pocl-7.1`");
  if (options.find_fix && names.size() > 1)
    throw InputError("--find-fix goes with one target; a list shows its own direction");
  std::vector<Release> releases;
  for (const std::string& name : names) {
    try {
      releases.push_back({name, find_targets({name}, options.targets.config).front()});
    } catch (const UnusableDriver& error) {
      releases.push_back({name, std::nullopt, error.what()});
    }
  }
  return releases;
}

class Bisection {
 public:
  explicit Bisection(const BisectOptions& options)
      : options_(options), lab_(options.targets.run_options(), 1) {
    load_subject();
    releases_ = releases_of(options);
  }

  ExitStatus run() {
    if (releases_.size() == 1) return verdict_for_git(test(0));
    const auto turn = find_turn(releases_.size(), [&](size_t index) { return test(index); });
    return turn ? announce(*turn) : announce_no_turn();
  }

 private:
  void load_subject() {
    const std::string& given = options_.subject;
    if (parse_unsigned(given.substr(given.starts_with('#') ? 1 : 0))) {
      db::Database database(options_.database, db::Access::Read);
      subject_ = subject_of(database, db::get_bug(database, parse_id(given)));
      sought_ = from_name<Outcome>(subject_.bug->outcome);
    } else {
      subject_ = {.title = given, .test_case = load_case(lab_.analyser(), given, options_.shape)};
    }
    if (options_.outcome.empty()) return;
    sought_ = from_name<Outcome>(options_.outcome);
    if (!sought_ || !is_failure(*sought_))
      throw InputError("--outcome: choose from wrong, crash, hang, rejected");
  }

  Judgement judge_on(const Release& release) {
    if (!release.target) return {.outcome = Outcome::Skipped, .detail = release.problem};
    Examination examined = examiner_.run(lab_.analyser(), lab_.worker(*release.target), lab_.options());
    Trial trial{subject_.test_case, std::move(examined.judgement), std::move(examined.run)};
    if (trial.judgement.outcome == Outcome::Pass)
      trial = try_to_provoke(lab_, *release.target, subject_).value_or(trial);
    if (trial.judgement.outcome == Outcome::Pass && is_beyond(*release.target, subject_, sought_))
      return {.outcome = Outcome::Skipped, .detail = "the target only builds"};
    // A case that is not defined can only be sought for what it does to the compiler.
    trial.judgement.outcome = standing(trial, sought_.value_or(Outcome::Crash));
    std::string complaint;
    if (is_failure(trial.judgement.outcome) && !is_healthy(lab_, *release.target, &complaint)) {
      return {.outcome = Outcome::Skipped, .detail = "it fails on a trivial kernel too: " + complaint};
    }
    return trial.judgement;
  }

  /// Another kind of failure may hide the one that is sought, so it tells nothing.
  Version version_of(Outcome outcome) const {
    if (outcome == Outcome::Pass) return Version::Good;
    return is_failure(outcome) && outcome == sought_.value_or(outcome) ? Version::Bad : Version::Untestable;
  }

  Version test(size_t index) {
    const Release& release = releases_[index];
    show_status("running it on " + release.title());
    const Judgement judgement = judge_on(release);
    clear_status();
    const Version version = seen_.emplace_back(version_of(judgement.outcome));
    if (options_.json) {
      JsonLine()
          .add("target", release.target ? release.target->name : release.name)
          .add("verdict", name_of(version))
          .add("outcome", name_of(judgement.outcome))
          .add("detail", judgement.detail)
          .print();
    } else {
      fmt::print("{:<4}  {}: {}{}{}\n", name_of(version), release.title(), name_of(judgement.outcome),
                 judgement.detail.empty() ? "" : ": ", printable(judgement.detail));
      std::fflush(stdout);
    }
    return version;
  }

  ExitStatus verdict_for_git(Version version) const {
    if (version == Version::Untestable) return git_skip;
    return (version == Version::Bad) != options_.find_fix ? ExitStatus::BadNews : ExitStatus::Fine;
  }

  ExitStatus announce(const Turn& turn) const {
    const bool broke = turn.becomes == Version::Bad;
    std::vector<std::string> untested;
    for (size_t i = turn.before + 1; i < turn.after; ++i) untested.push_back(releases_[i].name);
    const Release& before = releases_[turn.before];
    const Release& after = releases_[turn.after];
    if (options_.json) {
      JsonLine()
          .add(broke ? "first_bad" : "first_fixed", after.target->name)
          .add(broke ? "last_good" : "last_bad", before.target->name)
          .add("untested", untested)
          .print();
    } else {
      fmt::print("First {}: {}. Last {}: {}.\n", broke ? "bad" : "fixed", after.title(),
                 broke ? "good" : "bad", before.title());
      if (!untested.empty())
        fmt::print("It may be one that could not be tested: {}.\n", fmt::join(untested, ", "));
    }
    return untested.empty() ? ExitStatus::Fine : ExitStatus::Undecided;
  }

  ExitStatus announce_no_turn() const {
    const auto good = std::ranges::count(seen_, Version::Good);
    const auto bad = std::ranges::count(seen_, Version::Bad);
    if (options_.json) {
      JsonLine().add_null("first_bad").add_null("first_fixed").add("good", good).add("bad", bad).print();
    } else if (good + bad == 0) {
      fmt::print("No version could be tested.\n");
    } else {
      fmt::print("No change: it {} on every version that could be tested.\n", bad == 0 ? "passes" : "fails");
    }
    return good + bad < 2 ? ExitStatus::Undecided : ExitStatus::BadNews;
  }

  const BisectOptions& options_;
  Lab lab_;
  Subject subject_;
  Examiner examiner_{subject_.test_case};
  /// Unset if any failure counts.
  std::optional<Outcome> sought_;
  std::vector<Release> releases_;
  std::vector<Version> seen_;
};

ExitStatus bisect(const BisectOptions& options) { return Bisection(options).run(); }

}  // namespace

void add_bisect(Command& root) {
  Command command = root.subcommand("bisect", "Find the driver version that brought a bug, or fixed it");
  auto& options = command.runs(bisect);
  command.required("BUG_OR_CASE", &options.subject, "A bug's id, or a case file")
      .option("VERSION", &options.versions, "Targets, oldest first; the same as --target");
  options.targets.declare(command);
  options.shape.declare(command);
  command
      .option("--outcome", &options.outcome,
              "Only this failure is bad (default: a bug's own; any for a file)", "OUTCOME")
      .option("--find-fix", &options.find_fix,
              "With one target, swap statuses 0 and 1, so that git finds the fix")
      .option("--db", &options.database, "The database", "FILE")
      .option("--json", &options.json, "Print one JSON object for each version tried, then the answer")
      .footer(
          "Examples:\n"
          "  clobber bisect 3 pocl-3.1 pocl-6.0 pocl-7.1\n"
          "  git bisect run sh -c 'make -C build || exit 125; clobber bisect case.cl -t dev.icd'\n"
          "Exit status with a list: 0 found, 1 no change, 3 too few versions could be tested.\n"
          "With one target: 0 good, 1 bad, 125 cannot be tested.");
}

}  // namespace clobber
