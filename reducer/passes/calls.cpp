#include <algorithm>
#include <set>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// The statement, directly in a block, that the call is part of.
const Node* host_statement(const Specimen& specimen, const Node& call) {
  const Node* node = &call;
  while (node->parent && specimen.parent(*node)->kind != NodeKind::Block) node = specimen.parent(*node);
  return node->parent ? node : nullptr;
}

/// The text of a function's body as it would read in the caller.
class Inlining {
 public:
  Inlining(const Specimen& specimen, const Node& function, const Node& call) : specimen_(specimen) {
    if (const Node* caller = specimen.enclosing(call, NodeKind::Function)) {
      for (const Node& node : specimen.subtree(*caller)) names_.insert(node.text);
    }
    const std::vector<NodeId> parameters = children_of(specimen, function, NodeKind::Parameter);
    for (size_t i = 0; i < parameters.size(); ++i) bind(specimen[parameters[i]], specimen[call.children[i]]);
    for (const Node& node : specimen.subtree(function)) {
      if (node.kind == NodeKind::Variable) rename(node);
    }
  }

  const std::string& declarations() const { return declarations_; }
  std::string text(SourceSpan span) const { return spliced_text(specimen_, span, splices_); }

 private:
  void bind(const Node& parameter, const Node& argument) {
    const std::vector<NodeId>& uses = specimen_.uses(parameter);
    const std::string value(specimen_.text(argument.span));
    const bool written = std::ranges::any_of(uses, [&](NodeId use) { return specimen_[use].is_written; });
    if (written || (uses.size() > 1 && specimen_.range(argument.span).size() > 3)) {
      rename(parameter);
      declarations_ += text(parameter.span) + " = " + value + "; ";
    } else {
      for (const NodeId use : uses)
        splices_.push_back(substitute(specimen_, specimen_[use], argument, value));
    }
  }

  void rename(const Node& variable) {
    std::string name = variable.text;
    while (names_.contains(name)) name += '_';
    splices_.push_back({variable.name_span, name});
    for (const NodeId use : specimen_.uses(variable)) splices_.push_back({specimen_[use].span, name});
  }

  const Specimen& specimen_;
  std::set<std::string> names_;
  std::vector<Splice> splices_;
  std::string declarations_;
};

/// False if the call cannot be inlined.
bool inline_call(const Specimen& specimen, const Node& function, const Node& call, Edit& edit) {
  const Node& body = *specimen.child(function, Role::Body);
  const Node* host = host_statement(specimen, call);
  if (host == nullptr || call.children.size() != children_of(specimen, function, NodeKind::Parameter).size())
    return false;
  const Inlining inlining(specimen, function, call);
  const Node* last = body.children.empty() ? nullptr : &specimen[body.children.back()];
  const bool returns = last != nullptr && last->kind == NodeKind::Return;
  const std::string steps =
      inlining.declarations() +
      inlining.text({body.span.begin + 1, returns ? last->span.begin : body.span.end - 1});

  const Node& user = *specimen.parent(call);
  if (user.kind == NodeKind::Expression) {
    edit.splices.push_back({user.span, "{" + steps + "}"});
    return true;
  }
  if (!returns || last->children.empty()) return false;
  const Node& result = specimen[last->children[0]];
  edit.splices.push_back(substitute(specimen, call, result, inlining.text(result.span)));
  if (!lex(steps).empty()) edit.splices.push_back(prepend(specimen, host->span, steps));
  return true;
}

}  // namespace

/// Replaces the few calls of a function by its body.
void calls(const Specimen& specimen, Edits& edits) {
  // What was learned about a large body would be lost in the move.
  constexpr size_t largest_function = 150;
  constexpr size_t most_uses = 4;
  for (const Node& function : specimen.nodes()) {
    if (function.kind != NodeKind::Function || specimen.child(function, Role::Body) == nullptr) continue;
    const std::vector<NodeId>& uses = specimen.uses(function);
    if (uses.empty() || uses.size() > most_uses || specimen.range(function.span).size() > largest_function)
      continue;
    Edit edit{.subject = function.span, .splices = {{function.span, ""}}};
    const auto inlined = [&](NodeId id) {
      const Node& use = specimen[id];
      if (use.kind == NodeKind::Function) edit.splices.push_back({use.span, ""});
      return use.kind == NodeKind::Function ||
             (use.kind == NodeKind::Call && inline_call(specimen, function, use, edit));
    };
    if (std::ranges::all_of(uses, inlined)) edits.push_back(std::move(edit));
  }
}

}  // namespace clobber::passes
