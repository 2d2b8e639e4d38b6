#include "tools/core/reduce_script.hpp"

#include <atomic>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "reducer/publish.hpp"
#include "reducer/search.hpp"
#include "reducer/stages.hpp"
#include "runner/child.hpp"
#include "runner/scratch.hpp"

namespace clobber {
namespace {

bool accepts(const Script& script, const Case& test_case, const std::stop_token& stop) {
  const ScratchFolder folder;
  write_file(folder.path() / script.file_name, file_text(test_case));
  std::vector<std::string> arguments{"-c", script.command, "sh", script.file_name};
  if (std::error_code ignored; std::filesystem::is_regular_file(script.command, ignored)) {
    arguments = {"-c", R"("$0" "$1")", std::filesystem::absolute(script.command), script.file_name};
  }
  Child child({.program = "/bin/sh", .arguments = arguments, .folder = folder.path()});
  using Clock = std::chrono::steady_clock;
  const Deadline deadline = Clock::now() + script.timeout;
  while (!stop.stop_requested() && Clock::now() < deadline &&
         child.receive(Clock::now() + std::chrono::milliseconds(50)).reception != Reception::Ended) {
  }
  const ChildEnd end = child.stop();
  return end.kind == ChildEnd::Kind::Exited && end.code == 0;
}

}  // namespace

std::string file_text(const Case& test_case) {
  const bool bare = test_case.launches.empty() && test_case.build_options.empty() && test_case.notes.empty();
  return bare ? test_case.source : format_case(test_case);
}

std::optional<Reduction> reduce_with_script(Analyser& analyser, const Case& test_case, const Script& script,
                                            const ReduceOptions& options) {
  std::atomic<uint64_t> runs = 0;
  const auto test = [&](const Case& candidate) -> std::optional<Clues> {
    for (unsigned i = 0; i < options.attempts && !options.stop.stop_requested(); ++i) {
      ++runs;
      if (accepts(script, candidate, options.stop)) return Clues();
    }
    return std::nullopt;
  };
  const auto report = [&](const SearchStep& step) {
    return !options.progress || options.progress({step.best, count_tokens(step.best.source), runs, step.pass,
                                                  step.improved_by.has_value()});
  };
  SearchOptions how{.jobs = options.jobs, .stop = options.stop, .tests = options.builds, .progress = report};
  if (options.time) how.stop_at = std::chrono::steady_clock::now() + *options.time;

  const Names names = options.keep_names ? Names::Kept : Names::Neutral;
  const std::optional<FailingCase> start = prepare(analyser, test_case, generic_device(), names, test);
  if (!start) return std::nullopt;
  report({start->test_case, "preprocess", 0});
  const SearchResult found = search(
      analyser, start->test_case, {},
      [&](const Case& candidate, const Evaluation&, unsigned) { return test(candidate); }, how);
  const std::optional<FailingCase> result = polish(analyser, found.best, generic_device(), names, test);
  const Case best = result ? result->test_case : formatted(analyser, found.best);
  return Reduction{.result = {best, {}, {}},
                   .tokens_before = count_tokens(test_case.source),
                   .tokens_after = count_tokens(best.source),
                   .builds = runs,
                   .finished = found.finished,
                   .confirmed = result.has_value()};
}

}  // namespace clobber
