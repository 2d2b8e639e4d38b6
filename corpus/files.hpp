#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clobber {

/// The file's text, without a byte order mark and with `\n` line ends. Throws InputError.
std::string read_text(const std::filesystem::path& file);

/// Replaces the file in one step: a reader sees the old contents or the new. Throws InputError.
void write_file(const std::filesystem::path& file, std::string_view contents);

/// A helper, such as the worker: beside this program, or else in the libexec folder of its installed tree.
std::filesystem::path sibling_program(std::string_view name);

}  // namespace clobber
