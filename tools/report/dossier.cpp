#include "tools/report/dossier.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "corpus/argument_text.hpp"
#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "corpus/text.hpp"
#include "oracle/judge.hpp"
#include "oracle/signature.hpp"
#include "runner/environment.hpp"
#include "runner/offline_command.hpp"

namespace clobber {
namespace {

Environment environment_of(const Case& test_case, const db::Build& build) {
  Environment own;
  for (const std::string& entry : build.environment) {
    const size_t equals = entry.find('=');
    own.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return combine(case_environment(test_case, build.library), own);
}

void load_finding(db::Database& database, Dossier& dossier) {
  dossier.finding = db::get_finding(database, *dossier.bug.finding);
  dossier.build = db::get_build(database, dossier.finding.build);
  const db::FindingCase texts = db::get_case(database, dossier.finding.id);
  dossier.run = parse_evidence(texts.best_evidence()).value_or(RunResult());
  dossier.tokens_before = texts.tokens_before;
  dossier.tokens_after = texts.tokens_after;

  Case& test_case = dossier.test_case = parse_case(texts.best());
  dossier.environment = environment_of(test_case, dossier.build);
  std::erase_if(test_case.notes, [](const auto& note) { return note.first == "env"; });
  for (const auto& [name, value] : dossier.environment)
    test_case.notes.emplace_back("env", name + "=" + value);
  test_case.build_options = trim(test_case.build_options + " " + dossier.build.build_options);
}

std::string describe_repeats(const db::Finding& finding) {
  if (finding.attempts == 0) return {};
  return fmt::format("{} of {} runs in a fresh process{}", finding.repeats, finding.attempts,
                     finding.flaky() ? " (flaky)" : "");
}

std::string describe_needs(const Case& test_case) {
  const size_t count = earlier_builds(test_case).size();
  if (count == 0) return {};
  return fmt::format("{} earlier build{} in the same process; by itself the case passes", count,
                     count == 1 ? "" : "s");
}

std::string describe_size(const Dossier& dossier) {
  if (dossier.tokens_after == 0) return "not reduced";
  return fmt::format("{} tokens, reduced from {}", dossier.tokens_after, dossier.tokens_before);
}

std::string describe_input(const Argument& argument) {
  constexpr size_t longest = 100;
  std::string text = fmt::format("{}", fmt::join(split_words(format_input(argument), " \\\n"), " "));
  if (text.size() > longest) text.replace(text.rfind(' ', longest), std::string::npos, " ...");
  return text;
}

std::string describe_launch(const Launch& launch, size_t index) {
  const auto sides = [&](const Size3& sizes, std::string_view separator) {
    return fmt::format("{}", fmt::join(sizes.begin(), sizes.begin() + launch.dimensions, separator));
  };
  std::string text = fmt::format(
      "launch {}: kernel {}, global size {}, local size {}{}\n", index, launch.kernel,
      sides(launch.global, " x "), launch.local ? sides(*launch.local, " x ") : "chosen by the driver",
      launch.offset == Size3{} ? "" : ", global offset " + sides(launch.offset, ", "));
  for (size_t i = 0; i < launch.arguments.size(); ++i)
    text += fmt::format("  argument {}: {}\n", i, describe_input(launch.arguments[i]));
  return text;
}

}  // namespace

std::string Sighting::describe() const {
  if (check.status == db::Status::Fixed || check.status == db::Status::Regressed) {
    return fmt::format("{} ({})", check.outcome, name_of(*check.status));
  }
  const bool fails = is_failure(from_name<Outcome>(check.outcome).value_or(Outcome::Inconclusive));
  return fails && !check.status ? check.outcome + " (another failure)" : check.outcome;
}

Dossier load_dossier(db::Database& database, const db::Bug& bug) {
  Dossier dossier{.bug = bug, .build = db::get_build(database, bug.build)};
  if (bug.finding) load_finding(database, dossier);
  for (const db::SwitchResult& result : db::list_switches(database, bug.id)) {
    if (result.cures) dossier.workarounds.push_back(result.advice);
  }
  for (const db::Check& check : db::list_checks(database, bug.id)) {
    dossier.sightings.push_back({db::get_build(database, check.build), check});
  }
  std::ranges::sort(dossier.sightings, {},
                    [](const Sighting& s) { return std::tie(s.build.target, s.check.time); });
  dossier.events = db::list_events(database, bug.id);
  return dossier;
}

Dossier scrubbed(Dossier dossier, const Scrubber& scrubber) {
  const auto scrub = [&](auto&... texts) { ((texts = scrubber.text(texts)), ...); };
  scrub(dossier.bug.title, dossier.bug.signature, dossier.bug.target, dossier.bug.guilty_pass,
        dossier.finding.detail, dossier.run.detail, dossier.run.log, dossier.run.build_log,
        dossier.build.title);
  dossier.test_case = scrubber.test_case(std::move(dossier.test_case));
  for (auto& [name, value] : dossier.environment) scrub(value);
  for (std::string& word : dossier.build.command) scrub(word);
  for (std::string& workaround : dossier.workarounds) scrub(workaround);
  for (Sighting& sighting : dossier.sightings) scrub(sighting.build.title);
  for (db::Event& event : dossier.events) {
    if (event.status != db::Status::Reported) scrub(event.text);
  }
  for (Stack& stack : dossier.run.stacks) {
    for (Frame& frame : stack) scrub(frame.module);
  }
  return dossier;
}

std::vector<std::string> command_of(const Dossier& dossier) {
  if (dossier.build.command.empty()) return {};
  return expand_command(dossier.build.command, split_build_options(dossier.test_case).words);
}

std::vector<std::pair<std::string, std::string>> key_facts(const Dossier& dossier) {
  const db::Build& build = dossier.build;
  std::vector<std::string> variables(dossier.environment.size());
  std::ranges::transform(dossier.environment, variables.begin(),
                         [](const auto& variable) { return variable.first + "=" + variable.second; });
  const bool wrong = dossier.bug.outcome == name_of(Outcome::Wrong);
  std::vector<std::pair<std::string, std::string>> facts{
      {"Failure", dossier.finding.detail},
      {"Stage", wrong ? "" : dossier.bug.stage},
      {"Guilty pass", dossier.bug.guilty_pass},
      {"Needs", describe_needs(dossier.test_case)},
      {"Repeats", describe_repeats(dossier.finding)},
      {"Case", dossier.bug.finding ? describe_size(dossier) : ""},
      {"Caution", dossier.finding.unverified ? "the reference evaluator could not check this case" : ""},
      {"Platform", build.platform},
      {"Device", build.device},
      {"Driver version", build.driver},
      {"Driver build id", build.build_id},
      {"Host CPU", build.host_cpu},
      {"Command", shell_line(command_of(dossier))},
      {"Build options", dossier.test_case.build_options},
      {"Environment", fmt::format("{}", fmt::join(variables, " "))}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::string launches_text(const Dossier& dossier) {
  constexpr size_t always_shown = 2;
  const std::vector<Launch>& launches = dossier.test_case.launches;
  if (!dossier.build.command.empty()) return {};
  const std::vector<Difference> differences = differing_values(dossier);
  std::string text;
  size_t left_out = 0;
  for (size_t i = 0; i < launches.size(); ++i) {
    if (i < always_shown || (!differences.empty() && differences.front().launch == i)) {
      text += describe_launch(launches[i], i);
    } else {
      ++left_out;
    }
  }
  return left_out == 0 ? text : text + fmt::format("({} more)\n", left_out);
}

std::vector<Difference> differing_values(const Dossier& dossier) {
  constexpr size_t most = 12;
  const Case& test_case = dossier.test_case;
  std::vector<Difference> differences;
  if (dossier.bug.outcome != name_of(Outcome::Wrong)) return differences;
  const std::vector<ReferenceOutput> reference = stated_reference(test_case);
  // Each difference is mended in turn, so that the next one shows. Buffers too large to store have none.
  std::vector<LaunchOutput> outputs = dossier.run.launches;
  outputs.resize(reference.size());
  for (size_t l = 0; l < outputs.size(); ++l) {
    outputs[l].arguments.resize(reference[l].arguments.size());
    for (size_t a = 0; a < outputs[l].arguments.size(); ++a) {
      ArgumentOutput& output = outputs[l].arguments[a];
      const Bytes& right = reference[l].arguments[a].bytes;
      output = {output.bytes.size() == right.size() ? output.bytes : right};
    }
  }
  while (differences.size() < most) {
    const auto next = compare(test_case, reference, outputs);
    if (!next || next->where != Difference::Where::Element) break;
    const ElementType type = test_case.launches[next->launch].arguments[next->argument].type;
    const size_t index = next->index * type.stride() + next->lane;
    store_scalar(outputs[next->launch].arguments[next->argument].bytes, type.scalar, index,
                 load_scalar(reference[next->launch].arguments[next->argument].bytes, type.scalar, index));
    differences.push_back(*next);
  }
  return differences;
}

std::string stack_text(const RunResult& run) {
  constexpr size_t most_frames = 24;
  constexpr size_t longest_symbol = 140;
  if (run.stacks.empty()) return {};
  const Stack& stack = run.stacks.front();
  std::string text;
  for (size_t i = 0; i < std::min(stack.size(), most_frames); ++i) {
    const Frame& frame = stack[i];
    const std::string place = frame.module.empty() ? "(code made at run time)"
                                                   : fmt::format("{}+{:#x}", frame.module, frame.offset);
    text += fmt::format("#{:<2} {}{}{:.{}}\n", i, place, frame.symbol.empty() ? "" : " in ", frame.symbol,
                        longest_symbol);
  }
  if (stack.size() > most_frames) text += fmt::format("({} more frames)\n", stack.size() - most_frames);
  return text;
}

std::string log_text(const RunResult& run) {
  constexpr size_t kept = 3000;
  std::string text(trim(fmt::format("{}\n{}", trim(run.build_log), trim(run.log))));
  if (text.size() > 2 * kept) text.replace(kept, text.size() - 2 * kept, "\n[...]\n");
  return text;
}

std::string describe_event(const db::Event& event) {
  if (!event.status) return event.text;
  return fmt::format("{}{}{}", name_of(*event.status), event.text.empty() ? "" : ": ", event.text);
}

std::string format_time(db::Time time) {
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::gmtime(time.time_since_epoch().count()));
}

}  // namespace clobber
