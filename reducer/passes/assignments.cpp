#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// The first use of the variable after the statement, if that use reads it.
const Node* next_read(const Specimen& specimen, const Node& variable, const Node& statement) {
  for (const NodeId id : specimen.uses(variable)) {
    const Node& use = specimen[id];
    if (use.span.begin < statement.span.end) continue;
    if (!use.is_written) return &use;
    // In `x = x + 1` the read comes first.
    if (specimen.parent(use)->text != "=") return nullptr;
  }
  return nullptr;
}

void propose_forwarding(const Specimen& specimen, const Node& assignment, Edits& edits) {
  const Node& statement = *specimen.parent(assignment);
  const Node& target = specimen[assignment.children[0]];
  if (statement.kind != NodeKind::Expression || target.kind != NodeKind::Name || !target.referent) return;
  const Node* read = next_read(specimen, specimen[*target.referent], statement);
  if (read == nullptr) return;
  const Node& value = specimen[assignment.children[1]];
  const std::string text(specimen.text(value.span));
  Edit edit{.subject = statement.span, .splices = remove_nodes(specimen, {specimen.id(statement)})};
  if (assignment.text == "=") {
    edit.splices.push_back(substitute(specimen, *read, value, text));
  } else {
    const Node sum{.kind = NodeKind::Binary, .text = assignment.text.substr(0, assignment.text.size() - 1)};
    const bool bare = value.kind > NodeKind::Conditional || value.kind < NodeKind::Binary;
    edit.splices.push_back(substitute(specimen, *read, sum,
                                      target.text + " " + sum.text + " " + (bare ? text : "(" + text + ")")));
  }
  edits.push_back(std::move(edit));
}

}  // namespace

/// Moves an assigned value to where it is next read, or makes `x += y` a plain `x = y`.
void assignments(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (node.kind != NodeKind::Assignment || node.children.size() != 2 || !specimen.is_notable(node.span))
      continue;
    propose_forwarding(specimen, node, edits);
    if (node.text != "=") {
      edits.push_back(
          replace({specimen[node.children[0]].span.end, specimen[node.children[1]].span.begin}, "="));
      edits.back().risk = 3;
    }
  }
}

}  // namespace clobber::passes
