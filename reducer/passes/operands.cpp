#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// True where the value is thrown away, so that its type is free.
bool takes_any_type(const Specimen& specimen, const Node& place) {
  const Node& parent = *specimen.parent(place);
  return parent.kind == NodeKind::Expression && !specimen.parent(*specimen.parent(parent))->is_expression();
}

bool acts(const Node& node) {
  return node.kind == NodeKind::Call || node.kind == NodeKind::Assignment || node.text == "++" ||
         node.text == "--";
}

bool can_stand_for(const Specimen& specimen, const Node& inner, const Node& place) {
  if (!inner.is_expression() || inner.kind == NodeKind::Parentheses || inner.kind == NodeKind::InitList)
    return false;
  if (takes_any_type(specimen, place)) return acts(inner);
  if (inner.kind == NodeKind::Literal && !inner.text.starts_with("CLK_")) return false;
  if (place.is_written && !inner.is_written && inner.kind != NodeKind::Name) return false;
  return is_compatible(inner, place);
}

/// The nearest expressions below `node` that could stand for `place`.
void collect(const Specimen& specimen, const Node& node, const Node& place, std::vector<const Node*>& found) {
  for (const NodeId id : node.children) {
    const Node& child = specimen[id];
    // The statements of a statement expression use its variables.
    if (child.is_statement() && child.kind != NodeKind::Block && child.kind != NodeKind::Declaration)
      continue;
    if (can_stand_for(specimen, child, place)) {
      found.push_back(&child);
    } else {
      collect(specimen, child, place, found);
    }
  }
}

/// The largest few, as a vector literal or a long call has many.
std::vector<const Node*> stand_ins(const Specimen& specimen, const Node& node, const Node& place) {
  constexpr size_t most = 4;
  std::vector<const Node*> found;
  collect(specimen, node, place, found);
  std::ranges::sort(found, std::greater(), [](const Node* n) { return n->span.end - n->span.begin; });
  found.resize(std::min(found.size(), most));
  return found;
}

void propose(const Specimen& specimen, const Node& place, const Node& inner, Edits& edits) {
  const bool wrap = needs_parentheses(specimen, inner, place);
  edits.push_back(unwrap(specimen, place.span, inner.span, wrap ? "(" : "", wrap ? ")" : ""));
}

}  // namespace

/// Replaces an expression by one from inside it.
void operands(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (!node.is_expression() || node.kind == NodeKind::Parentheses || node.kind == NodeKind::InitList)
      continue;
    if (!specimen.is_notable(node.span)) continue;
    std::vector<const Node*> inner = stand_ins(specimen, node, node);
    for (const Node* operand : inner) propose(specimen, node, *operand, edits);
    // Down the largest operands, so that a deep expression does not take a step for each level.
    for (unsigned depth = 2; !inner.empty() && depth <= 16; ++depth) {
      inner = stand_ins(specimen, *inner[0], node);
      if (!inner.empty() && (depth == 2 || depth == 4 || depth == 16))
        propose(specimen, node, *inner[0], edits);
    }
    if (node.kind == NodeKind::VectorLiteral && node.children.size() > 1) {
      for (const NodeId id : {node.children.front(), node.children.back()}) {
        const Node& element = specimen[id];
        if (!element.element || element.element->lanes != 1) continue;
        edits.push_back(unwrap(specimen, node.span, element.span, "(" + node.type + ")(", ")"));
      }
    }
  }
}

}  // namespace clobber::passes
