#pragma once

#include <string_view>
#include <vector>

#include "oracle/evaluation.hpp"

namespace clobber {

enum class TokenKind : uint8_t {
  Word,
  Number,
  Text,  ///< A string or character literal.
  Symbol,
  Directive,  ///< A whole line that starts with `#`.
};

struct Token {
  TokenKind kind = TokenKind::Symbol;
  SourceSpan span;
};

/// Splits any text, valid OpenCL C or not, and leaves out comments.
std::vector<Token> lex(std::string_view source);

/// The size of a program as it is reported. A directive counts as the tokens on its line.
size_t count_tokens(std::string_view source);

inline std::string_view slice(std::string_view source, SourceSpan span) {
  return source.substr(span.begin, span.end - span.begin);
}

}  // namespace clobber
