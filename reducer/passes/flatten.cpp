#include <algorithm>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// Makes a list its first element.
void keep_first(const Specimen& specimen, const Node& list, Edit& edit) {
  if (list.kind != NodeKind::InitList || list.children.empty()) return;
  for (Splice& splice : unwrap(specimen, list.span, specimen[list.children[0]].span).splices) {
    edit.splices.push_back(std::move(splice));
  }
}

/// An array loses its first dimension, and each use its first subscript.
void propose_element(const Specimen& specimen, const Node& array, Edits& edits) {
  const uint32_t bracket = specimen.range(array.name_span).end;
  const std::optional<uint32_t> end = specimen.closing(bracket);
  if (!end) return;
  Edit edit{array.span, {{specimen.span({bracket, *end + 1}), ""}}};
  if (const Node* value = initialiser(specimen, array)) keep_first(specimen, *value, edit);
  for (const NodeId id : specimen.uses(array)) {
    const Node& use = specimen[id];
    const Node& user = *specimen.parent(use);
    if (user.kind == NodeKind::Subscript && user.children[0] == id) {
      edit.splices.push_back({{use.span.end, user.span.end}, ""});
    } else {
      edit.splices.push_back(prepend(specimen, use.span, "&"));
    }
  }
  edits.push_back(std::move(edit));
}

/// A record gives way to the type of one of its fields, which then stands for all of them.
void propose_field(const Specimen& specimen, const Node& record, const Node& field, Edits& edits) {
  const Node& declaration = *specimen.parent(record);
  const std::vector<NodeId> aliases = children_of(specimen, declaration, NodeKind::Typedef);
  if (declaration.children.size() != 1 + aliases.size()) return;
  const std::string type = declared_type(specimen, field) + " " +
                           std::string(specimen.text({field.span.begin, field.name_span.begin}));
  Edit edit{record.span, {{declaration.span, ""}}};
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    const std::string_view word = specimen.spelling(i);
    if ((word == "struct" || word == "union") && specimen.spelling(i + 1) == record.text) {
      edit.splices.push_back({specimen.span({i, i + 2}), type});
    } else if (!aliases.empty() && word == specimen[aliases[0]].text) {
      edit.splices.push_back({specimen.tokens()[i].span, type});
    }
  }
  for (const Node& node : specimen.nodes()) {
    if (node.type_class == TypeClass::Record && node.record == specimen.id(record))
      keep_first(specimen, node, edit);
    if (node.kind != NodeKind::Member || !node.referent || node.children.empty()) continue;
    if (specimen.enclosing(specimen[*node.referent], NodeKind::Record) != &record) continue;
    const Node& base = specimen[node.children[0]];
    edit.splices.push_back(
        {{base.span.end, node.span.end}, base.type_class == TypeClass::Record ? "" : "[0]"});
  }
  edits.push_back(std::move(edit));
}

}  // namespace

/// Replaces an array by one element, and a struct or union by one field.
void flatten(const Specimen& specimen, Edits& edits) {
  constexpr size_t largest_record = 40;
  for (const Node& node : specimen.nodes()) {
    const bool object = node.kind == NodeKind::Variable || node.kind == NodeKind::Field;
    if (!object || !specimen.is_notable(node.span)) continue;
    if (node.type_class == TypeClass::Array) {
      if (!specimen.uses(node).empty()) propose_element(specimen, node, edits);
    } else if (node.kind == NodeKind::Field) {
      const Node& record = *specimen.enclosing(node, NodeKind::Record);
      const bool stands_out = !specimen.uses(node).empty() || record.children.size() == 1;
      if (stands_out && specimen.range(record.span).size() <= largest_record)
        propose_field(specimen, record, node, edits);
    }
  }
}

}  // namespace clobber::passes
