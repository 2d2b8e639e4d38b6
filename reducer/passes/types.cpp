#include <map>

#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// Every spelling of a type becomes another's, in the names of conversions and in the launches too.
Edit retype(const Specimen& specimen, ElementType from, ElementType to) {
  Edit edit{.topic = from.name()};
  for (const Token& token : specimen.tokens()) {
    for (const std::string prefix : {"", "convert_", "as_"}) {
      if (specimen.text(token.span) == prefix + from.name())
        edit.splices.push_back({token.span, prefix + to.name()});
    }
  }
  edit.change = [from, to](Case& test_case) {
    for (Launch& launch : test_case.launches) {
      for (Argument& argument : launch.arguments) {
        if (argument.type != from || argument.kind == ArgumentKind::Struct ||
            argument.kind == ArgumentKind::Image)
          continue;
        argument.type = to;
        if (!argument.input.empty()) argument.input.resize(argument.size());
        argument.expected.clear();
      }
    }
  };
  return edit;
}

/// As `retype`, with vector literals cut to one element and swizzles kept within the lanes that are left.
Edit narrow(const Specimen& specimen, ElementType from, uint8_t lanes) {
  Edit edit = retype(specimen, from, {from.scalar, lanes});
  for (const Node& node : specimen.nodes()) {
    if (node.children.empty()) continue;
    const Node& first = specimen[node.children[0]];
    if ((node.kind == NodeKind::VectorLiteral || node.kind == NodeKind::InitList) && node.element == from) {
      edit.splices.push_back({{first.span.end, specimen[node.children.back()].span.end}, ""});
    } else if (node.kind == NodeKind::Swizzle && first.element == from) {
      const bool single = node.element && node.element->lanes == 1;
      edit.splices.push_back({{first.span.end, node.span.end}, lanes > 1 && single ? ".y" : ""});
    }
  }
  return edit;
}

void propose_alias_removal(const Specimen& specimen, const Node& alias, Edits& edits) {
  if (specimen.parent(alias)->children.size() != 1 || alias.span != alias.name_span) return;
  const TokenRange declaration = specimen.range(specimen.parent(alias)->span);
  const std::string type(
      specimen.text(specimen.span({declaration.begin + 1, specimen.range(alias.span).begin})));
  Edit edit{alias.span, {{specimen.parent(alias)->span, ""}}, 0.05};
  for (const Token& token : specimen.tokens()) {
    if (specimen.text(token.span) == alias.text) edit.splices.push_back({token.span, type});
  }
  edits.push_back(std::move(edit));
}

}  // namespace

/// Narrows a vector type, makes a scalar type a common one, or spells out a typedef.
void types(const Specimen& specimen, Edits& edits) {
  constexpr size_t small_case = 1000;
  if (specimen.tokens().size() > small_case) return;
  std::map<std::string, ElementType> present;
  for (const Node& node : specimen.nodes()) {
    if (node.element) present.emplace(node.element->name(), *node.element);
    if (node.kind == NodeKind::Typedef) propose_alias_removal(specimen, node, edits);
  }
  for (const auto& [name, type] : present) {
    if (type.lanes > 1) edits.push_back(narrow(specimen, type, 1));
    if (type.lanes > 2) edits.push_back(narrow(specimen, type, 2));
    const Scalar common = is_floating(type.scalar) ? Scalar::Float
                          : is_signed(type.scalar) ? Scalar::Int
                                                   : Scalar::UInt;
    if (type.lanes == 1 && type.scalar != common) edits.push_back(retype(specimen, type, {common, 1}));
  }
  std::erase_if(edits, [](const Edit& edit) { return edit.splices.empty(); });
}

}  // namespace clobber::passes
