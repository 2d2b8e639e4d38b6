#include "reducer/rewrite.hpp"

#include <algorithm>
#include <map>

#include "corpus/text.hpp"

namespace clobber {
namespace {

// How tightly expressions bind. The binary operators lie between `Choice` and `Prefix`.
enum Precedence : uint8_t {
  Comma,
  Assign,
  Choice,
  Or,
  And,
  Equality = 8,
  Order,
  Sum = 11,
  Product,
  Prefix,
  Postfix
};

unsigned binary_precedence(std::string_view op) {
  constexpr auto levels = names("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %");
  for (unsigned level = 0; level < levels.size(); ++level) {
    if (std::ranges::count(split_words(levels[level]), op) != 0) return Or + level;
  }
  return Comma;
}

unsigned precedence(const Node& node) {
  switch (node.kind) {
    case NodeKind::Binary: return binary_precedence(node.text);
    case NodeKind::Assignment: return Assign;
    case NodeKind::Conditional: return Choice;
    case NodeKind::Unary:
    case NodeKind::Cast:
    case NodeKind::VectorLiteral: return Prefix;
    default: return Postfix;
  }
}

bool needs_parentheses_as_operand(const Node& inner, const Node& binary, bool left) {
  const unsigned own = precedence(inner);
  const unsigned outer = precedence(binary);
  if (outer == Comma) return own == Comma && !left;
  if (own >= Prefix) return inner.kind == NodeKind::Unary && inner.text == "!" && left && outer > And;
  const bool compares = outer == Equality || outer == Order;
  if (own == outer) return !left || compares;
  // Only the mixtures that every reader knows, and no compiler warns of, go bare.
  const bool familiar =
      (outer == Sum && own == Product) || (compares && own >= Sum) || (outer <= And && own >= Equality);
  return !familiar;
}

Splice remove_statement(const Specimen& specimen, const Node& node) {
  const Node* parent = specimen.parent(node);
  if (parent == nullptr || parent->kind == NodeKind::Block || parent->kind == NodeKind::Record)
    return {node.span, ""};
  if (node.role == Role::Else) return {{specimen.child(*parent, Role::Body)->span.end, node.span.end}, ""};
  const bool labelled = parent->kind == NodeKind::Label || parent->kind == NodeKind::Case;
  return {node.span, labelled || node.role == Role::Init ? ";" : "{}"};
}

bool is_declarator(const Node& node) {
  return node.kind == NodeKind::Variable || node.kind == NodeKind::Field || node.kind == NodeKind::Typedef;
}

void remove_declarators(const Specimen& specimen, const Node& declaration, const std::vector<NodeId>& removed,
                        std::vector<Splice>& splices) {
  std::vector<NodeId> list = declaration.children;
  std::erase_if(list, [&](NodeId child) { return !is_declarator(specimen[child]); });
  std::vector<size_t> positions;
  for (size_t i = 0; i < list.size(); ++i) {
    if (std::ranges::count(removed, list[i]) != 0) positions.push_back(i);
  }
  if (positions.size() == declaration.children.size()) {
    splices.push_back(remove_statement(specimen, declaration));
  } else if (positions.size() == list.size()) {
    // The record or enum that it defines stays.
    splices.push_back({{declaration.span.begin, specimen[declaration.children[0]].span.begin}, ""});
    remove_items(specimen, list, positions, splices);
  } else {
    remove_items(specimen, list, positions, splices);
  }
}

}  // namespace

Edit replace(SourceSpan span, std::string text) { return {span, {{span, std::move(text)}}}; }

Edit unwrap(const Specimen& specimen, SourceSpan outer, SourceSpan inner, const std::string& before,
            const std::string& after) {
  const TokenRange all = specimen.range(outer);
  const TokenRange kept = specimen.range(inner);
  // Text can only take the place of tokens.
  if ((!before.empty() && all.begin == kept.begin) || (!after.empty() && all.end == kept.end)) {
    return replace(outer, before + std::string(specimen.text(inner)) + after);
  }
  return {outer, {{{outer.begin, inner.begin}, before}, {{inner.end, outer.end}, after}}};
}

Splice prepend(const Specimen& specimen, SourceSpan span, const std::string& text) {
  const SourceSpan first = specimen.tokens()[specimen.range(span).begin].span;
  return {first, text + " " + std::string(specimen.text(first))};
}

std::vector<Splice> remove_nodes(const Specimen& specimen, const std::vector<NodeId>& nodes) {
  std::vector<Splice> splices;
  std::map<NodeId, std::vector<NodeId>> declarators;
  for (const NodeId id : nodes) {
    const Node& node = specimen[id];
    const Node* parent = specimen.parent(node);
    if (is_declarator(node)) {
      declarators[*node.parent].push_back(id);
    } else if (parent == nullptr || (node.is_statement() && parent->kind != NodeKind::Function)) {
      splices.push_back(remove_statement(specimen, node));
    }
  }
  for (const auto& [declaration, removed] : declarators) {
    remove_declarators(specimen, specimen[declaration], removed, splices);
  }
  std::erase_if(splices,
                [&](const Splice& s) { return lex(s.text).size() >= specimen.range(s.span).size(); });
  return splices;
}

void remove_items(const Specimen& specimen, const std::vector<NodeId>& list,
                  const std::vector<size_t>& positions, std::vector<Splice>& splices) {
  for (size_t i = 0; i < positions.size() && positions[i] < list.size(); ++i) {
    const size_t position = positions[i];
    SourceSpan span = specimen[list[position]].span;
    // The comma before it, unless all the items before it go too.
    if (position != i) {
      span.begin = specimen[list[position - 1]].span.end;
    } else if (position + 1 < list.size()) {
      span.end = specimen[list[position + 1]].span.begin;
    }
    splices.push_back({span, ""});
  }
}

std::string spliced_text(const Specimen& specimen, SourceSpan span, std::vector<Splice> splices) {
  std::ranges::sort(splices, {}, &Splice::span);
  std::string text;
  for (const Splice& splice : splices) {
    if (splice.span.begin < span.begin || splice.span.end > span.end) continue;
    text.append(specimen.text({span.begin, splice.span.begin})).append(" " + splice.text + " ");
    span.begin = splice.span.end;
  }
  return text.append(specimen.text(span));
}

std::vector<NodeId> children_of(const Specimen& specimen, const Node& node, NodeKind kind) {
  std::vector<NodeId> children = node.children;
  std::erase_if(children, [&](NodeId child) { return specimen[child].kind != kind; });
  return children;
}

const Node* initialiser(const Specimen& specimen, const Node& variable) {
  if (variable.kind != NodeKind::Variable || variable.children.empty()) return nullptr;
  const Node& last = specimen[variable.children.back()];
  return last.is_expression() ? &last : nullptr;
}

const Node& without_parentheses(const Specimen& specimen, const Node& expression) {
  const bool wrapped = expression.kind == NodeKind::Parentheses && expression.children.size() == 1;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): nodes live in the specimen.
  return wrapped ? without_parentheses(specimen, specimen[expression.children[0]]) : expression;
}

std::string declared_type(const Specimen& specimen, const Node& declarator) {
  const Node& declaration = *specimen.parent(declarator);
  const Node& first = specimen[declaration.children[0]];
  if (!is_declarator(first)) return first.type;
  return std::string(specimen.text({declaration.span.begin, first.span.begin}));
}

bool needs_parentheses(const Specimen& specimen, const Node& inner, const Node& place) {
  const unsigned own = precedence(inner);
  const Node* parent = specimen.parent(place);
  if (parent == nullptr) return false;
  const bool first = parent->children[0] == specimen.id(place);
  switch (parent->kind) {
    case NodeKind::Binary: return needs_parentheses_as_operand(inner, *parent, first);
    case NodeKind::Assignment: return own < (first ? Prefix : Assign);
    case NodeKind::Conditional:
      return own <= Choice || (first && own > And && own < Prefix && own != Equality && own != Order);
    case NodeKind::Unary: return own < (parent->span.begin == place.span.begin ? Postfix : Prefix);
    case NodeKind::Cast:
      // After a vector type, a `(` would be read as the start of a literal.
      if (parent->element && parent->element->lanes > 1)
        return !inner.children.empty() && inner.kind != NodeKind::Call;
      return own < Prefix;
    case NodeKind::Other: return own < Postfix;
    case NodeKind::Subscript:
    case NodeKind::Member:
    case NodeKind::Swizzle: return first && own < Postfix;
    case NodeKind::Call:
    case NodeKind::VectorLiteral:
    case NodeKind::InitList:
    case NodeKind::Variable: return own == Comma;
    default: return place.role == Role::Condition && own == Assign;
  }
}

Splice substitute(const Specimen& specimen, const Node& place, const Node& inner, const std::string& text) {
  return {place.span, needs_parentheses(specimen, inner, place) ? "(" + text + ")" : text};
}

Splice substitute(const Specimen& specimen, const Node& place, const std::string& literal) {
  const bool prefixed = literal.starts_with('(') || literal.starts_with('-');
  return substitute(specimen, place, Node{.kind = prefixed ? NodeKind::Cast : NodeKind::Literal}, literal);
}

bool is_compatible(const Node& one, const Node& other) {
  if (one.type == other.type) return true;
  if (one.type_class != TypeClass::Number || other.type_class != TypeClass::Number) return false;
  const auto is_scalar = [](const Node& node) { return !node.element || node.element->lanes == 1; };
  return is_scalar(one) && is_scalar(other);
}

}  // namespace clobber
