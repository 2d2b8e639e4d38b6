#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

bool is_first_assigned(const Specimen& specimen, const Node& variable) {
  if (specimen.uses(variable).empty()) return false;
  const NodeId use = specimen.uses(variable)[0];
  const Node& user = *specimen.parent(specimen[use]);
  return user.kind == NodeKind::Assignment && user.text == "=" && user.children[0] == use;
}

}  // namespace

/// Cuts an initialiser list short, or drops a variable's initialiser.
void initialisers(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (!specimen.is_notable(node.span)) continue;
    // Only where it is overwritten, or a compiler's crash could come to depend on an unset variable.
    if (const Node* value = initialiser(specimen, node);
        value != nullptr && is_first_assigned(specimen, node)) {
      const SourceSpan equals = specimen.tokens()[specimen.range(value->span).begin - 1].span;
      edits.push_back({value->span, {{{equals.begin, value->span.end}, ""}}, 2});
    }
    if (node.kind != NodeKind::InitList || node.children.empty()) continue;
    edits.push_back(replace(node.span, "{0}"));
    for (const size_t kept : {size_t{1}, node.children.size() / 2, node.children.size() - 1}) {
      if (kept == 0 || kept == node.children.size()) continue;
      edits.push_back({node.span, {{{specimen[node.children[kept - 1]].span.end, node.span.end - 1}, ""}}});
    }
  }
}

}  // namespace clobber::passes
