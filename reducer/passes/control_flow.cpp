#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

SourceSpan inside_braces(const Node& block) { return {block.span.begin + 1, block.span.end - 1}; }

/// A statement in place of the `if`, loop or label that holds it.
void propose_body(const Specimen& specimen, const Node& node, const Node& body, Edits& edits) {
  if (body.kind == NodeKind::Empty || (body.kind == NodeKind::Block && body.children.empty())) return;
  Edit edit = unwrap(specimen, node.span, body.span);
  if (specimen.never_ran(body) && !specimen.never_ran(node)) edit.risk = 1.5;
  if (const Node* init = specimen.child(node, Role::Init)) {
    const std::string start(specimen.text(init->span));
    edit = unwrap(specimen, node.span, body.span, "{" + start + (start.ends_with(';') ? "" : ";"));
    edit.splices.push_back({specimen.tokens()[specimen.range(body.span).end - 1].span, ""});
    edit.splices.back().text = std::string(specimen.text(edit.splices.back().span)) + " }";
    // Without its start, if the body has no use for it.
    edits.push_back(unwrap(specimen, node.span, body.span));
  }
  edits.push_back(std::move(edit));
}

void propose_braces(const Specimen& specimen, const Node& block, Edits& edits) {
  const Node& parent = *specimen.parent(block);
  if (!parent.is_statement() || block.children.empty()) return;
  const NodeKind first = specimen[block.children[0]].kind;
  const bool dangles = first == NodeKind::If && specimen.child(parent, Role::Else) != nullptr;
  const bool lone = block.children.size() == 1 && first != NodeKind::Declaration && !dangles;
  const bool labelled = (parent.kind == NodeKind::Label || parent.kind == NodeKind::Case) &&
                        parent.role == Role::None && first != NodeKind::Declaration;
  if (parent.kind != NodeKind::Block && !lone && !labelled) return;
  edits.push_back(unwrap(specimen, block.span, inside_braces(block)));
  edits.back().risk = 0.005;
}

/// `if (c) {} else s` becomes `if (!c) s`.
void propose_inversion(const Specimen& specimen, const Node& node, Edits& edits) {
  const Node* condition = specimen.child(node, Role::Condition);
  const Node* body = specimen.child(node, Role::Body);
  const Node* other = specimen.child(node, Role::Else);
  if (condition == nullptr || body == nullptr || other == nullptr || !body->children.empty()) return;
  const Splice drop{{body->span.begin, other->span.begin}, ""};
  edits.push_back({node.span, {drop}});
  edits.push_back({node.span, {prepend(specimen, condition->span, "!"), drop}, 0.3});
}

}  // namespace

/// Takes away one layer of control flow: a branch, a loop or part of its head, a label, a pair of braces.
void control_flow(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    if (!node.is_statement() || !specimen.is_notable(node.span)) continue;
    if (node.kind == NodeKind::Block) propose_braces(specimen, node, edits);
    if (node.kind == NodeKind::If) propose_inversion(specimen, node, edits);
    if (node.kind == NodeKind::Empty && node.role == Role::Body) {
      // A label can move on to the next statement.
      const NodeKind above = specimen.parent(node)->kind;
      if (above == NodeKind::Label || above == NodeKind::Case)
        edits.push_back({node.span, {{node.span, ""}}, 0.01});
    }
    if (node.kind == NodeKind::Label && !specimen.uses(node).empty()) continue;
    for (const NodeId id : node.children) {
      const Node& child = specimen[id];
      if (child.role == Role::Body || child.role == Role::Else) {
        propose_body(specimen, node, child, edits);
      } else if (child.role == Role::Condition) {
        const auto acts = [](const Node& n) {
          return n.kind == NodeKind::Assignment || (n.kind == NodeKind::Call && n.referent);
        };
        if (std::ranges::any_of(specimen.subtree(child), acts))
          edits.push_back(unwrap(specimen, node.span, child.span, "", ";"));
      }
      if (node.kind == NodeKind::For && child.role != Role::Body && !child.is_statement())
        edits.push_back(replace(child.span));
    }
    if (node.kind == NodeKind::Switch) {
      // The statement after one of its labels.
      for (const Node& label : specimen.subtree(node)) {
        const Node* first = label.kind == NodeKind::Case ? specimen.child(label, Role::Body) : nullptr;
        if (first != nullptr && first->kind != NodeKind::Case)
          edits.push_back(unwrap(specimen, node.span, first->span));
      }
    }
  }
}

}  // namespace clobber::passes
