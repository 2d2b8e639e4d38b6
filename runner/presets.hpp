#pragma once

// The offline compilers that Clobber knows how to call, and where they are installed.

#include <filesystem>
#include <string>
#include <vector>

namespace clobber {

struct Preset {
  /// The program's usual name, which starts the names of its targets.
  std::string_view program;
  /// Ends those names; empty if the program has one preset.
  std::string_view back_end;
  /// The same for every release, so that they share bugs.
  std::string_view platform;
  /// What follows the program, separated by spaces.
  std::string_view arguments;
  /// The back end has OpenCL C 2.0, even where its macros for 3.0 leave that version's features out.
  bool has_second_version = false;

  /// "clang-22-amdgpu" for the release "22", and "clang-amdgpu" for none.
  std::string name(std::string_view release = {}) const;
};

/// The preset with this name, which has no release; null if there is none.
const Preset* preset_named(std::string_view name);
const Preset* preset_for_platform(std::string_view platform);
std::vector<std::string> preset_names();

/// A preset's program that has been found but not yet started.
struct InstalledCompiler {
  const Preset* preset = nullptr;
  std::filesystem::path program;
  /// Empty if its file's name does not tell.
  std::string release;
  /// Whether commands use it when no target is named.
  bool by_default = true;

  /// Whether its target's name could start with `name`. An empty one stands for the default targets.
  bool could_be(std::string_view name) const;
};

/// Each preset of each `clang`, `clang-N` and `ocloc` on PATH.
std::vector<InstalledCompiler> installed_compilers();

/// The program with this path, or with this name on PATH; empty if there is none.
std::filesystem::path find_program(const std::filesystem::path& name);

}  // namespace clobber
