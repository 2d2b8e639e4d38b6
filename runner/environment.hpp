#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "corpus/case.hpp"
#include "runner/target.hpp"

namespace clobber {

/// What a target on this driver starts with: the variables that the driver needs, and those of our own
/// environment that steer it, so that they are recorded with its results.
Environment driver_environment(std::string_view library);

/// The case's `env: NAME=value` notes that steer this driver. A file must not set LD_PRELOAD or PATH.
Environment case_environment(const Case& test_case, std::string_view library);

/// Both sets of variables in name order, with `stronger` deciding those that they share.
Environment combine(const Environment& weaker, const Environment& stronger);

/// The whole environment of a worker, as `NAME=value` entries: ours, with settings that turn off drivers'
/// caches and spare threads, then `own`. The ICD loader will see only the `.icd` files in `scratch`.
std::vector<std::string> worker_environment(const Environment& own, const std::filesystem::path& scratch);

}  // namespace clobber
