#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// Removes the variable, unless it is a parameter, and puts `make(use)` in place of each use.
template <class Make>
Edit replace_uses(const Specimen& specimen, const Node& variable, Make make) {
  Edit edit{variable.span, remove_nodes(specimen, {specimen.id(variable)})};
  for (const NodeId use : specimen.uses(variable)) edit.splices.push_back(make(specimen[use]));
  return edit;
}

}  // namespace

/// Replaces a variable that is never assigned to by its initialiser, or by a constant.
void variables(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (node.kind != NodeKind::Variable && node.kind != NodeKind::Parameter) continue;
    const std::vector<NodeId>& uses = specimen.uses(node);
    if (uses.empty() || !specimen.is_notable(node.span)) continue;
    if (std::ranges::any_of(uses, [&](NodeId use) { return specimen[use].is_written; })) continue;

    const Node* value = initialiser(specimen, node);
    if (value != nullptr && value->kind != NodeKind::InitList && uses.size() <= 8) {
      const std::string text(specimen.text(value->span));
      edits.push_back(replace_uses(specimen, node,
                                   [&](const Node& use) { return substitute(specimen, use, *value, text); }));
    }
    if (node.type_class != TypeClass::Number || (uses.size() == 1 && value != nullptr)) continue;
    const Trace::Value* seen = specimen.value(specimen[uses[0]]);
    const std::string literal = seen != nullptr ? seen->literal : "(" + node.type + ")1";
    edits.push_back(
        replace_uses(specimen, node, [&](const Node& use) { return substitute(specimen, use, literal); }));
    edits.back().risk = 6;
  }
}

}  // namespace clobber::passes
