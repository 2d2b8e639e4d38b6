// Runs a command and writes the CPU seconds of all its descendants, orphans included, to a file. A "+" after
// the figure marks a command that was killed at the limit.

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "corpus/files.hpp"
#include "corpus/text.hpp"

namespace {

void add_descendants(pid_t parent, std::vector<pid_t>& found) {
  std::error_code gone;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", parent), gone);
       !gone && task != end(task); task.increment(gone)) {
    std::ifstream children(task->path() / "children");
    for (pid_t child = 0; children >> child;) {
      found.push_back(child);
      add_descendants(child, found);
    }
  }
}

std::vector<pid_t> descendants() {
  std::vector<pid_t> found;
  add_descendants(getpid(), found);
  return found;
}

double seconds_used() {
  rusage ended{};
  getrusage(RUSAGE_CHILDREN, &ended);
  double total = static_cast<double>(ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) +
                 static_cast<double>(ended.ru_utime.tv_usec + ended.ru_stime.tv_usec) / 1e6;
  for (const pid_t process : descendants()) {
    std::string line;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
    // proc(5): utime, stime, cutime and cstime are the 12th to 15th fields after the name.
    const auto fields = clobber::split_words(std::string_view(line).substr(line.rfind(')') + 1));
    for (size_t i = 11; i < 15 && i < fields.size(); ++i) {
      total += static_cast<double>(clobber::parse_unsigned(fields[i]).value_or(0)) /
               static_cast<double>(sysconf(_SC_CLK_TCK));
    }
  }
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  const auto limit = argc < 4 ? std::nullopt : clobber::parse_unsigned(argv[2]);
  if (!limit) {
    fmt::print(stderr, "usage: cpu-time RESULT_FILE CPU_LIMIT_SECONDS COMMAND...\n");
    return 2;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t job = fork();
  if (job == 0) {
    execvp(argv[3], argv + 3);
    _exit(127);
  }
  int status = 0;
  bool stopped = false;
  for (unsigned round = 1; !stopped && waitpid(job, &status, WNOHANG) == 0; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(round < 50 ? 2 : 100));
    stopped = round >= 50 && seconds_used() > static_cast<double>(*limit);
  }
  do {
    for (const pid_t process : descendants()) kill(process, SIGKILL);
  } while (wait(nullptr) > 0);
  clobber::write_file(argv[1], fmt::format("{:.3f}{}\n", seconds_used(), stopped ? "+" : ""));
  return stopped ? 124 : WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
