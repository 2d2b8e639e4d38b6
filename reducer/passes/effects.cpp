#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// An async copy and its wait are each undefined without the other.
void remove_with_users(const Specimen& specimen, const Node& variable, Edits& edits) {
  if (specimen.uses(variable).empty() ||
      std::ranges::count(specimen.subtree(variable), NodeKind::Call, &Node::kind) == 0) {
    return;
  }
  std::vector<NodeId> removed{specimen.id(variable)};
  for (const NodeId use : specimen.uses(variable)) {
    const Node* user = specimen.enclosing(specimen[use], NodeKind::Expression);
    if (user == nullptr || specimen[user->children.front()].kind != NodeKind::Call) return;
    if (removed.back() != specimen.id(*user)) removed.push_back(specimen.id(*user));
  }
  edits.push_back({variable.span, remove_nodes(specimen, removed)});
}

/// An atomic is often only the way by which a wrong value reaches memory.
void store_plainly(const Specimen& specimen, const Node& call, Edits& edits) {
  if (!call.text.starts_with("atom") || call.referent || call.children.size() < 2 ||
      specimen.parent(call)->kind != NodeKind::Expression) {
    return;
  }
  const Node& pointer = specimen[call.children[0]];
  const std::string address(specimen.text(pointer.span));
  const std::string place = pointer.kind == NodeKind::Binary ? "*(" + address + ")" : "*" + address;
  edits.push_back(unwrap(specimen, call.span, specimen[call.children[1]].span, place + " = "));
}

}  // namespace

/// Removes a call's result with the calls that it is passed to, or makes an atomic a plain store.
void effects(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (!specimen.is_notable(node.span)) continue;
    if (node.kind == NodeKind::Variable) remove_with_users(specimen, node, edits);
    if (node.kind == NodeKind::Call) store_plainly(specimen, node, edits);
  }
}

}  // namespace clobber::passes
