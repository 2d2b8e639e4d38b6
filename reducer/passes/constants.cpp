#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

bool is_replaceable(const Specimen& specimen, const Node& node) {
  if (!node.is_expression() || node.is_written || node.kind == NodeKind::InitList) return false;
  const Node& parent = *specimen.parent(node);
  if (parent.kind == NodeKind::Parentheses || parent.kind == NodeKind::Expression) return false;
  // OpenCL's named flags say more than their values.
  const std::string_view text = specimen.text(node.span);
  return !text.starts_with("CLK_") && !text.starts_with("memory_") && specimen.is_notable(node.span);
}

bool is_dereferenced(const Specimen& specimen, const Node& node) {
  const Node& parent = *specimen.parent(node);
  return parent.kind == NodeKind::Subscript || parent.kind == NodeKind::Member ||
         parent.kind == NodeKind::Unary || (parent.kind == NodeKind::Call && !parent.referent);
}

}  // namespace

/// Replaces an expression by the value that it had, by 0 or by 1.
void constants(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (!is_replaceable(specimen, node)) continue;
    const auto propose = [&](const std::string& literal, double risk) {
      edits.push_back({node.span, {substitute(specimen, node, literal)}, risk});
    };
    if (node.type_class == TypeClass::Pointer && !is_dereferenced(specimen, node)) propose("0", 1);
    if (node.type_class != TypeClass::Number) continue;
    const Trace::Value* value = specimen.value(node);
    if (value != nullptr && node.kind != NodeKind::Literal)
      propose(value->literal, value->constant ? 0.7 : 1);
    const std::string cast = node.element && node.element->lanes > 1 ? "(" + node.type + ")" : "";
    // A zero tends to let the compiler fold away the code around it.
    const double risk = node.kind == NodeKind::Literal ? 0.4 : 1;
    propose(cast + "1", risk);
    propose(cast + "0", 1.1 * risk);
  }
}

}  // namespace clobber::passes
