#include "runner/offline_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "runner/ending.hpp"
#include "runner/offline_command.hpp"
#include "runner/worker_process.hpp"

namespace clobber {
namespace {

constexpr auto npos = std::string_view::npos;

/// In an error, fatal or not, these say that the compiler has declined on purpose.
constexpr auto declining_words =
    names("unsupported", "not supported", "does not support", "not implemented", "unimplemented",
          "exceeds limit", "exceeds the", "limit exceeded", "too large", "too much", "ran out of registers",
          "recursion", "circular dependency", "module has aliases", "support for dynamic alloca",
          "unable to meet spir-v requirements");

bool has_any(std::string_view line, std::span<const std::string_view> phrases) {
  const std::string lower = to_lower(line);
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return lower.find(phrase) != npos; });
}

bool shows_crash(std::string_view line) {
  return std::ranges::any_of(crash_line_starts, [&](auto start) { return line.starts_with(start); });
}

/// Clang indents the source lines that it quotes.
bool is_error(std::string_view line) {
  return !line.starts_with(' ') && to_lower(line).find("error: ") != npos && line.find("warning: ") == npos;
}

/// Goes by the compiler's first error, where that is one that it gives on purpose.
void recognise_deliberate_error(RunResult& run) {
  const auto lines = split_lines(run.log);
  const auto first = std::ranges::find_if(lines, is_error);
  if (first == lines.end()) return;
  // A back end goes on after it has declined, with code that it never meant to handle. Clang's front end,
  // whose errors have a place and no function, must survive its own.
  const bool from_back_end =
      shows_crash(*first) || first->find("in function ") != npos || first->starts_with("error: ");
  if (is_crash(run.ending) && !from_back_end) return;
  if (first->find(" SPV_") != npos) {
    // It asks for an extension of SPIR-V. That is right for some sources, but standard OpenCL C needs none.
    run.ending = Ending::Refused;
  } else if (has_any(*first, declining_words) && first->find("libcall") == npos) {
    // An "unsupported libcall" is an operation that the back end forgot to lower.
    run.ending = Ending::OutOfResources;
    run.detail =
        fmt::format("the compiler declines: {:.200}", first->substr(to_lower(*first).find("error: ") + 7));
  }
}

/// A shell reports its child's signal as 128 more.
int signal_behind(int status) {
  constexpr std::array signals{SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};
  return std::ranges::count(signals, status - 128) != 0 ? status - 128 : 0;
}

/// Says what the end of the process means. `caught` is a fatal signal that it got, or 0.
void interpret(RunResult& run, int caught) {
  if (run.stage != Stage::Build || !is_crash(run.ending)) return;
  if (run.ending == Ending::Exited) {
    if (run.code == 0) {
      run = {.stage = Stage::Build, .build_log = std::move(run.log), .cpu = run.cpu};
      return;
    }
    const int signal = caught != 0 ? caught : signal_behind(run.code);
    if (signal != 0) {
      describe_death({ChildEnd::Kind::Signalled, signal}, run);
    } else if (run.code == 126 || run.code == 127) {
      // From a shell or the dynamic linker: something is not there.
      run.ending = Ending::Refused;
      run.stage = Stage::Load;
      run.detail = fmt::format("{}: {:.200}", run.detail, trim(run.log));
      return;
    } else if (std::ranges::none_of(split_lines(run.log), shows_crash)) {
      run.ending = Ending::Refused;
    }
  }
  if (is_crash(run.ending) || run.ending == Ending::Refused) recognise_deliberate_error(run);
  if (run.ending == Ending::Refused) run.build_log = std::exchange(run.log, {});
}

/// Compilers disagree on quoting, so each folder gets a plainly named link.
CommandWords link_folders(const std::vector<std::string>& folders, const std::filesystem::path& place) {
  CommandWords links;
  for (const std::string& folder : folders) {
    links.push_back(fmt::format("include{}", links.size()));
    std::filesystem::create_directory_symlink(folder, place / links.back());
  }
  return links;
}

RunResult execute(WorkerProcess& process, const Target& target, CommandWords words, RunOptions options) {
  // Every build is a process's first.
  options.limits.cold_start = {};
  process.send(protocol::Become{target.library, std::move(words)});
  RunResult run = process.await(options);
  interpret(run, process.caught_signal());
  return run;
}

}  // namespace

RunResult compile_offline(const Target& target, const Case& test_case, const RunOptions& options,
                          const std::shared_ptr<Unwinder>& unwinder) try {
  BuildOptions build = split_build_options(test_case);
  for (const auto word : split_words(target.build_options)) build.words.emplace_back(word);
  WorkerProcess process(target.library, target.environment, unwinder);
  write_file(process.folder() / offline_source_name, test_case.source);
  const CommandWords includes = link_folders(build.include_folders, process.folder());
  RunResult run = execute(process, target, expand_command(target.command, build.words, includes), options);
  const bool takes_options =
      mentions(target.command, options_placeholder) || mentions(target.command, joined_options_placeholder);
  if (run.ending == Ending::Refused && run.stage == Stage::Build && !takes_options &&
      !(build.words.empty() && includes.empty())) {
    run.ending = Ending::OutOfResources;
    run.detail = "the build is refused, and the command has no {options} for those that the case needs";
  }
  return run;
} catch (const std::runtime_error& error) {
  return {.ending = Ending::OutOfResources, .stage = Stage::Load, .detail = error.what()};
}

std::string ask_offline(const Target& target, const std::string& answer, const RunOptions& options) try {
  WorkerProcess process(target.library, target.environment, std::make_shared<Unwinder>());
  execute(process, target, target.command, options);
  std::ifstream file(process.folder() / answer);
  std::string text;
  std::getline(file, text, '\0');
  return text;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace clobber
