#include "tools/cluster/allowance.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace clobber {

uint64_t memory_allowance() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  // As in cgroups(7): version 2 has one line, which names no controller. A parent's limit holds too.
  for (std::string id, controller, path; std::getline(groups, id, ':') &&
                                         std::getline(groups, controller, ':') &&
                                         std::getline(groups, path);) {
    if (!controller.empty() && controller != "memory") continue;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      std::ifstream file(std::filesystem::path("/sys/fs/cgroup") / controller / group /
                         (controller.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (uint64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (group.empty()) break;
    }
  }
  return bytes;
}

}  // namespace clobber
