#include "reducer/tokens.hpp"

#include <algorithm>

namespace clobber {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// Each function below takes the rest of the source and returns the length of what stands at its start.

size_t line_length(std::string_view rest) {
  size_t end = rest.find('\n');
  while (end != std::string_view::npos && rest[end - 1] == '\\') end = rest.find('\n', end + 1);
  return std::min(end, rest.size());
}

size_t comment_length(std::string_view rest) {
  if (rest.starts_with("//")) return line_length(rest);
  if (!rest.starts_with("/*")) return 0;
  const size_t end = rest.find("*/", 2);
  return end == std::string_view::npos ? rest.size() : end + 2;
}

/// 0 unless a quote opens here and closes on the same line.
size_t text_length(std::string_view rest) {
  if (rest[0] != '"' && rest[0] != '\'') return 0;
  for (size_t i = 1; i < rest.size() && rest[i] != '\n'; ++i) {
    if (rest[i] == rest[0]) return i + 1;
    if (rest[i] == '\\') ++i;
  }
  return 0;
}

size_t directive_length(std::string_view rest) {
  size_t length = 1;
  size_t at = 1;
  while (at < rest.size() && rest[at] != '\n') {
    const std::string_view here = rest.substr(at);
    if (const size_t skipped = here.starts_with("\\\n") ? 2 : comment_length(here)) {
      at += skipped;
    } else {
      at += std::max<size_t>(1, text_length(here));
      if (!is_space(here[0])) length = at;
    }
  }
  return length;
}

size_t number_length(std::string_view rest) {
  constexpr std::string_view exponents = "eEpP";
  size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool sign = (c == '+' || c == '-') && exponents.find(rest[length - 1]) != std::string_view::npos;
    if (!in_word(c) && c != '.' && !sign) break;
  }
  return length;
}

size_t symbol_length(std::string_view rest) {
  if (rest.starts_with("<<=") || rest.starts_with(">>=") || rest.starts_with("...")) return 3;
  if (rest.size() < 2) return 1;
  const auto among = [&](std::string_view set) { return set.find(rest[0]) != std::string_view::npos; };
  const bool pair = (rest[1] == '=' && among("+-*/%&|^<>=!")) || (rest[1] == rest[0] && among("+-&|<>#"));
  return pair || rest.starts_with("->") ? 2 : 1;
}

std::pair<TokenKind, size_t> next_token(std::string_view rest, bool line_start) {
  if (line_start && rest[0] == '#') return {TokenKind::Directive, directive_length(rest)};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {TokenKind::Number, number_length(rest)};
  }
  if (in_word(rest[0])) return {TokenKind::Word, std::ranges::find_if_not(rest, in_word) - rest.begin()};
  if (const size_t length = text_length(rest)) return {TokenKind::Text, length};
  return {TokenKind::Symbol, symbol_length(rest)};
}

std::vector<Token> lex(std::string_view source, bool directives) {
  std::vector<Token> tokens;
  bool line_start = true;
  for (uint32_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (is_space(rest[0])) {
      line_start = line_start || rest[0] == '\n';
      ++at;
    } else if (const size_t skipped = rest.starts_with("\\\n") ? 2 : comment_length(rest)) {
      at += skipped;
    } else {
      const auto [kind, length] = next_token(rest, line_start && directives);
      tokens.push_back({kind, {at, static_cast<uint32_t>(at + length)}});
      at += length;
      line_start = false;
    }
  }
  return tokens;
}

}  // namespace

std::vector<Token> lex(std::string_view source) { return lex(source, true); }

size_t count_tokens(std::string_view source) { return lex(source, false).size(); }

}  // namespace clobber
