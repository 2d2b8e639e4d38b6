#pragma once

#include <string_view>
#include <vector>

#include "corpus/case.hpp"

namespace clobber {

/// One to three sizes, such as "64", "8 8 1", "8,8" or "8x8". Throws InputError with no place in its message.
std::vector<uint64_t> parse_sizes(std::string_view text);

/// The sizes, padded to three.
Size3 to_size3(const std::vector<uint64_t>& sizes, uint64_t padding = 1);

/// Resets what lies beyond the launch's dimensions, and throws InputError, with no place in its message, if
/// a size is zero or over a limit.
void settle_shape(Launch& launch);

}  // namespace clobber
