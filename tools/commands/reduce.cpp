#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/printable.hpp"
#include "reducer/publish.hpp"
#include "reducer/tokens.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cli/status_line.hpp"
#include "tools/core/examiner.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/reduce_script.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::string input;
  std::string output;
  CaseOptions launch;
  TargetOptions targets;
  std::string script;
  unsigned jobs = 1;
  unsigned attempts = 3;
  std::optional<std::chrono::milliseconds> time;
  bool keep_names = false;
  bool json = false;
};

/// A failure to reduce, and what it took to see it.
struct Sighting {
  Worker worker;
  Failure failure;
  unsigned runs = 1;
};

std::string why_no_failure(const Evaluation& evaluation) {
  const Problem& problem = evaluation.problem;
  if (evaluation.verdict != Verdict::Undefined && evaluation.verdict != Verdict::Invalid)
    return "no target is at fault";
  const std::string line = problem.sites.empty() ? "" : fmt::format("line {}: ", problem.sites[0].line);
  return fmt::format("the kernel is at fault: {}{}", line, printable(problem.message));
}

class ReduceCommand {
 public:
  explicit ReduceCommand(const Options& options) : options_(options), output_(output_path(options)) {
    how_ = {.jobs = options.jobs,
            .stop = stop_on_interrupt(),
            .keep_names = options.keep_names,
            .progress = [this](const ReduceProgress& progress) { return show(progress); },
            .limits = options.targets.run_options().limits};
  }

  ExitStatus with_script() {
    const Case input = options_.launch.chooses_launches()
                           ? load_case(analyser_, options_.input, options_.launch)
                           : load_program(analyser_, options_.input, options_.launch);
    Script script{options_.script, fs::path(options_.input).filename()};
    script.timeout = options_.targets.timeout.value_or(script.timeout);
    how_.time = options_.time;
    const std::optional<Reduction> reduction = reduce_with_script(analyser_, input, script, how_);
    if (!reduction)
      return refuse(
          fmt::format("the test does not exit with 0 in a folder that holds only {}", script.file_name));
    return finish(*reduction, JsonLine(), {});
  }

  ExitStatus on_targets() {
    const Case input = load_case(analyser_, options_.input, options_.launch);
    const std::vector<Target> targets = options_.targets.targets();
    Examiner examiner(input);
    std::vector<std::string> verdicts;
    std::optional<Sighting> seen = find_failure(examiner, targets, verdicts);
    if (!seen)
      return refuse(fmt::format("{}\n  {}", why_no_failure(examiner.first_look(analyser_)),
                                fmt::join(verdicts, "\n  ")));

    const Target& target = seen->worker.target();
    const Judgement& judgement = seen->failure.judgement;
    fmt::print(stderr, "{}: {}: {}\n", target.name, name_of(judgement.outcome), printable(judgement.detail));
    if (judgement.unverified && !judgement.in_compiler) {
      fmt::print(stderr,
                 "The evaluator cannot run this kernel, so only edits after which it can are tried; "
                 "--test lifts that.\n");
    }
    if (seen->runs > 1) how_.attempts = 2 * seen->runs;
    if (options_.time)
      how_.time = *options_.time - std::chrono::duration_cast<std::chrono::milliseconds>(elapsed());
    const Reduction reduction = reduce_failure(seen->worker, analyser_, target, seen->failure, how_);
    JsonLine line;
    line.add("target", target.name)
        .add("outcome", name_of(judgement.outcome))
        .add("signature", reduction.result.judgement.signature);
    return finish(reduction, line, save_others(seen->worker, reduction.others));
  }

 private:
  static fs::path output_path(const Options& options) {
    if (options.jobs == 0 || options.jobs > 256) throw InputError("--jobs: must be from 1 to 256");
    if (options.attempts == 0) throw InputError("--attempts: must be at least 1");
    const fs::path output = options.output.empty()
                                ? fs::path(options.input).filename().replace_extension(".reduced.cl")
                                : fs::path(options.output);
    std::error_code ignored;
    if (fs::equivalent(output, options.input, ignored)) {
      throw InputError(fmt::format("{}: this is the input, which is never changed; give -o another file",
                                   output.string()));
    }
    if (fs::is_directory(output, ignored) ||
        access(fs::absolute(output).parent_path().c_str(), W_OK | X_OK) != 0) {
      throw InputError(fmt::format(
          "{}: cannot be written; give -o a file in a folder that exists and is writable", output.string()));
    }
    return output;
  }

  std::chrono::duration<double> elapsed() const { return std::chrono::steady_clock::now() - start_; }

  Failure run(Worker& worker, Examiner& examiner) {
    show_status(fmt::format("running {} on {}", examiner.title(), worker.target().name));
    Failure result = examiner.provoke(analyser_, worker, {.limits = how_.limits, .stop = how_.stop});
    clear_status();
    return result;
  }

  /// The first target that fails. Those that pass are run again, in case the failure is flaky.
  std::optional<Sighting> find_failure(Examiner& examiner, const std::vector<Target>& targets,
                                       std::vector<std::string>& verdicts) {
    std::vector<Worker> passing;
    for (const Target& target : targets) {
      Worker worker(target);
      Failure result = run(worker, examiner);
      const Judgement& judgement = result.judgement;
      if (is_failure(judgement.outcome)) return Sighting{std::move(worker), std::move(result)};
      verdicts.push_back(fmt::format("{}: {}{}{}", target.name, name_of(judgement.outcome),
                                     judgement.detail.empty() ? "" : ": ", printable(judgement.detail)));
      if (judgement.outcome == Outcome::Inconclusive && result.run.ending != Ending::Finished)
        verdicts.back() += "\n    to shrink it whoever is at fault, describe the failure with --test";
      if (judgement.outcome == Outcome::Pass) passing.push_back(std::move(worker));
    }
    for (unsigned runs = 2; runs <= options_.attempts; ++runs) {
      for (Worker& worker : passing) {
        Failure result = run(worker, examiner);
        if (is_failure(result.judgement.outcome)) return Sighting{std::move(worker), std::move(result), runs};
      }
    }
    return std::nullopt;
  }

  bool show(const ReduceProgress& progress) {
    if (progress.improved) {
      // Formatting a large case takes longer than a build.
      constexpr size_t worth_formatting = 2000;
      write_file(output_, file_text(progress.tokens <= worth_formatting ? formatted(analyser_, progress.best)
                                                                        : progress.best));
    }
    const std::string status = fmt::format("{:5.1f} s  {:4} builds  {:6} tokens  {}", elapsed().count(),
                                           progress.builds, progress.tokens, progress.pass);
    show_status(status);
    if (progress.improved && !has_status_line()) tell(status);
    return true;
  }

  /// Writes beside the output each other failure that shows again in a fresh worker.
  std::vector<std::string> save_others(Worker& worker, const std::vector<Failure>& others) {
    std::vector<std::string> paths;
    unsigned number = 0;
    for (const Failure& other : others) {
      const Case test_case = formatted(analyser_, other.test_case);
      Examiner examiner(test_case);
      worker.restart();
      const Judgement again = run(worker, examiner).judgement;
      if (again.signature != other.judgement.signature) continue;
      fs::path path;
      do {
        path = fs::path(output_).replace_extension(fmt::format(".other-{}.cl", ++number));
      } while (fs::exists(path));
      write_file(path, file_text(test_case));
      paths.push_back(path);
      fmt::print(stderr, "Another failure, saved as {}: {}: {}\n", path.string(), name_of(again.outcome),
                 printable(again.detail));
    }
    return paths;
  }

  ExitStatus refuse(const std::string& reason) const {
    const bool stopped = how_.stop.stop_requested();
    fmt::print(stderr, "{}: nothing to reduce: {}\n", options_.input,
               stopped ? "interrupted before it had failed" : reason);
    return stopped ? ExitStatus::Undecided : ExitStatus::BadNews;
  }

  ExitStatus finish(const Reduction& reduction, JsonLine line, const std::vector<std::string>& others) {
    const Case& result = reduction.result.test_case;
    write_file(output_, file_text(result));
    clear_status();
    const bool stopped = how_.stop.stop_requested();
    if (!reduction.confirmed && !stopped)
      fmt::print(stderr, "The result did not fail again when it was checked.\n");
    if (!options_.keep_names && result.name != anonymous_name) {
      fmt::print(stderr, "The result has the input's own names, as it did not fail with others.\n");
    }
    if (options_.json) {
      line.add("case", options_.input)
          .add("output", output_.string())
          .add("tokens_before", reduction.tokens_before)
          .add("tokens_after", reduction.tokens_after)
          .add("builds", reduction.builds)
          .add("seconds", elapsed().count())
          .add("finished", reduction.finished)
          .add("confirmed", reduction.confirmed)
          .add("others", others)
          .print();
    } else {
      fmt::print("{}: {} tokens to {} in {} builds and {:.1f} s{}\n", output_.string(),
                 reduction.tokens_before, reduction.tokens_after, reduction.builds, elapsed().count(),
                 reduction.finished ? "" : "; stopped early, so reducing it again may shrink it further");
    }
    return reduction.confirmed || stopped ? ExitStatus::Fine : ExitStatus::Undecided;
  }

  const Options& options_;
  fs::path output_;
  ReduceOptions how_;
  Analyser analyser_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

ExitStatus reduce(const Options& options) {
  if (!options.script.empty() && !options.targets.names.empty()) {
    throw InputError("--test takes the place of a target; leave out --target");
  }
  ReduceCommand command(options);
  return options.script.empty() ? command.on_targets() : command.with_script();
}

}  // namespace

void add_reduce(Command& root) {
  Command command = root.subcommand("reduce", "Shrink a failing case to a few lines that fail the same way");
  auto& options = command.runs(reduce);
  command.required("CASE", &options.input, "The case or kernel that fails; it is never changed")
      .option("-o,--output", &options.output,
              "Where the smallest case so far is kept (default: NAME.reduced.cl)", "FILE");
  options.targets.declare(command);
  options.launch.declare(command);
  command.option("--test", &options.script, "Use this C-Vise style test in place of a target", "COMMAND")
      .option("-j,--jobs", &options.jobs, "Candidates to test at once; the result is the same (default: 1)",
              "N")
      .option("--time", &options.time, "Stop after this long, such as 90s or 10m", "TIME")
      .option("--attempts", &options.attempts,
              "Runs on each target before the input counts as passing (default: 3)", "N")
      .option("--keep-names", &options.keep_names, "Keep the input's names, which are otherwise made neutral")
      .option("--json", &options.json, "Print the outcome as one JSON object")
      .footer(
          "Without --target, the first target that fails is used.\n\n"
          "  clobber reduce kernel.cl -o small.cl\n"
          "  clobber reduce kernel.cl --target rusticl-22.3 --global 64 --local 8 --time 2m\n"
          "  clobber reduce kernel.cl --test 'clang -c -x cl kernel.cl 2>&1 | grep -q Assertion'\n\n"
          "Exit status: 0 reduced, 1 the input does not fail or is itself at fault, 2 bad input,\n"
          "3 the result did not fail again.");
}

}  // namespace clobber
