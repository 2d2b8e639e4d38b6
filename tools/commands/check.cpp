#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/printable.hpp"
#include "oracle/compare.hpp"
#include "tools/cli/counts.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cli/status_line.hpp"
#include "tools/core/load_case.hpp"
#include "tools/core/parallel.hpp"
#include "tools/core/problem_text.hpp"
#include "tools/core/target_options.hpp"

namespace clobber {
namespace {

struct CheckOptions {
  std::vector<std::string> paths;
  CaseOptions launch;
  std::string target;
  std::string output;
  unsigned address_bits = 0;
  unsigned sub_group_size = 0;
  uint64_t steps = EvaluationOptions().step_budget;
  unsigned jobs = 0;
  bool update = false;
  bool json = false;
};

struct Checked {
  Case test_case;
  Evaluation evaluation;
  /// A line for each launch with arguments that were made up, or only for the one that met a problem.
  std::vector<std::string> invented;
  /// Why it could not be read.
  std::optional<std::string> refusal;
};

EvaluationOptions evaluation_options(const CheckOptions& options) {
  EvaluationOptions chosen{.step_budget = options.steps};
  if (!options.target.empty())
    chosen.device = TargetOptions{.names = {options.target}}.targets().front().profile;
  if (options.address_bits != 0) chosen.device.address_bits = options.address_bits;
  if (chosen.device.address_bits != 32 && chosen.device.address_bits != 64)
    throw InputError("--address-bits must be 32 or 64");
  return chosen;
}

std::string describe(const Argument& argument) {
  switch (argument.kind) {
    case ArgumentKind::Value:
      return argument.type.lanes == 1
                 ? format_scalar(argument.type.scalar, load_scalar(argument.input, argument.type.scalar, 0))
                 : "small numbers";
    case ArgumentKind::Sampler: return "a sampler that clamps to the edge";
    case ArgumentKind::Image:
      return fmt::format("a {} by {} float image", argument.image.width, argument.image.height);
    default: return fmt::format("{}[{}]", argument.type.name(), argument.count);
  }
}

std::vector<std::string> invented_arguments(Analyser& analyser, const Case& test_case,
                                            const Problem& problem) {
  std::vector<std::string> lines;
  std::vector<KernelSignature> kernels;
  for (const Launch& launch : test_case.launches) {
    if (std::ranges::none_of(launch.arguments, &Argument::invented)) continue;
    if (problem.launch && &launch != &test_case.launches[*problem.launch]) continue;
    if (kernels.empty()) kernels = analyser.kernels(test_case).value_or(kernels);
    const auto kernel = std::ranges::find(kernels, launch.kernel, &KernelSignature::name);
    std::vector<std::string> parts;
    for (size_t i = 0;
         kernel != kernels.end() && i < std::min(launch.arguments.size(), kernel->parameters.size()); ++i) {
      if (launch.arguments[i].invented)
        parts.push_back(fmt::format("{} = {}", kernel->parameters[i].name, describe(launch.arguments[i])));
    }
    const auto size = [&](const Size3& sides) {
      return fmt::format("{}", fmt::join(sides.begin(), sides.begin() + launch.dimensions, ","));
    };
    lines.push_back(fmt::format("{}({}), with --global {} --local {}", launch.kernel, fmt::join(parts, ", "),
                                size(launch.global), launch.local ? size(*launch.local) : "null"));
  }
  return lines;
}

/// What the user may have to add to the command before the verdict says anything of the kernel.
std::string_view advice(const CheckOptions& options, const Checked& checked) {
  const Case& test_case = checked.test_case;
  const Problem& problem = checked.evaluation.problem;
  if (problem.kind == ProblemKind::CompileError && test_case.origin.header_height == 0 &&
      options.launch.build_options.empty())
    return "if its program builds it with -D, -I or -cl-std, give them with --options";
  if (checked.evaluation.verdict != Verdict::Undefined || !problem.launch || checked.invented.empty())
    return {};
  const bool guessed_size = problem.kind == ProblemKind::OutOfBounds && problem.argument &&
                            test_case.launches[*problem.launch].arguments[*problem.argument].invented;
  return guessed_size
             ? "that size was made up, so this may be no fault of the kernel: give the real one with --arg"
             : "the fault may come from what was made up: give the real launch with --global, --local and "
               "--arg";
}

void print_json(const std::string& path, const Checked& checked) {
  const Problem& problem = checked.evaluation.problem;
  JsonLine line;
  line.add("case", path).add("verdict", name_of(checked.evaluation.verdict));
  problem.kind == ProblemKind::None ? line.add_null("kind") : line.add("kind", name_of(problem.kind));
  problem.sites.empty() || problem.sites[0].line == 0 ? line.add_null("line")
                                                      : line.add("line", problem.sites[0].line);
  std::vector<JsonLine> sites;
  sites.reserve(problem.sites.size());
  for (const Site& site : problem.sites) {
    sites.push_back(JsonLine()
                        .add("file", site.file)
                        .add("line", site.line)
                        .add("column", site.column)
                        .add("label", site.label));
  }
  line.add("message", problem.message)
      .add("sites", sites)
      .add("invented", checked.invented)
      .add("steps", checked.evaluation.steps)
      .print();
}

void print_text(const CheckOptions& options, const std::string& path, const Checked& checked) {
  const Evaluation& evaluation = checked.evaluation;
  const Problem& problem = evaluation.problem;
  fmt::print("{}: {}", path, name_of(evaluation.verdict));
  if (problem.kind != ProblemKind::None)
    fmt::print(": {}: {}", name_of(problem.kind), printable(problem.message));
  fmt::print("\n{}", format_sites(problem));
  if (problem.launch && checked.test_case.launches.size() > 1) {
    fmt::print("  in launch {}, '{}'\n", *problem.launch,
               printable(checked.test_case.launches[*problem.launch].name));
  }
  if (evaluation.defined() && checked.test_case.launches.empty())
    fmt::print("  note: it has no launches, so it was only compiled\n");
  if (evaluation.defined() && !evaluation.caveat.empty())
    fmt::print("  note: {}\n", printable(evaluation.caveat));
  if (evaluation.uses_sub_groups)
    fmt::print("  note: the results hold for one sub-group size; set it with --sub-group-size\n");
  for (const auto& launch : checked.invented) fmt::print("  made up: {}\n", launch);
  if (const auto text = advice(options, checked); !text.empty()) fmt::print("  note: {}\n", text);
  std::fflush(stdout);
}

void update(const CheckOptions& options, const std::string& path, Checked& checked) {
  if (!checked.evaluation.defined() || (!options.update && options.output.empty())) return;
  set_expected(checked.test_case, checked.evaluation);
  options.output.empty() ? update_case_file(path, checked.test_case)
                         : write_file(options.output, format_case(checked.test_case));
  if (!options.output.empty()) return;
  checked.evaluation.verdict = Verdict::Defined;
  checked.evaluation.problem = {};
}

ExitStatus status_of(std::map<Verdict, size_t> counts) {
  counts.erase(Verdict::Defined);
  const bool undecided = counts.erase(Verdict::Unsupported) != 0;
  if (!counts.empty()) return ExitStatus::BadNews;
  return undecided ? ExitStatus::Undecided : ExitStatus::Fine;
}

ExitStatus check(const CheckOptions& options) {
  const auto paths = expand_case_paths(options.paths);
  if (!options.output.empty() && paths.size() != 1)
    throw InputError("-o takes one case; use --update for several");
  const EvaluationOptions common = evaluation_options(options);
  std::vector<Analyser> analysers(
      std::min<size_t>(paths.size(), options.jobs == 0 ? available_cores() : options.jobs));
  // Bad input must change nothing, so every file is read before the first is written.
  for (size_t i = 0; options.update && i < paths.size(); ++i)
    load_case(analysers[0], paths[i], options.launch);

  std::vector<Checked> results(paths.size());
  const auto work = [&](unsigned job, size_t index) {
    Checked& checked = results[index];
    try {
      checked.test_case = load_case(analysers[job], paths[index], options.launch);
    } catch (const InputError& error) {
      checked.refusal = error.what();
      return;
    }
    EvaluationOptions chosen = common;
    chosen.sub_group_sizes.assign(checked.test_case.launches.size(), options.sub_group_size);
    checked.evaluation = analysers[job].evaluate(checked.test_case, chosen);
    checked.invented = invented_arguments(analysers[job], checked.test_case, checked.evaluation.problem);
  };
  std::map<Verdict, size_t> counts;
  bool refused = false;
  const auto report = [&](const std::string& path, Checked checked) {
    if (checked.refusal) {
      fmt::print(stderr, "clobber: {}\n", *checked.refusal);
      refused = true;
      return;
    }
    update(options, path, checked);
    options.json ? print_json(path, checked) : print_text(options, path, checked);
    ++counts[checked.evaluation.verdict];
  };
  const auto await = [&](size_t index) {
    if (index < paths.size())
      show_status(fmt::format("[{}/{}] evaluating {}", index + 1, paths.size(), paths[index]));
  };
  await(0);
  for_each_in_order(paths.size(), analysers.size(), work, [&](size_t index) {
    clear_status();
    report(paths[index], std::move(results[index]));
    await(index + 1);
  });
  if (!options.json && paths.size() > 1) print_counts(counts);
  return refused ? ExitStatus::BadInput : status_of(counts);
}

}  // namespace

void add_check(Command& root) {
  Command command =
      root.subcommand("check", "Say whether kernels are well-defined, and what they must output");
  CheckOptions& options = command.runs(check);
  command.required("CASE", &options.paths,
                   "Cases, bare .cl files, CLSmith kernels, .sim files, or folders of them");
  options.launch.declare(command);
  command.option("--update", &options.update, "Write the expected outputs into each case")
      .option("-o,--output", &options.output, "Write the case, with its expected outputs, to another file",
              "FILE")
      .option("--target", &options.target, "Model this target's features and limits", "NAME")
      .option("--address-bits", &options.address_bits, "Model a 32-bit or a 64-bit device (default: 64)", "N")
      .option("--sub-group-size", &options.sub_group_size, "The sub-group size to model (default: 8)", "N")
      .option("--steps", &options.steps, "Give up on a launch after this many steps", "N")
      .option("-j,--jobs", &options.jobs, "Cases to check at once (default: every core)", "N")
      .option("--json", &options.json, "Print one JSON object for each case")
      .footer(
          "No driver is needed. Exit status: 0 all are defined; 1 one is undefined, invalid or expects "
          "other\n"
          "values; 2 bad input; 3 the evaluator cannot tell.\n\n"
          "Example: clobber check blur.cl --global 64,64 --local 8,8 --arg width=64 --arg 'image=[4096]'");
}

}  // namespace clobber
