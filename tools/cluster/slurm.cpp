#include "tools/cluster/slurm.hpp"

#include <fmt/format.h>

#include "corpus/error.hpp"
#include "corpus/printable.hpp"
#include "corpus/shell_word.hpp"
#include "corpus/text.hpp"
#include "runner/child.hpp"

namespace clobber {
namespace {

/// sbatch reads these lines itself: it expands nothing, takes quotes, and a backslash escapes even within
/// them.
std::string directive(const std::string& option) {
  if (option.find_first_of("\r\n") != std::string::npos) {
    throw InputError(
        fmt::format("{}: sbatch takes no line break in an option; remove it", printable(option)));
  }
  if (option.find_first_of(" \t\v\f\"'\\#") == std::string::npos) return "#SBATCH " + option + "\n";
  std::string line = "#SBATCH \"";
  for (const char c : option) line += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return line + "\"\n";
}

/// See "filename pattern" in sbatch(1): `%a` is the task's number, and a backslash turns that off.
std::string log_pattern(const std::filesystem::path& folder) {
  std::string pattern;
  for (const char c : folder.string()) {
    if (c == '\\') {
      throw InputError(
          fmt::format("{}: Slurm cannot write logs under a path with a backslash; name another "
                      "folder with -o",
                      folder.string()));
    }
    pattern += c == '%' ? "%%" : std::string{c};
  }
  return pattern + "/shard-%a.log";
}

}  // namespace

std::string batch_script(const ArrayJob& job) {
  std::vector<std::string> options{"--job-name=clobber", fmt::format("--array=1-{}", job.shards),
                                   "--ntasks=1",         "--requeue",
                                   "--open-mode=append", "--output=" + log_pattern(job.folder)};
  options.insert(options.end(), job.options.begin(), job.options.end());
  std::string script = "#!/bin/sh\n";
  for (const std::string& option : options) script += directive(option);
  script += fmt::format("\ncd {} || exit 2\n", shell_word(std::filesystem::current_path().string()));
  script += "# With exec, Slurm waits for Clobber to publish its snapshot after SIGTERM.\n";
  script += fmt::format(R"(exec {} fuzz --shard "$SLURM_ARRAY_TASK_ID/{}" --db {}"$SLURM_ARRAY_TASK_ID.db")",
                        shell_word(std::filesystem::read_symlink("/proc/self/exe").string()), job.shards,
                        shell_word((job.folder / "shard-").string()));
  if (job.fills_cpus) script += R"( --jobs "${SLURM_CPUS_PER_TASK:-1}")";
  for (const std::string& argument : job.arguments) script += " " + shell_word(argument);
  return script + "\n";
}

Submission run_sbatch(const std::filesystem::path& script) {
  constexpr int not_found = 127;
  // The shell searches PATH. sbatch has time limits of its own.
  Child child({.program = "/bin/sh", .arguments = {"-c", R"(exec sbatch --parsable "$0")", script}});
  while (child.receive(std::chrono::steady_clock::now() + std::chrono::hours(1)).reception !=
         Reception::Ended) {
  }
  const ChildEnd end = child.stop();
  const std::string output = child.take_output();
  if (end.code == not_found) {
    throw InputError(
        "sbatch is not on the PATH; run this on a Slurm login node, or give `clobber fuzz --shard I/N` to "
        "another scheduler");
  }
  Submission submission;
  for (const std::string_view line : split_words(output, "\r\n")) {
    // The job's number, and after a semicolon its cluster's name if there are several.
    const std::string_view number = line.substr(0, line.find(';'));
    if (parse_unsigned(number)) {
      submission.job = number;
    } else {
      submission.remarks.push_back(printable(line));
    }
  }
  if (end.code != 0 || submission.job.empty()) {
    throw InputError(fmt::format("sbatch did not take the job ({}); --dry-run shows what it was given",
                                 submission.remarks.empty()
                                     ? fmt::format("status {}", end.code)
                                     : fmt::format("{}", fmt::join(submission.remarks, "; "))));
  }
  return submission;
}

}  // namespace clobber
