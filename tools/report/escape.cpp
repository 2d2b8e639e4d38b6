#include "tools/report/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "corpus/printable.hpp"

namespace clobber {
namespace {

/// Overrides and isolates, which make text read in another order than it is written in.
bool steers_direction(char32_t c) { return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069); }

/// XML 1.0's `Char`, less carriage return and the characters that steer a terminal.
bool is_plain(char32_t c) {
  return c == '\t' || c == '\n' || (c >= ' ' && c <= '~') ||
         (c >= 0xA0 && c < 0xD800 && !steers_direction(c)) || (c >= 0xE000 && c <= 0xFFFD) ||
         (c >= 0x10000 && c <= 0x10FFFF);
}

/// The bytes of the first character; 0 if it is malformed or not plain.
size_t plain_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return is_plain(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t c = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    c = c << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  return c >= least.at(length - 2) && is_plain(c) ? length : 0;
}

}  // namespace

std::string clean_text(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const size_t length = plain_length(text);
    clean += length == 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return clean;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : clean_text(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string c_string(std::string_view text, std::string_view indent) {
  std::string literal = "\"";
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool starts_trigraph = c == '?' && literal.ends_with('?');
    if (c == '\n') {
      literal += i + 1 == text.size() ? "\\n" : fmt::format("\\n\"\n{}\"", indent);
    } else if (c == '"' || c == '\\' || starts_trigraph) {
      literal += {'\\', c};
    } else if (c < ' ' || c > '~') {
      // Unlike a hexadecimal escape, an octal one ends after three digits.
      literal += fmt::format("\\{:03o}", static_cast<uint8_t>(c));
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

std::string c_comment(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    const std::string pair{safe.empty() ? ' ' : safe.back(), c};
    if (pair == "*/" || pair == "/*" || pair == "??") safe += ' ';
    safe += c;
  }
  return safe.ends_with('\\') ? safe + '.' : safe;
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view marks = "\\`*_[]<>|&~#@$";
  std::string escaped;
  for (const char c : clean_text(text)) {
    if (marks.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string markdown_block(std::string_view text, std::string_view language) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}{1}\n{2}{3}{0}", fence, language, clean_text(text),
                     text.ends_with('\n') ? "" : "\n");
}

}  // namespace clobber
