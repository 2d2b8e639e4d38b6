#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "corpus/case.hpp"
#include "corpus/kernel_signature.hpp"

namespace clobber {

/// Reads a case, a piglit `.program_test`, a CLSmith kernel, an Oclgrind `.sim` file (which needs `lookup`)
/// or bare OpenCL C, which gives a case with no launches. Throws InputError.
Case read_case(const std::filesystem::path& file, const KernelLookup& lookup = {});

/// Reads the text of a `.cl` file. `path` becomes the origin and is named in errors; it may be empty.
Case parse_case(std::string_view text, const std::string& path = {});

/// The text of a `.cl` file that `parse_case` reads back to the same case.
std::string format_case(const Case& test_case);

/// Writes the case's expected values into the file that it was read from. If nothing else has changed, the
/// rest of the file stays as it is, comments included. Throws InputError.
void update_case_file(const std::filesystem::path& file, const Case& test_case);

}  // namespace clobber
