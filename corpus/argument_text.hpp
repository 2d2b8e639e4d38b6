#pragma once

#include <string>
#include <string_view>

#include "corpus/case.hpp"

namespace clobber {

/// Reads what follows the index on an `arg_in` or `arg_out` line; the values go to `input`. Throws
/// InputError with no place in its message.
Argument parse_argument(std::string_view text);

/// The reverse, for the argument's input or its expected values. Long lists are continued with backslashes.
std::string format_input(const Argument& argument);
std::string format_expected(const Argument& argument);

/// Gives the argument small, varied values that depend on `seed` alone.
void fill_arbitrary(Argument& argument, uint64_t seed);

/// Counts an argument towards `total`, the bytes of its case's arguments. Throws InputError past the limit.
void count_bytes(uint64_t& total, uint64_t size);

}  // namespace clobber
