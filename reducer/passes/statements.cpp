#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// True for the statement that gives a function, or a statement expression, its value.
bool gives_value(const Specimen& specimen, const Node& statement) {
  const Node& block = *specimen.parent(statement);
  if (block.kind != NodeKind::Block || block.children.back() != specimen.id(statement)) return false;
  const Node& owner = *specimen.parent(block);
  return owner.is_expression() || (owner.kind == NodeKind::Function && !statement.children.empty() &&
                                   statement.kind == NodeKind::Return);
}

bool is_removable(const Specimen& specimen, const Node& node) {
  return node.is_statement() && node.kind != NodeKind::Declaration &&
         !specimen.parent(node)->is_expression() && !gives_value(specimen, node);
}

/// The halves of a run of statements, the halves of those, and so on.
void propose_runs(const Specimen& specimen, std::span<const NodeId> run, Edits& edits) {
  if (run.size() < 3) return;
  const SourceSpan span{specimen[run.front()].span.begin, specimen[run.back()].span.end};
  if (!specimen.is_notable(span)) return;
  edits.push_back({span, remove_nodes(specimen, {run.begin(), run.end()})});
  propose_runs(specimen, run.first(run.size() / 2), edits);
  propose_runs(specimen, run.subspan(run.size() / 2), edits);
}

}  // namespace

/// Removes a statement or a run of them. Declarations stay until they are dead.
void statements(const Specimen& specimen, Edits& edits) {
  for (const Node& node : specimen.nodes()) {
    const Node* block = specimen.parent(node);
    const bool in_kernel = block != nullptr && block->parent && specimen.parent(*block)->is_kernel;
    if (!in_kernel && !specimen.is_notable(node.span)) continue;
    if (is_removable(specimen, node))
      edits.push_back({node.span, remove_nodes(specimen, {specimen.id(node)})});
    if (node.kind == NodeKind::Block) {
      std::vector<NodeId> run = node.children;
      std::erase_if(run, [&](NodeId child) { return !is_removable(specimen, specimen[child]); });
      propose_runs(specimen, run, edits);
    }
  }
}

}  // namespace clobber::passes
