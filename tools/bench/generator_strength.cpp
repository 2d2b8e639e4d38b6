// Measures how much of a generated kernel is tested: the share of its statements that run, and the share
// whose removal changes the output or makes the kernel undefined.
//
// Usage: generator-strength FIRST_SEED COUNT [--list]
//
// `--list` also prints the first line of each statement that made no difference.

#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "generator/generator.hpp"
#include "oracle/analyser.hpp"

namespace clobber {
namespace {

struct Tally {
  uint64_t statements = 0;
  uint64_t executed = 0;
  uint64_t removable = 0;
  uint64_t mattered = 0;
};

bool same_results(const Evaluation& a, const Evaluation& b) {
  return std::ranges::equal(a.launches, b.launches, [](const ReferenceOutput& x, const ReferenceOutput& y) {
    return x.printed == y.printed &&
           std::ranges::equal(x.arguments, y.arguments, {}, &ReferenceBuffer::bytes, &ReferenceBuffer::bytes);
  });
}

/// What may stand for a statement that is taken out. A declaration must stay, so it loses its initial value.
std::vector<std::string> replacements(std::string_view statement) {
  const std::string ending = statement.ends_with(';') || statement.ends_with('}') ? ";" : "";
  std::vector<std::string> texts{ending};
  const size_t equals = statement.find(" = ");
  if (equals != std::string_view::npos) {
    for (const char* zero : {" = 0", " = {0}", " = {}"})
      texts.push_back(std::string(statement.substr(0, equals)) + zero + ending);
  }
  return texts;
}

/// Unset if no replacement compiles, or the statement already is one.
std::optional<bool> matters(Analyser& analyser, const Case& original, const Evaluation& reference,
                            SourceSpan span) {
  const std::string statement = original.source.substr(span.begin, span.end - span.begin);
  for (const std::string& text : replacements(statement)) {
    if (text == statement) break;
    Case changed = original;
    changed.source.replace(span.begin, statement.size(), text);
    const Evaluation evaluation = analyser.evaluate(changed, {.step_budget = 10 * reference.steps});
    if (evaluation.verdict != Verdict::Invalid)
      return !evaluation.defined() || !same_results(reference, evaluation);
  }
  return std::nullopt;
}

void measure(Analyser& analyser, uint64_t seed, bool list, Tally& tally) {
  const Case test_case =
      generate({.seed = seed, .device = generic_device(), .without = {"large-groups", "long-loops"}})
          .test_case;
  const Evaluation reference = analyser.evaluate(test_case, {.trace = true});
  for (const Trace::Statement& statement : reference.trace.statements) {
    if (test_case.source[statement.span.begin] == '{') continue;
    ++tally.statements;
    tally.executed += statement.executions > 0 ? 1 : 0;
    const auto verdict =
        statement.executions > 0 ? matters(analyser, test_case, reference, statement.span) : false;
    tally.removable += verdict ? 1 : 0;
    tally.mattered += verdict.value_or(false) ? 1 : 0;
    if (!list || verdict.value_or(true)) continue;
    const std::string text =
        test_case.source.substr(statement.span.begin, statement.span.end - statement.span.begin);
    fmt::print("seed {}, {}: {}\n", seed, statement.executions > 0 ? "no effect" : "never run",
               text.substr(0, text.find('\n')));
  }
}

}  // namespace
}  // namespace clobber

int main(int argc, char** argv) {
  using namespace clobber;
  const bool list = argc == 4 && std::string_view(argv[3]) == "--list";
  const auto first = argc == 3 || list ? parse_unsigned(argv[1]) : std::nullopt;
  const auto count = argc == 3 || list ? parse_unsigned(argv[2]) : std::nullopt;
  if (!first || count.value_or(0) == 0) {
    fmt::print(stderr, "usage: generator-strength FIRST_SEED COUNT [--list]\n");
    return 2;
  }
  Analyser analyser;
  Tally tally;
  for (uint64_t n = 0; n < *count; ++n) measure(analyser, *first + n, list, tally);
  fmt::print("{} statements, {:.1f}% executed\n{} could be taken out, {:.1f}% of them changed the result\n",
             tally.statements, 100.0 * tally.executed / tally.statements, tally.removable,
             100.0 * tally.mattered / tally.removable);
}
