#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "corpus/error.hpp"
#include "runner/target.hpp"

namespace clobber {

/// A target was rightly named, but its driver does not start.
class UnusableDriver : public InputError {
 public:
  using InputError::InputError;
};

/// Every target of the installed drivers, in name order, then those of offline compilers and of the
/// configuration file. An empty `config` stands for `clobber.toml` in the working folder, if there is one.
/// Drivers that do not start are left out. Throws InputError for a bad file.
std::vector<Target> discover_targets(const std::filesystem::path& config = {});

/// The targets for these names, in their order and without repeats. Each is a target's name, the start of
/// just one, or the path of an `.icd` file. Only the drivers that could match are started. Throws InputError.
std::vector<Target> find_targets(const std::vector<std::string>& names,
                                 const std::filesystem::path& config = {});

}  // namespace clobber
