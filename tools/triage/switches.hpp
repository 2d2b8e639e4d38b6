#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "oracle/analyser.hpp"
#include "runner/target.hpp"

namespace clobber {

/// A change to how a case is built or run, which may cure a bug. Empty fields do nothing.
struct Switch {
  std::string name;
  /// What a person would do: "build with -cl-opt-disable".
  std::string advice;
  /// It applies where the platform's name holds this.
  std::string platform;
  std::string add_option;
  std::string drop_option;
  /// NAME=VALUE.
  std::string env;
  std::string kernel_attribute;
};

/// A variable through which a driver takes LLVM's options, and so `-opt-bisect-limit`.
struct PassSearch {
  std::string platform;
  std::string variable;
};

struct SwitchBook {
  std::vector<Switch> switches;
  std::vector<PassSearch> pass_searches;
};

/// The built-in switches, then those of `file`, which replace any of the same name. An empty path stands for
/// `clobber-switches.toml` in the working folder, if there is one. Throws InputError.
SwitchBook load_switches(const std::filesystem::path& file = {});

struct Variant {
  Target target;
  Case test_case;
};

/// The target and case with the switch thrown; unset if it is for another platform or would change nothing.
std::optional<Variant> apply_switch(const Switch& change, Analyser& analyser, const Target& target,
                                    const Case& test_case);

/// Whether a switch or a pass search for `platform` applies to the target.
bool is_for(const std::string& platform, const Target& target);

/// The target with the variable set, in place of any value that it had.
Target with_variable(Target target, const std::string& name, const std::string& value);

}  // namespace clobber
