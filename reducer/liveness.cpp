#include "reducer/liveness.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace clobber {
namespace {

bool may_be_unit(const Node& node) {
  if (node.role == Role::Init) return false;
  return node.is_statement() || node.kind == NodeKind::Function || node.kind == NodeKind::Parameter ||
         node.kind == NodeKind::Variable || node.kind == NodeKind::Typedef;
}

bool is_launched(const Case& test_case, const Node& kernel) {
  return test_case.launches.empty() ||
         std::ranges::any_of(test_case.launches, [&](const Launch& l) { return l.kernel == kernel.text; });
}

bool is_impure_built_in(const Specimen& specimen, const Node& call) {
  if (call.text.starts_with("vload") || call.text.starts_with("read_image")) return false;
  return call.type_class == TypeClass::Void || call.text.find("_group_") < call.text.find("get_") ||
         std::ranges::any_of(
             call.children,
             [&](NodeId argument) { return specimen[argument].type_class != TypeClass::Number; });
}

/// The loop or switch that a `break`, `continue` or `case` belongs to.
const Node* owner_of_jump(const Specimen& specimen, const Node& node) {
  for (const Node* up = specimen.parent(node); up != nullptr; up = specimen.parent(*up)) {
    const bool loop = up->kind == NodeKind::For || up->kind == NodeKind::While || up->kind == NodeKind::Do;
    if (loop ? node.kind != NodeKind::Case : up->kind == NodeKind::Switch && node.kind != NodeKind::Continue)
      return up;
  }
  return nullptr;
}

}  // namespace

const Node* written_operand(const Specimen& specimen, const Node& node) {
  const bool writes = node.kind == NodeKind::Assignment ||
                      (node.kind == NodeKind::Unary && (node.text == "++" || node.text == "--"));
  return writes && !node.children.empty() ? &specimen[node.children[0]] : nullptr;
}

const Node* holding_variable(const Specimen& specimen, const Node& lvalue) {
  if (lvalue.kind == NodeKind::Name && lvalue.referent) {
    const Node& variable = specimen[*lvalue.referent];
    return specimen.enclosing(variable, NodeKind::Function) != nullptr ? &variable : nullptr;
  }
  const bool part = lvalue.kind == NodeKind::Member || lvalue.kind == NodeKind::Swizzle ||
                    lvalue.kind == NodeKind::Subscript;
  if ((!part && lvalue.kind != NodeKind::Parentheses) || lvalue.children.empty()) return nullptr;
  const Node& base = specimen[lvalue.children[0]];
  return part && base.type_class == TypeClass::Pointer ? nullptr : holding_variable(specimen, base);
}

Liveness::Liveness(const Specimen& specimen) : specimen_(specimen), impure_(specimen.nodes().size()) {
  find_units();
  link_types();
  for (const Node& node : specimen.nodes()) link(node);
  live_ = mark({});
  // From here on, code that is dead already counts as staying, and so keeps what it names.
  for (uint32_t unit = 0; unit < units_.size(); ++unit) {
    const Node& node = specimen[units_[unit].node];
    if (live_[unit] == 0 && node.kind != NodeKind::Parameter && !node.children.empty())
      roots_.push_back({unit, specimen.range(node.span).begin});
  }
}

void Liveness::find_units() {
  for (const Node& node : specimen_.nodes()) {
    std::optional<uint32_t> outer;
    if (node.parent) outer = unit_of_[*node.parent];
    if (outer && (!may_be_unit(node) || units_[*outer].node != *node.parent)) {
      unit_of_.push_back(*outer);
    } else {
      unit_of_.push_back(units_.size());
      units_.push_back({specimen_.id(node), outer, {}});
    }
  }
  size_ = units_.size();
}

/// The tree does not say where types are named, so their names are looked for among the tokens.
void Liveness::link_types() {
  std::multimap<std::string_view, const Node*> types;
  for (const Node& node : specimen_.nodes()) {
    if (node.kind == NodeKind::Typedef || node.kind == NodeKind::Record || node.kind == NodeKind::Enum ||
        node.kind == NodeKind::Enumerator) {
      types.emplace(node.text, &node);
    }
  }
  if (types.empty()) return;
  std::vector<const Node*> owner(specimen_.tokens().size());
  for (const Unit& unit : units_) {
    // Even unread, a parameter is part of its function's signature, and so is its type.
    if (specimen_[unit.node].kind == NodeKind::Parameter) continue;
    const TokenRange range = specimen_.range(specimen_[unit.node].span);
    std::fill(owner.begin() + range.begin, owner.begin() + range.end, &specimen_[unit.node]);
  }
  for (uint32_t token = 0; token < owner.size(); ++token) {
    if (owner[token] == nullptr || specimen_.tokens()[token].kind != TokenKind::Word) continue;
    const auto [first, last] = types.equal_range(specimen_.spelling(token));
    for (auto type = first; type != last; ++type) add_need(*owner[token], *type->second, token);
  }
}

void Liveness::link(const Node& node) {
  const auto token = [&] { return specimen_.range(node.span).begin; };
  if (node.kind == NodeKind::Function) {
    if (node.referent) add_need(specimen_[*node.referent], node, std::nullopt);
    if (const Node* body = specimen_.child(node, Role::Body)) add_need(node, *body, std::nullopt);
    if (node.is_kernel && is_launched(specimen_.test_case(), node))
      roots_.push_back({unit_of_[specimen_.id(node)], std::nullopt});
  } else if (node.kind == NodeKind::Break || node.kind == NodeKind::Continue || node.kind == NodeKind::Case) {
    if (const Node* owner = owner_of_jump(specimen_, node)) add_need(*owner, node, token());
  } else if (node.referent) {
    add_need(node, specimen_[*node.referent],
             node.kind == NodeKind::Goto ? token() : specimen_.range(node.name_span).begin);
  }
  link_effect(node);
}

void Liveness::link_effect(const Node& node) {
  const Node* needed_by = nullptr;
  const Node* operand = written_operand(specimen_, node);
  if (node.kind == NodeKind::Return || node.kind == NodeKind::Goto || has_effect(node)) {
    needed_by = specimen_.enclosing(node, NodeKind::Function);
  } else if (operand != nullptr) {
    needed_by = holding_variable(specimen_, *operand);
  }
  if (needed_by == nullptr) return;
  const TokenRange range = specimen_.range(node.span);
  const bool infix = operand != nullptr && operand->span.begin == node.span.begin;
  add_need(*needed_by, node, infix ? specimen_.range(operand->span).end : range.begin);
}

void Liveness::add_need(const Node& from, const Node& to, std::optional<uint32_t> token) {
  units_[unit_of_[specimen_.id(from)]].needs.push_back({unit_of_[specimen_.id(to)], token});
  ++size_;
}

bool Liveness::has_effect(const Node& node) {
  if (const Node* operand = written_operand(specimen_, node)) {
    return holding_variable(specimen_, *operand) == nullptr;
  }
  if (node.kind != NodeKind::Call) return false;
  if (!node.referent) return is_impure_built_in(specimen_, node);
  std::optional<bool>& impure = impure_[*node.referent];
  if (!impure) {
    const Node& function = specimen_[*node.referent];
    impure = true;  // Ends a recursion.
    impure = specimen_.child(function, Role::Body) == nullptr ||
             std::ranges::any_of(specimen_.subtree(function), [&](const Node& n) { return has_effect(n); });
  }
  return *impure;
}

std::vector<uint8_t> Liveness::mark(std::span<const TokenRange> removed) const {
  std::vector<uint8_t> live(units_.size());
  std::vector<uint32_t> pending;
  const auto reach = [&](uint32_t unit) {
    if (std::exchange(live[unit], 1) == 0) pending.push_back(unit);
  };
  const auto is_removed = [&](uint32_t token) {
    const auto range = std::ranges::upper_bound(removed, token, {}, &TokenRange::end);
    return range != removed.end() && range->begin <= token;
  };
  const auto follow = [&](const Need& need) {
    if (live[need.unit] == 0 && (!need.token || !is_removed(*need.token))) reach(need.unit);
  };
  std::ranges::for_each(roots_, follow);
  while (!pending.empty()) {
    const Unit& unit = units_[pending.back()];
    pending.pop_back();
    if (unit.parent) reach(*unit.parent);
    std::ranges::for_each(unit.needs, follow);
  }
  return live;
}

std::vector<NodeId> Liveness::dead() const {
  std::vector<NodeId> result;
  for (size_t i = 0; i < units_.size(); ++i) {
    const Unit& unit = units_[i];
    if (live_[i] == 0 && (!unit.parent || live_[*unit.parent] != 0)) result.push_back(unit.node);
  }
  return result;
}

std::vector<NodeId> Liveness::orphans(std::span<const TokenRange> removed) const {
  const std::vector<uint8_t> live = mark(removed);
  std::vector<NodeId> result;
  for (size_t i = 0; i < units_.size(); ++i) {
    const Unit& unit = units_[i];
    if (live_[i] != 0 && live[i] == 0 && (!unit.parent || live[*unit.parent] != 0))
      result.push_back(unit.node);
  }
  return result;
}

}  // namespace clobber
