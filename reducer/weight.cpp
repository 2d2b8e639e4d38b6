#include "reducer/weight.hpp"

#include <algorithm>
#include <cmath>

#include "corpus/text.hpp"

namespace clobber {
namespace {

double word_weight(std::string_view word) {
  if (word.starts_with("__")) return 1.3;
  if (word == "int" || word == "uint" || word == "float" || word == "void") return 1;
  const auto type = word.size() >= 4 ? parse_element_type(word) : std::nullopt;
  if (!type) return 1.2;
  return type->lanes == 1 ? 1.2 : 1.5 + type->lanes / 16.0;
}

double argument_weight(const Argument& argument) {
  const bool blank = std::ranges::all_of(argument.input, [](uint8_t byte) { return byte == 0; });
  const auto largest = std::ranges::count_if(argument.input, [](uint8_t byte) { return byte > 0x1f; });
  return 0.2 * std::log2(1 + argument.size()) + (blank ? 0 : 0.5) + (largest == 0 ? 0 : 0.5);
}

double launch_weight(const Launch& launch) {
  double weight = 20 + launch.dimensions + 0.5 * std::log2(volume(launch.global));
  if (launch.offset != Size3{0, 0, 0}) weight += 1;
  for (const Argument& argument : launch.arguments) weight += argument_weight(argument);
  return weight;
}

}  // namespace

double token_weight(TokenKind kind, std::string_view spelling) {
  switch (kind) {
    case TokenKind::Word: return word_weight(spelling);
    case TokenKind::Number: return 0.75 + 0.05 * spelling.size();
    case TokenKind::Text: return 1 + 0.2 * spelling.size();
    case TokenKind::Symbol: return spelling.size() == 1 ? 1 : 1.1;
    case TokenKind::Directive: return 1 + count_tokens(spelling);
  }
  return 1;
}

double source_weight(std::string_view source) {
  double weight = 0;
  for (const Token& token : lex(source)) weight += token_weight(token.kind, slice(source, token.span));
  return weight;
}

double setup_weight(const Case& test_case) {
  double weight = 5.0 * split_words(test_case.build_options).size();
  for (const Launch& launch : test_case.launches) weight += launch_weight(launch);
  return weight;
}

}  // namespace clobber
