#include <algorithm>
#include <map>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

constexpr auto optional_words =
    names("const", "volatile", "restrict", "static", "inline", "extern", "signed", "private", "__private",
          "generic", "__generic", "read_only", "__read_only");
constexpr auto underscored_words = names("__kernel", "__global", "__local", "__constant", "__write_only");

}  // namespace

/// Drops qualifiers, attributes, directives and the suffixes of small numbers.
void qualifiers(const Specimen& specimen, Edits& edits) {
  constexpr size_t small_case = 100;
  // Qualifiers have to agree between declarations, so each also goes from everywhere at once.
  std::map<std::string_view, Edit> everywhere;
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    const auto [kind, span] = specimen.tokens()[i];
    const std::string_view word = specimen.text(span);
    if (kind == TokenKind::Directive) {
      edits.push_back(replace(span));
    } else if (kind == TokenKind::Number) {
      const size_t digits = word.find_first_of("uUlL");
      if (digits > 3 || specimen.tokens().size() > small_case) continue;
      everywhere["suffixes"].splices.push_back({span, std::string(word.substr(0, digits))});
      everywhere["suffixes"].risk = 0.1;
    } else if (std::ranges::count(optional_words, word) != 0) {
      if (specimen.is_notable(span)) edits.push_back(replace(span));
      everywhere[word].splices.push_back({span, ""});
    } else if (std::ranges::count(underscored_words, word) != 0) {
      everywhere[word].splices.push_back({span, std::string(word.substr(2))});
      everywhere[word].risk = 0.001;
    } else if (word == "unsigned" && parse_element_type("u" + std::string(specimen.spelling(i + 1)))) {
      everywhere[word].splices.push_back(
          {specimen.span({i, i + 2}), "u" + std::string(specimen.spelling(i + 1))});
      everywhere[word].risk = 0.001;
    } else if (word == "__attribute__") {
      if (const auto end = specimen.closing(i + 1)) edits.push_back(replace(specimen.span({i, *end + 1})));
    }
  }
  for (auto& [word, edit] : everywhere) {
    edit.topic = word;
    edits.push_back(std::move(edit));
  }
}

}  // namespace clobber::passes
