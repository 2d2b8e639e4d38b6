#include "tools/report/highlight.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "reducer/tokens.hpp"
#include "tools/report/escape.hpp"

namespace clobber {
namespace {

std::string_view word_class(std::string_view word) {
  static const auto keywords = split_words(
      "attribute__ break case const constant continue default do else enum for generic global goto if inline "
      "kernel local private read_only read_write restrict return sizeof static struct switch typedef union "
      "volatile while write_only");
  static const auto types = split_words("bool image2d_t event_t sampler_t signed size_t unsigned void");
  if (word.starts_with("__")) word.remove_prefix(2);
  if (std::ranges::count(keywords, word) != 0) return "keyword";
  return parse_element_type(word) || std::ranges::count(types, word) != 0 ? "type" : "";
}

std::string_view token_class(TokenKind kind, std::string_view text) {
  switch (kind) {
    case TokenKind::Word: return word_class(text);
    case TokenKind::Number:
    case TokenKind::Text: return "literal";
    case TokenKind::Directive: return "keyword";
    case TokenKind::Symbol: break;
  }
  return {};
}

}  // namespace

std::string highlight(std::string_view source) {
  std::string html;
  size_t done = 0;
  const auto append = [&](size_t end, std::string_view css_class) {
    const std::string text = escape_markup(source.substr(done, end - done));
    html += css_class.empty() ? text : fmt::format("<span class=\"{}\">{}</span>", css_class, text);
    done = end;
  };
  const auto append_gap = [&](size_t end) {
    append(end, trim(source.substr(done, end - done)).empty() ? "" : "comment");
  };
  for (const Token& token : lex(source)) {
    append_gap(token.span.begin);
    append(token.span.end, token_class(token.kind, slice(source, token.span)));
  }
  append_gap(source.size());
  return html;
}

}  // namespace clobber
