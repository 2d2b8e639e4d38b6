#include <algorithm>
#include <cctype>

#include "corpus/text.hpp"
#include "generator/damage/damage.hpp"

namespace clobber::gen {
namespace {

/// Each with the space before it. Operators come apart into characters, which is damage enough.
struct Token {
  std::string space;
  std::string text;
};

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<Token> split_tokens(std::string_view source) {
  std::vector<Token> tokens;
  for (size_t at = 0, start = 0; (start = source.find_first_not_of(" \n", at)) != std::string_view::npos;) {
    size_t end = start + 1;
    while (in_word(source[start]) && end < source.size() && in_word(source[end])) ++end;
    tokens.push_back(
        {std::string(source.substr(at, start - at)), std::string(source.substr(start, end - start))});
    at = end;
  }
  return tokens;
}

std::string join_tokens(const std::vector<Token>& tokens) {
  std::string source;
  for (const Token& token : tokens) source += token.space + token.text;
  return source + "\n";
}

bool is_type_name(const std::string& word) { return parse_element_type(word).has_value(); }
bool is_space_name(const std::string& word) { return from_name<Space>(word).has_value(); }
bool is_number(const std::string& word) {
  return std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}
/// The generator's own names end in a digit.
bool is_own_name(const std::string& word) {
  return !is_number(word) && !is_type_name(word) && is_number({word.back()});
}

/// Another word that may stand where this one does, or empty.
std::string exchange(Random& random, const std::vector<Token>& tokens, const std::string& word) {
  static const auto types =
      split_words("bool void half size_t event_t sampler_t image2d_t atomic_int queue_t clk_event_t");
  static const auto qualifiers =
      split_words("const volatile static private local global constant generic extern");
  static const auto numbers =
      split_words("0 -1 3 17 0x7fffffff 0xffffffffffffffffUL 1e39f 0.5 'a' \"a\" NULL");
  if (is_space_name(word)) return std::string(random.pick_from(qualifiers));
  if (is_number(word)) return std::string(random.pick_from(numbers));
  if (is_type_name(word) && random.chance(50)) {
    return random.chance(50) ? std::string(random.pick_from(types))
                             : fill("$ $", {random.pick_from(qualifiers), word});
  }
  const auto kind = is_type_name(word) ? is_type_name : is_own_name;
  const std::string& other = random.pick_from(tokens).text;
  return kind(word) && kind(other) && other != word ? other : "";
}

}  // namespace

void damage_tokens(Random& random, std::string& source) {
  static const auto strays = split_words(
      "( ) { } [ ] , ; * & ^ . -> ? : = ... :: sizeof typedef struct union enum case default goto "
      "__attribute__ kernel pipe __block");
  std::vector<Token> tokens = split_tokens(source);
  for (unsigned n = random.between(1, 3); n > 0; --n) {
    Token& token = tokens[random.below(tokens.size())];
    switch (random.below(5)) {
      case 0: token.text.clear(); break;
      case 1: token.text += " " + token.text; break;
      case 2: std::swap(token.text, tokens[random.below(tokens.size())].text); break;
      case 3: token.text = fill("$ $", {random.pick_from(strays), token.text}); break;
      default: token.text = random.pick_from(strays);
    }
  }
  source = join_tokens(tokens);
}

void damage_types(Random& random, std::string& source) {
  std::vector<Token> tokens = split_tokens(source);
  // Every program has a number or a qualifier, so this ends.
  for (unsigned n = random.between(1, 2); n > 0;) {
    Token& token = tokens[random.below(tokens.size())];
    const std::string other = exchange(random, tokens, token.text);
    if (other.empty()) continue;
    token.text = other;
    --n;
  }
  source = join_tokens(tokens);
}

}  // namespace clobber::gen
