#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/target.hpp"

namespace clobber {

/// One `[target.NAME]` table of clobber.toml.
struct ConfiguredTarget {
  std::string name;
  /// "FILE:LINE", for messages.
  std::string place;
  /// An installed target, the path of an `.icd` file, or with `program` a preset. Empty with `command`.
  std::string base;
  Environment environment;
  std::string build_options;
  std::vector<std::string> preload;
  std::optional<unsigned> launches_at_once;
  /// The compiler that a preset is to call.
  std::string program;
  /// An offline compiler of the user's own, and what it is said to support.
  std::vector<std::string> command;
  std::vector<unsigned> language_versions;
  std::vector<std::string> features;
};

/// In name order. An empty path stands for `clobber.toml`, which need not exist. Throws InputError.
std::vector<ConfiguredTarget> read_config(const std::filesystem::path& file);

}  // namespace clobber
