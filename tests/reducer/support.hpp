#pragma once

#include <string>

#include "corpus/case.hpp"
#include "oracle/analyser.hpp"
#include "reducer/tokens.hpp"

namespace clobber::testing {

/// One warm helper for all the tests.
inline Analyser& analyser() {
  static Analyser shared;
  return shared;
}

/// The tokens with one space between them, so that layout does not count.
inline std::string words(std::string_view source) {
  std::string text;
  for (const Token& token : lex(source)) text.append(" ").append(slice(source, token.span));
  return text + " ";
}

/// Launches `k` on two groups of four, with that many buffers of 64 ints.
inline Case with_launch(std::string source, unsigned buffers = 1) {
  Launch launch{.name = "run", .kernel = "k", .global = {8, 1, 1}, .local = Size3{4, 1, 1}};
  launch.arguments.assign(buffers, {.type = {Scalar::Int}, .count = 64, .input = Bytes(256)});
  return {.name = "test", .source = std::move(source), .launches = {launch}};
}

}  // namespace clobber::testing
