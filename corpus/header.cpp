#include "corpus/header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/error.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// Trimmed, and with plain spaces for the no-break ones of text that was copied from a web page.
std::string tidied(std::string_view line) {
  std::string text;
  for (const char c : line) {
    text += c;
    if (text.ends_with("\xC2\xA0")) text.replace(text.size() - 2, 2, " ");
  }
  return std::string(trim(text));
}

std::string without_comment(std::string_view line) { return tidied(line.substr(0, line.find('#'))); }

std::optional<std::string> section_name(std::string_view text) {
  if (text.find('[') == std::string_view::npos) return std::nullopt;
  const std::string line = without_comment(text);
  if (!line.starts_with('[') || !line.ends_with(']')) return std::nullopt;
  return to_lower(trim(std::string_view(line).substr(1, line.size() - 2)));
}

}  // namespace

void fail_at(const std::string& path, unsigned line, std::string_view message) {
  throw InputError(fmt::format("{}:{}: {}", path.empty() ? "case" : path, line, message));
}

std::optional<HeaderPlace> find_header(std::string_view text, const std::string& path) {
  for (size_t begin = text.find("/*!"); begin != std::string_view::npos;) {
    const size_t close = std::min(text.find("*/", begin + 3), text.size());
    std::string_view contents = text.substr(begin + 3, close - begin - 3);
    const bool marked = close < text.size() && contents.ends_with('!');
    if (marked) contents.remove_suffix(1);
    const auto opens_header = [](auto line) {
      return section_name(line) == "config" || section_name(line) == "test";
    };
    if (std::ranges::none_of(split_lines(contents), opens_header)) {
      begin = text.find("/*!", close);
      continue;
    }
    const auto line = static_cast<unsigned>(1 + std::ranges::count(text.substr(0, begin), '\n'));
    if (!marked) fail_at(path, line, "the header that starts here is not closed; end it with !*/");
    const size_t end = close + 2;
    return HeaderPlace{begin, text.substr(end).starts_with('\n') ? end + 1 : end, contents, line};
  }
  return std::nullopt;
}

std::vector<HeaderEntry> split_header(const HeaderPlace& header, const std::string& path) {
  using Kind = HeaderEntry::Kind;
  std::vector<HeaderEntry> entries;
  const auto lines = split_lines(header.contents);
  for (unsigned i = 0; i < lines.size(); ++i) {
    const unsigned first = header.line + i;
    if (auto name = section_name(lines[i])) {
      std::string text;
      while (name == "program source" && i + 1 < lines.size() && !section_name(lines[i + 1])) {
        text.append(lines[++i]) += '\n';
      }
      entries.push_back({Kind::Section, std::move(*name), std::move(text), first, header.line + i});
      continue;
    }
    std::string line = tidied(lines[i]);
    const bool extension = line.starts_with("#@");
    line = extension ? tidied(line.substr(2)) : without_comment(line);
    if (line.empty()) continue;
    while (!extension && line.ends_with('\\')) {
      line.back() = ' ';
      if (i + 1 < lines.size()) line += without_comment(lines[++i]);
    }
    const size_t colon = line.find(':');
    if (colon == std::string::npos) {
      fail_at(path, first,
              fmt::format("'{:.40}' is not a 'key: value' line; to continue the line above, end that with \\",
                          line));
    }
    const std::string_view whole = line;
    entries.push_back({extension ? Kind::Extension : Kind::Setting, to_lower(trim(whole.substr(0, colon))),
                       std::string(trim(whole.substr(colon + 1))), first, header.line + i});
  }
  return entries;
}

}  // namespace clobber
