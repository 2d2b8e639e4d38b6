#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "corpus/error.hpp"
#include "corpus/printable.hpp"
#include "corpus/text.hpp"
#include "oracle/signature.hpp"

#include "tools/cli/counts.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/run_matrix.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

struct RunCommandOptions {
  std::vector<std::string> paths;
  CaseOptions launch;
  TargetOptions targets;
  unsigned jobs = 0;
  uint64_t steps = EvaluationOptions().step_budget;
  bool verbose = false;
  bool json = false;
};

void print_json(const std::string& path, const Target& target, const Examination& examined) {
  const Judgement& judgement = examined.judgement;
  JsonLine line;
  line.add("case", path)
      .add("target", target.name)
      .add("outcome", name_of(judgement.outcome))
      .add("stage", name_of(judgement.stage));
  line.add("signature", judgement.signature)
      .add("detail", judgement.detail)
      .add("unverified", judgement.unverified);
  line.add("repeats", examined.repeats).add("tries", examined.tries).print();
}

void print_text(const Target& target, size_t width, const Examination& examined, bool verbose) {
  const Judgement& judgement = examined.judgement;
  const bool failed = is_failure(judgement.outcome);
  std::string text(name_of(judgement.outcome));
  if (failed && judgement.outcome != Outcome::Wrong) text += fmt::format(" in {}", name_of(judgement.stage));
  if (failed && examined.repeats < examined.tries)
    text += fmt::format(" (flaky: {} of {} runs)", examined.repeats, examined.tries);
  if (!judgement.detail.empty()) text += ": " + printable(judgement.detail);
  fmt::print("  {:{}}  {}\n", target.name, width, text);
  if (!verbose || examined.run.ending == Ending::Finished) return;
  const std::string evidence = format_evidence(examined.run);
  for (const auto line : split_lines(evidence)) fmt::print("      {}\n", printable(line));
}

ExitStatus status_of(const std::map<Outcome, size_t>& counts) {
  const auto is_bad = [](const auto& entry) {
    return is_failure(entry.first) || entry.first == Outcome::Undefined;
  };
  if (std::ranges::any_of(counts, is_bad)) return ExitStatus::BadNews;
  return counts.contains(Outcome::Inconclusive) ? ExitStatus::Undecided : ExitStatus::Fine;
}

ExitStatus run(const RunCommandOptions& options) {
  std::vector<std::string> paths;
  std::vector<Case> cases;
  bool refused = false;
  Analyser analyser;
  for (const auto& path : expand_case_paths(options.paths)) {
    try {
      cases.push_back(load_case(analyser, path, options.launch));
      paths.push_back(path);
    } catch (const InputError& error) {
      fmt::print(stderr, "clobber: {}\n", error.what());
      refused = true;
    }
  }
  if (cases.empty()) return ExitStatus::BadInput;
  const auto targets = options.targets.targets();
  size_t width = 0;
  for (const Target& target : targets) width = std::max(width, target.name.size());

  std::map<Outcome, size_t> counts;
  run_matrix(
      cases, targets,
      {.jobs = options.jobs, .run = options.targets.run_options(), .step_budget = options.steps},
      [&](size_t index, const CaseReport& report) {
        if (!options.json) {
          fmt::print(
              "{}{}\n", paths[index],
              report.stale
                  ? " (its expected values are wrong, so the evaluator's are used; see 'clobber check')"
                  : "");
        }
        for (size_t i = 0; i < targets.size(); ++i) {
          ++counts[report.targets[i].judgement.outcome];
          options.json ? print_json(paths[index], targets[i], report.targets[i])
                       : print_text(targets[i], width, report.targets[i], options.verbose);
        }
        std::fflush(stdout);
      });
  if (!options.json && paths.size() > 1) print_counts(counts);
  return refused ? ExitStatus::BadInput : status_of(counts);
}

}  // namespace

void add_run(Command& root) {
  Command command = root.subcommand("run", "Run cases on targets and judge the results");
  RunCommandOptions& options = command.runs(run);
  command.required("CASE", &options.paths,
                   "Cases, bare .cl files, CLSmith kernels, .sim files, or folders of them");
  options.launch.declare(command);
  options.targets.declare(command);
  command.option("-j,--jobs", &options.jobs, "Runs to do at once (default: every core)", "N")
      .option("--steps", &options.steps, "Go on with no reference if a launch takes the evaluator more steps",
              "N")
      .option("-v,--verbose", &options.verbose, "Show the driver's log and stacks for each failure")
      .option("--json", &options.json, "Print one JSON object for each case and target")
      .footer(
          "Each failure is repeated in a fresh worker. Exit status: 0 nothing failed; 1 a target failed, or\n"
          "a kernel is at fault; 2 bad input; 3 a run was inconclusive.\n\n"
          "Example: clobber run kernel.cl --target pocl-3.1 --target rusticl");
}

}  // namespace clobber
