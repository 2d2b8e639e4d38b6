#include <algorithm>
#include <unordered_map>

#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// Removes one declaration that nothing names: for when some dead code has to stay, or has effects.
void unused(const Specimen& specimen, Edits& edits) {
  std::unordered_map<std::string_view, unsigned> mentions;
  for (size_t i = 0; i < specimen.tokens().size(); ++i) ++mentions[specimen.spelling(i)];
  const std::vector<Launch>& launches = specimen.test_case().launches;

  for (const Node& node : specimen.nodes()) {
    if (!specimen.is_notable(node.span)) continue;
    std::vector<NodeId> removed{specimen.id(node)};
    if (node.kind == NodeKind::Function && !node.referent) {
      if (std::ranges::count(launches, node.text, &Launch::kernel) != 0) continue;
      const auto is_call = [&](NodeId use) { return specimen[use].is_expression(); };
      if (std::ranges::any_of(specimen.uses(node), is_call)) continue;
      removed.insert(removed.end(), specimen.uses(node).begin(), specimen.uses(node).end());
    } else if (node.kind == NodeKind::Record || node.kind == NodeKind::Enum) {
      if (specimen.parent(node)->children.size() != 1 || mentions[node.text] > 1) continue;
      removed = {*node.parent};
    } else if (node.kind == NodeKind::Typedef) {
      if (mentions[node.text] > 1) continue;
    } else if (node.kind == NodeKind::Variable ? !specimen.uses(node).empty()
                                               : node.kind != NodeKind::Function) {
      continue;
    }
    const auto acts = [](const Node& n) {
      return n.kind == NodeKind::Call || n.kind == NodeKind::Assignment;
    };
    const double risk = node.is_kernel || std::ranges::any_of(specimen.subtree(node), acts) ? 3 : 1;
    edits.push_back({node.span, remove_nodes(specimen, removed), risk});
  }
}

}  // namespace clobber::passes
