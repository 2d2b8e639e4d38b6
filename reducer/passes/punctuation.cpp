#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

bool is_redundant(const Specimen& specimen, const Node& parentheses) {
  const Node& inner = without_parentheses(specimen, parentheses);
  const Node& parent = *specimen.parent(parentheses);
  return parent.kind != NodeKind::Other && !needs_parentheses(specimen, inner, parentheses);
}

bool is_address(const Node& node) {
  return node.kind == NodeKind::Unary && node.text == "&" && !node.children.empty();
}

}  // namespace

/// Says the same in fewer tokens: drops parentheses, and writes `*p` for `p[0]`, `s.f` for `(&s)->f`.
void punctuation(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (node.children.empty() || !specimen.is_notable(node.span)) continue;
    const Node& first = specimen[node.children[0]];
    const Node& bare = without_parentheses(specimen, first);
    if (node.kind == NodeKind::Parentheses && is_redundant(specimen, node)) {
      edits.push_back(unwrap(specimen, node.span, first.span));
    } else if (node.kind == NodeKind::VectorLiteral && node.children.size() == 1) {
      if (first.children.empty())
        edits.push_back(unwrap(
            specimen, specimen.span({specimen.range(first.span).begin - 1, specimen.range(node.span).end}),
            first.span));
    } else if (node.kind == NodeKind::InitList) {
      edits.push_back(replace({specimen[node.children.back()].span.end, node.span.end - 1}));
    } else if (node.kind == NodeKind::Member && is_address(bare)) {
      const Node& object = specimen[bare.children[0]];
      if (needs_parentheses(specimen, object, first)) continue;
      edits.push_back(unwrap(specimen, {node.span.begin, node.name_span.begin}, object.span, "", "."));
    } else if ((node.kind == NodeKind::Unary && node.text == "*") && is_address(bare)) {
      const Node& object = specimen[bare.children[0]];
      if (!needs_parentheses(specimen, object, node))
        edits.push_back(unwrap(specimen, node.span, object.span));
    } else if (node.kind == NodeKind::Subscript && first.type_class == TypeClass::Pointer &&
               specimen.text(specimen[node.children.back()].span) == "0") {
      if (needs_parentheses(specimen, Node{.kind = NodeKind::Unary}, node)) continue;
      edits.push_back(
          {node.span, {prepend(specimen, node.span, "*"), {{first.span.end, node.span.end}, ""}}});
    }
  }
}

}  // namespace clobber::passes
