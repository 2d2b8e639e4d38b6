#pragma once

// Readers for the inputs of other tools. Each throws InputError.

#include <filesystem>
#include <optional>

#include "corpus/kernel_signature.hpp"

namespace clobber {

/// The launch that CLSmith's `cl_launcher` would make from the source's first line; unset for other source.
std::optional<Launch> clsmith_launch(const Case& test_case);

/// Reads the text of an Oclgrind simulation file, and the program that it names.
Case parse_oclgrind_sim(std::string_view text, const std::filesystem::path& file, const KernelLookup& lookup);

}  // namespace clobber
