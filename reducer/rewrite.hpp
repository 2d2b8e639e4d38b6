#pragma once

#include <string>
#include <vector>

#include "reducer/specimen.hpp"

// The pieces that passes make their edits from.
namespace clobber {

Edit replace(SourceSpan span, std::string text = {});

/// Replaces `outer` by the `inner` that lies in it, between `before` and `after`.
Edit unwrap(const Specimen& specimen, SourceSpan outer, SourceSpan inner, const std::string& before = {},
            const std::string& after = {});

/// Puts text in front of the span.
Splice prepend(const Specimen& specimen, SourceSpan span, const std::string& text);

/// Removes statements or declarations, along with what would be left dangling: an `else`, a comma, the
/// type of a last declarator. Skips those that cannot go.
std::vector<Splice> remove_nodes(const Specimen& specimen, const std::vector<NodeId>& nodes);

/// Removes the items at the given rising positions from a list with commas between its items.
void remove_items(const Specimen& specimen, const std::vector<NodeId>& list,
                  const std::vector<size_t>& positions, std::vector<Splice>& splices);

/// The text of the span with those of the splices that lie inside it made.
std::string spliced_text(const Specimen& specimen, SourceSpan span, std::vector<Splice> splices);

/// The children of one kind.
std::vector<NodeId> children_of(const Specimen& specimen, const Node& node, NodeKind kind);
const Node* initialiser(const Specimen& specimen, const Node& variable);
const Node& without_parentheses(const Specimen& specimen, const Node& expression);
/// The type in front of a variable's, field's or typedef's declarator, without a record's body.
std::string declared_type(const Specimen& specimen, const Node& declarator);

/// True if `inner` would be misread, or draw a warning, if it stood bare where `place` does.
bool needs_parentheses(const Specimen& specimen, const Node& inner, const Node& place);
/// Puts the text of an expression that is shaped like `inner` where `place` is.
Splice substitute(const Specimen& specimen, const Node& place, const Node& inner, const std::string& text);
/// Puts a literal, as the trace spells it, where `place` is.
Splice substitute(const Specimen& specimen, const Node& place, const std::string& literal);

/// True if a value of one's type can stand for one of the other's.
bool is_compatible(const Node& one, const Node& other);

}  // namespace clobber
