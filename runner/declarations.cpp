#include "runner/declarations.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>

namespace clobber {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_name_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::unordered_set<std::string_view> names_in(std::string_view text) {
  std::unordered_set<std::string_view> found;
  for (const auto* start = text.begin(); start != text.end();) {
    const auto* end = std::find_if_not(start, text.end(), is_name_part);
    found.emplace(start, end);
    start = std::find_if(end, text.end(), is_name_part);
  }
  return found;
}

/// The size of the text's first line, with its continuations and the comments that start on it.
size_t logical_line(std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' && (i == 0 || text[i - 1] != '\\')) return i + 1;
    if (text.substr(i, 2) == "//") i = std::min(text.find('\n', i), text.size()) - 1;
    if (text.substr(i, 2) == "/*") i = std::min(text.find("*/", i + 2), text.size()) + 1;
  }
  return text.size();
}

/// The name in `TYPE __ovld NAME(PARAMETERS);`, and empty for any other text.
std::string_view declared_function(std::string_view text) {
  const size_t bracket = text.find('(');
  if (bracket == npos || !text.ends_with(");\n") || text.find_first_of("#/{\\") != npos ||
      text.find(';') != text.size() - 2 || text.substr(0, bracket).find("__ovld") == npos) {
    return {};
  }
  size_t start = bracket;
  while (start > 0 && is_name_part(text[start - 1])) --start;
  const auto name = text.substr(start, bracket - start);
  return name.starts_with("__") ? std::string_view() : name;
}

}  // namespace

Declarations::Declarations(std::string_view header) {
  // A line that carries on an unfinished declaration must stay with it.
  bool unfinished = false;
  while (!header.empty()) {
    std::string_view text = header.substr(0, logical_line(header));
    std::string_view function;
    if (!unfinished && is_name_part(text.front())) {
      const auto statement = header.substr(0, std::min(header.find(";\n"), header.size()) + 2);
      function = declared_function(statement);
      if (!function.empty()) text = statement;
    }
    const size_t first = text.find_first_not_of(" \t\n");
    if (first != npos && text[first] != '#' && text[first] != '/') unfinished = text.find(';') == npos;
    if (pieces_.empty() || pieces_.back().function != function) pieces_.push_back({std::string(function)});
    pieces_.back().text += text;
    header.remove_prefix(text.size());
  }
}

std::string Declarations::only_for(std::string_view program) const {
  const auto named = names_in(program);
  std::string header;
  for (const Piece& piece : pieces_) {
    if (piece.function.empty() || named.contains(piece.function)) header += piece.text;
  }
  return header;
}

bool shows_every_name(std::string_view program) {
  for (size_t splice = program.find("\\\n", 1); splice != npos; splice = program.find("\\\n", splice + 1)) {
    if (is_name_part(program[splice - 1])) return false;
  }
  // The last two are a digraph and the start of a trigraph.
  return std::ranges::none_of(std::initializer_list<std::string_view>{"include", "##", "%:", "??"},
                              [&](std::string_view sign) { return program.find(sign) != npos; });
}

}  // namespace clobber
