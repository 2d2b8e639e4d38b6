#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/descriptor.hpp"

namespace clobber {

struct ChildCommand {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  /// `NAME=value` entries; unset to inherit ours.
  std::optional<std::vector<std::string>> environment;
  /// The working folder; empty to inherit ours.
  std::filesystem::path folder;
};

/// A new process that leads its own process group, and our ends of its descriptors.
struct Spawned {
  pid_t pid = -1;
  /// A socket whose other end is `ParentChannel::descriptor`.
  Descriptor channel;
  /// Its standard output and standard error.
  Descriptor output;
  /// When this is closed, by us or by our death, the kernel kills the whole process group.
  Descriptor lifeline;
};

/// May be called from any thread. Throws std::system_error.
Spawned spawn(const ChildCommand& command);

}  // namespace clobber
