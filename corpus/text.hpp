#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clobber {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
/// The runs of characters between any of `separators`; none is empty.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = " \t\r\n");
/// Lines without their `\n`, empty ones included.
std::vector<std::string_view> split_lines(std::string_view text);
/// Decimal, or hexadecimal after `0x`.
std::optional<uint64_t> parse_unsigned(std::string_view text);
/// FNV-1a: the same on every machine, so it may be stored.
uint64_t stable_hash(std::string_view text);

}  // namespace clobber
