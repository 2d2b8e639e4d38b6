#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

Edit drop_parameters(const Specimen& specimen, const Node& function, const std::vector<size_t>& positions) {
  // One subject for all of a function's: two edits to one list would quarrel over its commas.
  Edit edit{function.name_span};
  remove_items(specimen, children_of(specimen, function, NodeKind::Parameter), positions, edit.splices);
  for (const NodeId id : specimen.uses(function)) {
    const Node& use = specimen[id];
    const bool call = use.kind == NodeKind::Call;
    remove_items(specimen, call ? use.children : children_of(specimen, use, NodeKind::Parameter), positions,
                 edit.splices);
  }
  edit.change = [name = function.text, positions](Case& test_case) {
    for (Launch& launch : test_case.launches) {
      for (const size_t position : positions) {
        if (launch.kernel == name && position < launch.arguments.size()) launch.arguments[position].count = 0;
      }
    }
  };
  return edit;
}

void propose_void_result(const Specimen& specimen, const Node& function, Edits& edits) {
  if (function.type_class != TypeClass::Number) return;
  const auto result_type = [&](const Node& declared) {
    return Splice{specimen.tokens()[specimen.range(declared.name_span).begin - 1].span, "void"};
  };
  Edit edit{result_type(function).span, {result_type(function)}, 5};
  for (const NodeId id : specimen.uses(function)) {
    const Node& use = specimen[id];
    if (use.kind == NodeKind::Function) {
      edit.splices.push_back(result_type(use));
    } else if (specimen.parent(use)->kind != NodeKind::Expression) {
      return;
    }
  }
  for (const Node& node : specimen.subtree(function)) {
    if (node.kind != NodeKind::Return) continue;
    edit.splices.push_back(
        {node.span, node.span.end == specimen.tokens()[specimen.range(function.span).end - 2].span.end
                        ? ""
                        : "return;"});
  }
  edits.push_back(std::move(edit));
}

}  // namespace

/// Drops unused parameters with their arguments, and a result that no caller uses.
void parameters(const Specimen& specimen, Edits& edits) {
  for (const Node& function : specimen.nodes()) {
    if (function.kind != NodeKind::Function || specimen.child(function, Role::Body) == nullptr) continue;
    const std::vector<NodeId> all = children_of(specimen, function, NodeKind::Parameter);
    std::vector<size_t> unused;
    for (size_t i = 0; i < all.size(); ++i) {
      if (specimen.uses(specimen[all[i]]).empty()) unused.push_back(i);
    }
    if (unused.size() > 1) edits.push_back(drop_parameters(specimen, function, unused));
    for (const size_t position : unused) edits.push_back(drop_parameters(specimen, function, {position}));
    propose_void_result(specimen, function, edits);
  }
}

}  // namespace clobber::passes
