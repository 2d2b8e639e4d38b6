#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// Removes, at once, every statement that never ran.
void unexecuted(const Specimen& specimen, Edits& edits) {
  std::vector<NodeId> idle;
  const std::vector<Node>& nodes = specimen.nodes();
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    // A declaration that is jumped over may be used, and a label may be reached from outside.
    if (!node.is_statement() || node.kind == NodeKind::Declaration || !specimen.never_ran(node)) continue;
    const std::span<const Node> inside = specimen.subtree(node);
    const auto is_entry = [&](const Node& n) {
      return (n.kind == NodeKind::Label || n.kind == NodeKind::Case) && !specimen.never_ran(n);
    };
    if (std::ranges::any_of(inside, is_entry)) continue;
    idle.push_back(id);
    id += inside.size() - 1;
  }
  edits.push_back({.splices = remove_nodes(specimen, idle), .topic = "unexecuted"});
}

}  // namespace clobber::passes
