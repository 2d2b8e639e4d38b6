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
  /// A driver's target, or the path of an `.icd` file.
  std::string base;
  Environment environment;
  std::string build_options;
  std::vector<std::string> preload;
  std::optional<unsigned> launches_at_once;
};

/// In name order. An empty path stands for `clobber.toml`, which need not exist. Throws InputError.
std::vector<ConfiguredTarget> read_config(const std::filesystem::path& file);

}  // namespace clobber
