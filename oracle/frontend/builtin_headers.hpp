#pragma once

#include <array>
#include <string_view>

namespace clobber {

/// Where Clang is told that its OpenCL headers are. No such folder exists.
constexpr const char* builtin_header_folder = "/<clang>";

struct BuiltinHeader {
  std::string_view name;
  /// A NUL follows it, as Clang's lexer needs.
  std::string_view text;
};

/// The OpenCL headers of the Clang that we link, built into the program so that it runs where Clang is
/// absent.
std::array<BuiltinHeader, 2> builtin_headers();

}  // namespace clobber
