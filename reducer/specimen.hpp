#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "oracle/compare.hpp"
#include "oracle/syntax.hpp"
#include "reducer/edit.hpp"
#include "reducer/tokens.hpp"

namespace clobber {

/// What a failing test says about where to look.
struct Clues {
  /// The failure does not depend on what the kernel computes.
  bool in_compiler = false;
  /// The launch that failed.
  std::optional<unsigned> launch;
  std::optional<Difference> difference;
};

/// Indices into a list of tokens; `end` is one past the last.
struct TokenRange {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t size() const { return end - begin; }
  auto operator<=>(const TokenRange&) const = default;
};

/// A case on its way through the search.
struct Candidate {
  Case test_case;
  /// For each token, the index of the token of the first case that it descends from. They never fall, and
  /// they let what was learned about a piece of code outlive edits around it.
  std::vector<uint32_t> places;
};

/// The smallest failing case so far and all that is known about it: what a pass looks at.
class Specimen {
 public:
  /// `tree` is empty for source that does not compile, and `trace` for a case that was not evaluated.
  explicit Specimen(Candidate candidate, SyntaxTree tree = {}, Trace trace = {}, Clues clues = {});

  const Case& test_case() const { return candidate_.test_case; }
  const Clues& clues() const { return clues_; }

  const std::vector<Token>& tokens() const { return tokens_; }
  const std::vector<uint32_t>& places() const { return candidate_.places; }
  std::string_view text(SourceSpan span) const { return slice(test_case().source, span); }
  /// Empty for an index outside the list.
  std::string_view spelling(size_t token) const;
  /// The tokens that start inside the span.
  TokenRange range(SourceSpan span) const;
  SourceSpan span(TokenRange range) const;
  /// The index of the bracket that closes the one at `token`.
  std::optional<uint32_t> closing(uint32_t token) const;

  const std::vector<Node>& nodes() const { return tree_.nodes; }
  const Node& operator[](NodeId id) const { return tree_.nodes[id]; }
  NodeId id(const Node& node) const { return &node - tree_.nodes.data(); }
  const Node* parent(const Node& node) const { return node.parent ? &(*this)[*node.parent] : nullptr; }
  const Node* child(const Node& node, Role role) const;
  /// The nearest ancestor of that kind.
  const Node* enclosing(const Node& node, NodeKind kind) const;
  /// The node and all below it, parents first.
  std::span<const Node> subtree(const Node& node) const;
  /// The nodes whose referent this is, in source order.
  const std::vector<NodeId>& uses(const Node& node) const { return uses_[id(node)]; }
  /// False for code so small a part of a large program that an edit to it can wait.
  bool is_notable(SourceSpan span) const;

  /// True if the trace shows that the statement never began.
  bool never_ran(const Node& statement) const;
  const Trace::Value* value(const Node& expression) const;

  /// The case after the edits. A splice that lies inside another is left out.
  Candidate apply(std::span<const Edit* const> edits) const;

  /// Asks the evaluator whether the element that the target gets wrong has the same right value in another
  /// case. Unset if no element is wrong.
  std::function<bool(Case)> keeps_wrong_element;

 private:
  Candidate candidate_;
  std::vector<Token> tokens_;
  SyntaxTree tree_;
  Trace trace_;
  Clues clues_;
  std::vector<std::vector<NodeId>> uses_;
};

}  // namespace clobber
