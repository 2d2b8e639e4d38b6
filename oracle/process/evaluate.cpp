#include "oracle/process/evaluate.hpp"

#include <clang/Basic/SourceLocation.h>
#include <fmt/format.h>

#include "oracle/compare.hpp"
#include "oracle/frontend/kernels.hpp"
#include "oracle/lower/lower.hpp"
#include "oracle/lower/survey.hpp"
#include "oracle/machine/contention.hpp"
#include "oracle/machine/exploration.hpp"
#include "oracle/machine/launch.hpp"
#include "oracle/machine/trace.hpp"
#include "oracle/process/launch_check.hpp"

namespace clobber {
namespace {

using namespace machine;

Verdict verdict_of(ProblemKind kind) {
  if (kind == ProblemKind::None) return Verdict::Defined;
  if (kind < ProblemKind::WrongExpectation) return Verdict::Undefined;
  if (kind == ProblemKind::WrongExpectation) return Verdict::Mismatch;
  return kind <= ProblemKind::BadLaunch ? Verdict::Invalid : Verdict::Unsupported;
}

std::string actor(const Grid& grid, uint32_t item) {
  if (item >= first_copy_item) return "an asynchronous copy";
  const auto text = [&](const Size3& id) {
    return fmt::format("({})", fmt::join(id.begin(), id.begin() + grid.dimensions, ","));
  };
  const uint64_t size = volume(grid.local);
  return fmt::format("work-item {} of group {}", text(Grid::coordinates(item % size, grid.local)),
                     text(Grid::coordinates(item / size, grid.groups())));
}

/// Runs a case in each of the ways that could change its result, and compares them.
class Evaluator {
 public:
  Evaluator(const ParsedProgram& parsed, const Case& test_case, const EvaluationOptions& options,
            Evaluation& evaluation)
      : parsed_(parsed),
        case_(test_case),
        options_(options),
        evaluation_(evaluation),
        survey_(parsed),
        kernels_(kernel_signatures(parsed)) {}

  Problem run() {
    if (evaluation_.nonstandard.empty()) evaluation_.nonstandard = survey_.nonstandard();
    if (survey_.problem().kind != ProblemKind::None || case_.launches.empty()) return survey_.problem();
    if (Problem problem = check_launches(case_, kernels_); problem.kind != ProblemKind::None) return problem;
    try {
      lower(plain_, {.trace = options_.trace});
      evaluation_.launches = attempt(plain_, {});
      note_needs();
      vary();
    } catch (const Fault& fault) {
      evaluation_.launches.clear();
      return explain(fault);
    }
    const auto difference = contradiction(case_, evaluation_.launches, stated_reference(case_));
    if (!difference) return {};
    return {ProblemKind::WrongExpectation,
            fmt::format("{} must be {}, but the file expects {}", difference->place(), difference->expected,
                        difference->actual),
            {},
            difference->launch,
            difference->argument};
  }

 private:
  void lower(lower::Lowered& lowered, lower::Options options) {
    options.float_rules = FloatRules::of(case_, options_.device);
    current_ = &lowered;
    lower::lower(parsed_, survey_, case_, options, lowered);
  }

  std::vector<ReferenceOutput> attempt(const lower::Lowered& lowered, const Variation& variation) {
    current_ = &lowered;
    Machine machine(lowered.program);
    const auto keep_findings = [&] {
      grid_ = machine.grid;
      last_steps_ = machine.steps;
      seen_ = machine.sensitivities;
      if (evaluation_.steps != 0) return;
      evaluation_.steps = machine.steps;
      evaluation_.trace = take_trace(machine);
    };
    try {
      auto outputs = run_launches(machine, case_, kernels_, options_, variation);
      keep_findings();
      return outputs;
    } catch (const Fault&) {
      keep_findings();
      throw;
    }
  }

  void note_needs() {
    std::array<uint64_t, 4> variables{};
    for (const Object& object : plain_.program.objects)
      variables[static_cast<size_t>(object.space)] += object.size;
    evaluation_.private_memory = variables[static_cast<size_t>(Space::Private)];
    for (const Launch& launch : case_.launches) {
      auto used = variables;
      const Kernel& kernel = plain_.program.kernels.at(launch.kernel);
      for (size_t i = 0; i < launch.arguments.size(); ++i) {
        if (launch.arguments[i].kind == ArgumentKind::Local)
          used[static_cast<size_t>(Space::Local)] += launch.arguments[i].size();
        if (kernel.parameters[i].constant_memory)
          used[static_cast<size_t>(Space::Constant)] += launch.arguments[i].size();
      }
      evaluation_.local_memory = std::max(evaluation_.local_memory, used[static_cast<size_t>(Space::Local)]);
      evaluation_.constant_memory =
          std::max(evaluation_.constant_memory, used[static_cast<size_t>(Space::Constant)]);
      // Which work-items share a sub-group is up to the driver; they agree only when rows divide evenly.
      if (seen_.sub_groups && (!launch.local || (volume(*launch.local) != (*launch.local)[0] &&
                                                 (*launch.local)[0] % grid_.sub_group_size != 0))) {
        evaluation_.caveat = "the driver chooses which work-items share a sub-group";
      }
    }
    evaluation_.uses_sub_groups = seen_.sub_groups;
    if (seen_.caveat) note(*seen_.caveat);
  }

  void note(const Caveat& caveat) {
    evaluation_.caveat = fmt::format("line {} {}", site(caveat.site).line, caveat.what);
  }

  /// The difference that a variation makes to the results.
  std::optional<Difference> effect_of(const lower::Lowered& lowered, const Variation& variation) {
    return contradiction(case_, evaluation_.launches, attempt(lowered, variation));
  }

  [[noreturn]] void fail(ProblemKind kind, std::string_view cause, const Difference& difference,
                         std::optional<SiteId> suspect) {
    current_ = &plain_;
    Fault fault{kind, fmt::format("the result depends on {}: {} may be {} or {}", cause, difference.place(),
                                  difference.expected, difference.actual)};
    if (suspect) fault.marks.push_back({*suspect, "the first place where the order is open"});
    fault.launch = difference.launch;
    throw std::move(fault);
  }

  void vary() {
    const Sensitivities first = seen_;
    if (first.group_shape &&
        std::ranges::any_of(case_.launches, [](const Launch& launch) { return !launch.local; })) {
      if (const auto difference = effect_of(plain_, {.large_groups = true}))
        fail(ProblemKind::ImplementationDefined, "the local size, which the driver chooses", *difference, {});
    }
    const Variation falling{{first.atomic_order ? Schedule::Order::Falling : Schedule::Order::Rising}};
    if (plain_.order_matters) {
      // One run tries both the other order of operands and the other order of work-items.
      lower(reversed_, {.reversed = true});
      const auto difference = effect_of(reversed_, falling);
      if (difference && !(first.atomic_order && effect_of(plain_, falling))) {
        fail(ProblemKind::Unsequenced, "the order in which operands are evaluated", *difference,
             plain_.order_matters);
      }
      if (difference)
        fail(ProblemKind::OrderDependence, "the order in which atomics are seen", *difference,
             first.atomic_order);
    }
    if (!first.atomic_order) return;
    const SiteId suspect = *first.atomic_order;
    if (explore(plain_, suspect) && (!plain_.order_matters || explore(reversed_, suspect))) return;
    shuffle(suspect);
  }

  void require_same(const lower::Lowered& lowered, const Variation& variation, SiteId suspect) {
    if (const auto difference = effect_of(lowered, variation))
      fail(ProblemKind::OrderDependence, "the order in which atomics are seen", *difference, suspect);
    if (seen_.caveat) note(*seen_.caveat);
  }

  /// True if every execution that the memory model allows was tried.
  bool explore(const lower::Lowered& lowered, SiteId suspect) {
    constexpr uint64_t steps_for_exploring = 100'000'000;
    constexpr uint64_t most_attempts = 500;
    AtomicLog first;
    attempt(lowered, {.atomic_log = &first});
    uint64_t cost = last_steps_ + 1;
    for (const Launch& launch : case_.launches) {
      for (const Argument& argument : launch.arguments) cost += argument.size() / 16;
    }
    // An impossible execution may never end.
    EvaluationOptions options = options_;
    options.step_budget = std::min(options.step_budget, 16 * last_steps_ + 100'000);
    const auto guess = [&](AtomicLog& log) {
      Machine machine(lowered.program);
      run_launches(machine, case_, kernels_, options, {.atomic_log = &log});
    };
    const auto check = [&](AtomicLog& log) { require_same(lowered, {.atomic_log = &log}, suspect); };
    // Through a program-scope variable, one launch's execution could combine with another's.
    const bool launches_are_separate =
        case_.launches.size() == 1 || lowered.program.space_used[static_cast<size_t>(Space::Global)] == 0;
    return explore_atomics(first, std::min(most_attempts, steps_for_exploring / cost), {guess, check}) &&
           launches_are_separate;
  }

  /// Tries some interleavings, which is enough only where the memory model allows nothing else.
  void shuffle(SiteId suspect) {
    using enum Schedule::Order;
    constexpr uint64_t steps_for_shuffles = 20'000'000;
    constexpr uint64_t most_shuffles = 16;
    std::vector<Schedule> schedules{{Rising}, {Falling}};
    for (uint64_t seed = 1; seed <= std::min(most_shuffles, steps_for_shuffles / evaluation_.steps); ++seed)
      schedules.push_back({Shuffled, seed});
    std::optional<SiteId> weak;
    for (const Schedule& schedule : schedules) {
      AtomicLog log;
      require_same(plain_, {.schedule = schedule, .atomic_log = &log}, suspect);
      const Contention contention(log);
      if (!weak) weak = log.full() ? suspect : contention.weak_access();
      if (const auto rare = schedule.order == Rising ? contention.rare_interleaving() : std::nullopt)
        note({*rare, "has an atomic whose interleavings with other work-items' are too many to try"});
    }
    if (!weak) return;
    // So that not even the file's expected values can blame a device.
    note({*weak, "has an atomic that may see a weak order"});
    throw Fault{ProblemKind::NotModelled,
                "work-items may see these atomics in different orders, and not all of those can be tried",
                {{*weak}}};
  }

  Site site(SiteId id) const {
    return parsed_.site(clang::SourceLocation::getFromRawEncoding(current_->sites[id]));
  }

  Problem explain(const Fault& fault) const {
    Problem problem{fault.kind, fault.message, {}, fault.launch, fault.argument};
    for (const Fault::Mark& mark : fault.marks) {
      problem.sites.push_back(site(mark.site));
      problem.sites.back().label =
          mark.item && fault.launch ? fmt::format("{}{}{}", mark.label, mark.label.empty() ? "in " : " by ",
                                                  actor(grid_, *mark.item))
                                    : mark.label;
    }
    if (fault.blames_first_mark && problem.sites.size() > 1) std::swap(problem.sites[0], problem.sites[1]);
    if (fault.kind == ProblemKind::Race && seen_.atomic_order && seen_.fences) {
      problem.kind = ProblemKind::NotModelled;
      problem.message =
          "ordering through atomics and fences is not modelled, and without it a " + problem.message;
    }
    return problem;
  }

  const ParsedProgram& parsed_;
  const Case& case_;
  const EvaluationOptions& options_;
  Evaluation& evaluation_;
  lower::Survey survey_;
  std::vector<KernelSignature> kernels_;
  lower::Lowered plain_;
  lower::Lowered reversed_;
  // Of the last attempt.
  const lower::Lowered* current_ = &plain_;
  Grid grid_;
  Sensitivities seen_;
  uint64_t last_steps_ = 0;
};

}  // namespace

Evaluation evaluate(const ParsedProgram& program, const Case& test_case, const EvaluationOptions& options) {
  const Remarks& remarks = program.remarks();
  Evaluation evaluation{
      .warnings = remarks.warnings, .nonstandard = remarks.nonstandard, .caveat = remarks.caveat};
  evaluation.problem =
      program.valid() ? Evaluator(program, test_case, options, evaluation).run() : remarks.error;
  evaluation.verdict = verdict_of(evaluation.problem.kind);
  return evaluation;
}

}  // namespace clobber
