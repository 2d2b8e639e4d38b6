#pragma once

// What the command line declares, as plain data for the man page and for completion.

#include <string>
#include <vector>

namespace clobber {

struct OptionOutline {
  /// "-o" and "--output"; none for a positional.
  std::vector<std::string> names;
  /// "FILE", or a positional's name; empty for a flag.
  std::string value_name;
  std::string help;
  std::string default_value;
  bool required = false;
  bool repeats = false;

  bool is_positional() const { return names.empty(); }
};

struct CommandOutline {
  std::string name;
  std::string summary;
  std::string footer;
  std::vector<OptionOutline> options;
  std::vector<CommandOutline> subcommands;
  /// It takes its parent's named options too.
  bool inherits_options = false;
};

}  // namespace clobber
