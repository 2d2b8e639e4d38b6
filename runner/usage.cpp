#include "runner/usage.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "corpus/text.hpp"
#include "runner/descriptor.hpp"

namespace clobber {
namespace {

using namespace std::chrono;

struct Status {
  char state = '?';
  microseconds own_cpu{};
  microseconds children_cpu{};
  uint64_t memory = 0;
};

Status parse_status(std::string_view stat) {
  // The second field is the program's name, which may hold spaces and brackets.
  const auto fields = split_words(stat.substr(stat.rfind(')') + 1));
  if (fields.size() < 22) return {};
  const auto field = [&](size_t number) { return parse_unsigned(fields[number - 3]).value_or(0); };
  const auto tick = microseconds(1s) / ::sysconf(_SC_CLK_TCK);
  return {.state = fields[0][0],
          .own_cpu = tick * (field(14) + field(15)),
          .children_cpu = tick * (field(16) + field(17)),
          .memory = field(24) * ::sysconf(_SC_PAGESIZE)};
}

std::vector<pid_t> numbered_entries(const std::string& folder) {
  std::vector<pid_t> numbers;
  DIR* listing = ::opendir(folder.c_str());
  if (listing == nullptr) return numbers;
  while (const dirent* entry = ::readdir(listing)) {
    if (const auto number = parse_unsigned(entry->d_name)) numbers.push_back(static_cast<pid_t>(*number));
  }
  ::closedir(listing);
  return numbers;
}

}  // namespace

std::string read_process_file(pid_t pid, const std::string& name) {
  const Descriptor file(::open(("/proc/" + std::to_string(pid) + "/" + name).c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> block;
  for (ssize_t count = 0; (count = ::read(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
  }
  return text;
}

Usage process_usage(pid_t pid) {
  Status status = parse_status(read_process_file(pid, "stat"));
  // /proc counts in hundredths of a second, which is coarse beside a build.
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(pid, &clock) == 0 && ::clock_gettime(clock, &time) == 0) {
    status.own_cpu = seconds(time.tv_sec) + duration_cast<microseconds>(nanoseconds(time.tv_nsec));
  }
  return {status.own_cpu + status.children_cpu, status.memory};
}

std::vector<pid_t> group_members(pid_t group) {
  auto members = numbered_entries("/proc");
  std::erase_if(members, [&](pid_t pid) {
    return ::getpgid(pid) != group || parse_status(read_process_file(pid, "stat")).state == 'Z';
  });
  return members;
}

std::vector<ThreadUsage> threads_of(pid_t pid) {
  std::vector<ThreadUsage> threads;
  for (const pid_t id : numbered_entries("/proc/" + std::to_string(pid) + "/task")) {
    const Status status = parse_status(read_process_file(pid, "task/" + std::to_string(id) + "/stat"));
    threads.push_back({id, status.state, status.own_cpu});
  }
  return threads;
}

bool is_runnable(pid_t pid) {
  return std::ranges::any_of(threads_of(pid), [](const ThreadUsage& thread) { return thread.state == 'R'; });
}

}  // namespace clobber
