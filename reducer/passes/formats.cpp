#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// The parts of a string literal that start with `%` and end with a conversion specifier.
std::vector<std::string_view> conversions_in(std::string_view literal) {
  std::vector<std::string_view> found;
  for (size_t at = literal.find('%'); at != std::string_view::npos; at = literal.find('%', at)) {
    const size_t end = std::min(literal.find_first_of("diouxXfFeEgGaAcsp%", at + 1), literal.size() - 2) + 1;
    found.push_back(literal.substr(at, end - at));
    at = end;
  }
  return found;
}

std::string without(std::string_view literal, std::string_view part) {
  return std::string(literal).erase(part.data() - literal.data(), part.size());
}

void drop_words(const Specimen& specimen, SourceSpan span, Edits& edits) {
  const std::string_view literal = specimen.text(span);
  std::string bare = "\"";
  for (const std::string_view conversion : conversions_in(literal)) bare += conversion;
  edits.push_back(replace(span, bare + (literal.ends_with("\\n\"") ? "\\n\"" : "\"")));
}

void drop_conversions(const Specimen& specimen, const Node& call, Edits& edits) {
  const SourceSpan span = specimen[call.children.front()].span;
  const std::string_view literal = specimen.text(span);
  if (!literal.starts_with('"') || specimen.range(span).size() != 1) return;
  size_t argument = 0;
  for (const std::string_view conversion : conversions_in(literal)) {
    Edit edit = replace(span, without(literal, conversion));
    if (conversion != "%%") {
      if (++argument >= call.children.size()) return;
      remove_items(specimen, call.children, {argument}, edit.splices);
    }
    edits.push_back(std::move(edit));
    const std::string_view layout =
        conversion.substr(1, conversion.find_first_not_of("-+ #.0123456789", 1) - 1);
    if (!layout.empty()) edits.push_back(replace(span, without(literal, layout)));
  }
}

}  // namespace

/// Drops the words in strings, and from `printf` a conversion with its argument, or its flags and width.
void formats(const Specimen& specimen, Edits& edits) {
  for (const auto& [kind, span] : specimen.tokens()) {
    if (kind == TokenKind::Text && specimen.text(span).starts_with('"')) drop_words(specimen, span, edits);
  }
  for (const Node& node : specimen.nodes()) {
    if (node.kind == NodeKind::Call && node.text == "printf" && !node.children.empty() &&
        specimen.is_notable(node.span)) {
      drop_conversions(specimen, node, edits);
    }
  }
}

}  // namespace clobber::passes
