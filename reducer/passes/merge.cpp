#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

bool is_variable(const Node& node) {
  return node.kind == NodeKind::Variable || node.kind == NodeKind::Parameter;
}

bool is_visible(const Specimen& specimen, const Node& variable, const Node& place) {
  const Node* scope = specimen.parent(variable);
  if (variable.kind == NodeKind::Variable) scope = specimen.parent(*scope);
  return variable.span.end <= place.span.begin && scope != nullptr && place.span.end <= scope->span.end;
}

/// A pointer to `const` can give way to a pointer to the same type without it.
bool can_replace(const Node& kept, const Node& gone) {
  std::string type = gone.type;
  if (const size_t at = type.find("const "); at != std::string::npos) type.erase(at, 6);
  return is_compatible(kept, gone) || kept.type == type;
}

Edit merge_into(const Specimen& specimen, const Node& gone, const Node& kept) {
  Edit edit{gone.span, remove_nodes(specimen, {specimen.id(gone)})};
  for (const NodeId use : specimen.uses(gone)) edit.splices.push_back({specimen[use].span, kept.text});
  return edit;
}

}  // namespace

/// In a small case, makes one variable do the work of another, or of an expression.
void merge(const Specimen& specimen, Edits& edits) {
  constexpr size_t small_case = 200;
  constexpr unsigned most_partners = 2;
  if (specimen.tokens().size() > small_case) return;
  for (const Node& node : specimen.nodes()) {
    const bool used = is_variable(node) && !specimen.uses(node).empty();
    const bool leaf = node.kind == NodeKind::Call || node.kind == NodeKind::Subscript;
    if (!used && !leaf) continue;
    const Node& place = used ? specimen[specimen.uses(node)[0]] : node;
    unsigned partners = 0;
    for (const Node& kept : specimen.nodes()) {
      if (!is_variable(kept) || &kept == &node || specimen.uses(kept).empty()) continue;
      if (!is_visible(specimen, kept, place) || !can_replace(kept, node)) continue;
      edits.push_back(used ? merge_into(specimen, node, kept) : replace(node.span, kept.text));
      if (leaf) edits.back().risk = 2;
      if (++partners == most_partners) break;
    }
  }
}

}  // namespace clobber::passes
