#include "reducer/specimen.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace clobber {
namespace {

/// Joins tokens into source, apart wherever they were apart or have newly become neighbours.
class SourceWriter {
 public:
  explicit SourceWriter(const Specimen& specimen) : specimen_(specimen) {}

  void keep(TokenRange range) {
    for (uint32_t i = range.begin; i < range.end; ++i) {
      const Token& token = specimen_.tokens()[i];
      const std::string_view gap =
          specimen_.text({i == 0 ? 0 : specimen_.tokens()[i - 1].span.end, token.span.begin});
      if (token.kind == TokenKind::Directive || gap.find('\n') != std::string_view::npos) separate('\n');
      if (!gap.empty() || i == range.begin) separate(' ');
      source += specimen_.text(token.span);
      if (token.kind == TokenKind::Directive) separate('\n');
      places.push_back(specimen_.places()[i]);
    }
  }

  void insert(const std::string& text, uint32_t replaced_token) {
    if (text.empty()) return;
    separate(' ');
    source += text;
    places.insert(places.end(), lex(text).size(), specimen_.places()[replaced_token]);
  }

  void separate(char blank) {
    if (!source.empty() && source.back() != '\n' && source.back() != blank) source += blank;
  }

  std::string source;
  std::vector<uint32_t> places;

 private:
  const Specimen& specimen_;
};

void erase_dropped(Case& test_case) {
  std::erase_if(test_case.launches, [](const Launch& launch) { return launch.kernel.empty(); });
  for (Launch& launch : test_case.launches) {
    std::erase_if(launch.arguments, [](const Argument& argument) { return argument.count == 0; });
  }
}

}  // namespace

Specimen::Specimen(Candidate candidate, SyntaxTree tree, Trace trace, Clues clues)
    : candidate_(std::move(candidate)),
      tokens_(lex(candidate_.test_case.source)),
      tree_(std::move(tree)),
      trace_(std::move(trace)),
      clues_(std::move(clues)),
      uses_(tree_.nodes.size()) {
  std::vector<uint32_t>& places = candidate_.places;
  if (places.empty()) {
    places.resize(tokens_.size());
    std::iota(places.begin(), places.end(), 0);
  } else {
    // Stray quotes in invalid source can pair up differently after an edit.
    places.resize(tokens_.size(), places.back());
  }
  for (const Node& node : nodes()) {
    if (node.referent) uses_[*node.referent].push_back(id(node));
  }
  std::ranges::sort(trace_.statements, {}, &Trace::Statement::span);
  std::ranges::sort(trace_.values, {}, &Trace::Value::span);
}

std::string_view Specimen::spelling(size_t token) const {
  return token < tokens_.size() ? text(tokens_[token].span) : std::string_view();
}

TokenRange Specimen::range(SourceSpan span) const {
  const auto first_from = [&](uint32_t offset) -> uint32_t {
    return std::ranges::lower_bound(tokens_, offset, {},
                                    [](const Token& token) { return token.span.begin; }) -
           tokens_.begin();
  };
  return {first_from(span.begin), first_from(std::max(span.begin, span.end))};
}

SourceSpan Specimen::span(TokenRange range) const {
  if (range.begin >= range.end) return {};
  return {tokens_[range.begin].span.begin, tokens_[range.end - 1].span.end};
}

std::optional<uint32_t> Specimen::closing(uint32_t token) const {
  const std::string_view open = spelling(token);
  if (open != "(" && open != "[" && open != "{") return std::nullopt;
  const std::string_view close = open == "(" ? ")" : open == "[" ? "]" : "}";
  unsigned depth = 0;
  for (uint32_t i = token; i < tokens_.size(); ++i) {
    if (spelling(i) == open) ++depth;
    if (spelling(i) == close && --depth == 0) return i;
  }
  return std::nullopt;
}

const Node* Specimen::child(const Node& node, Role role) const {
  for (const NodeId child : node.children) {
    if ((*this)[child].role == role) return &(*this)[child];
  }
  return nullptr;
}

const Node* Specimen::enclosing(const Node& node, NodeKind kind) const {
  const Node* ancestor = parent(node);
  while (ancestor != nullptr && ancestor->kind != kind) ancestor = parent(*ancestor);
  return ancestor;
}

std::span<const Node> Specimen::subtree(const Node& node) const {
  const Node* last = &node;
  while (!last->children.empty()) last = &(*this)[last->children.back()];
  return {&node, last + 1};
}

bool Specimen::is_notable(SourceSpan span) const {
  constexpr size_t finest_share = 1500;
  return span.end - span.begin >= test_case().source.size() / finest_share;
}

bool Specimen::never_ran(const Node& statement) const {
  // The trace's spans may lack the `;`, so only their starts are compared.
  const auto found = std::ranges::equal_range(trace_.statements, statement.span.begin, {},
                                              [](const Trace::Statement& entry) { return entry.span.begin; });
  return !found.empty() &&
         std::ranges::all_of(found, [](const auto& entry) { return entry.executions == 0; });
}

const Trace::Value* Specimen::value(const Node& expression) const {
  const auto found = std::ranges::equal_range(trace_.values, expression.span, {}, &Trace::Value::span);
  return found.empty() ? nullptr : &found.front();
}

Candidate Specimen::apply(std::span<const Edit* const> edits) const {
  Candidate result{test_case(), {}};
  // Outer splices before those inside them, and of two for one span, the earlier edit's.
  std::multimap<std::pair<uint32_t, uint32_t>, const Splice*> splices;
  for (const Edit* edit : edits) {
    if (edit->change) edit->change(result.test_case);
    for (const Splice& splice : edit->splices)
      splices.emplace(std::pair(splice.span.begin, ~splice.span.end), &splice);
  }
  erase_dropped(result.test_case);

  SourceWriter writer(*this);
  uint32_t next = 0;
  for (const auto& [order, splice] : splices) {
    const TokenRange replaced = range(splice->span);
    if (replaced.size() == 0 || replaced.end <= next) continue;
    writer.keep({next, replaced.begin});
    writer.insert(splice->text, std::max(next, replaced.begin));
    next = replaced.end;
  }
  writer.keep({next, static_cast<uint32_t>(tokens_.size())});
  writer.separate('\n');
  result.test_case.source = std::move(writer.source);
  result.places = std::move(writer.places);
  return result;
}

}  // namespace clobber
