#pragma once

// The command line of an offline compiler.

#include <string>
#include <string_view>
#include <vector>

#include "corpus/names.hpp"

namespace clobber {

using CommandWords = std::vector<std::string>;

/// Stands, anywhere in a word, for the source file.
constexpr std::string_view source_placeholder = "{source}";
/// As a whole word, stands for the build options, a word each. Inside a longer word they are joined by
/// spaces.
constexpr std::string_view options_placeholder = "{options}";
/// Stands for the build options as one word, which may be empty.
constexpr std::string_view joined_options_placeholder = "{joined-options}";

/// The source file's name in the compiler's working folder, and in an export.
constexpr std::string_view offline_source_name = "case.cl";

/// Lines that start so show a crash, whatever the exit status: compilers catch their own signals and errors.
constexpr auto crash_line_starts =
    names("Stack dump:", "PLEASE submit a bug report",
          "LLVM ERROR: ", "fatal error: error in backend: ", "UNREACHABLE executed",
          "IGC: Internal Compiler Error");

struct SortedOptions {
  /// The build options that OpenCL defines, and vendors' `-cl-` ones.
  CommandWords opencl;
  /// The rest, such as `-mcpu=gfx1100`.
  CommandWords own;
};
SortedOptions sort_options(const CommandWords& options);

bool mentions(const CommandWords& command, std::string_view placeholder);

/// The command with its placeholders filled. Of a case's options only OpenCL's are passed, as others could
/// make the compiler load code. The folders in `includes` are added with `-I`.
CommandWords expand_command(const CommandWords& command, const CommandWords& options,
                            const CommandWords& includes = {});

/// The words as a line for a POSIX shell.
std::string shell_line(const CommandWords& words);

}  // namespace clobber
