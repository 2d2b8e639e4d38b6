#include "reducer/liveness.hpp"
#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// Removes the stores that the wrong element does not depend on, which leaves dead all that only they need.
void slice(const Specimen& specimen, Edits& edits) {
  // Each store costs an evaluation.
  constexpr size_t most_stores = 12;
  if (!specimen.keeps_wrong_element) return;
  std::vector<NodeId> stores;
  for (const Node& node : specimen.nodes()) {
    if (node.kind != NodeKind::Expression || node.children.empty() || specimen.never_ran(node)) continue;
    const Node* target = written_operand(specimen, specimen[node.children[0]]);
    if (target != nullptr && holding_variable(specimen, *target) == nullptr)
      stores.push_back(specimen.id(node));
  }
  if (stores.size() < 2) return;
  // A kernel writes its results last.
  if (stores.size() > most_stores) stores.erase(stores.begin(), stores.end() - most_stores);
  for (const NodeId store : stores) {
    Edit edit{specimen[store].span, remove_nodes(specimen, {store})};
    const Edit* one = &edit;
    if (specimen.keeps_wrong_element(specimen.apply({&one, 1}).test_case)) edits.push_back(std::move(edit));
  }
}

}  // namespace clobber::passes
