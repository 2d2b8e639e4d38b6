#include "tools/campaign/mutate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "corpus/earlier_builds.hpp"

namespace clobber {
namespace {

constexpr uint64_t most_steps = 50'000'000;

/// False in every launch that Clobber runs, which no compiler can know.
constexpr auto never =
    std::to_array<std::string_view>({"get_global_id(0) > 0x70000000", "get_num_groups(0) > 0x70000000",
                                     "get_group_id(0) == 0x70000000", "(int)get_global_size(0) < 0"});
constexpr auto fillers = std::to_array<std::string_view>(
    {"for (;;) {}", "barrier(CLK_LOCAL_MEM_FENCE);", "while (get_local_id(0)) barrier(CLK_GLOBAL_MEM_FENCE);",
     "return;", "break;", "continue;"});

bool is_replaceable(const SyntaxTree& tree, const Node& node) {
  if (!node.is_statement() || !node.parent || node.role == Role::Init || node.role == Role::Step)
    return false;
  const NodeKind outer = tree.nodes[*node.parent].kind;
  return outer != NodeKind::Function && outer != NodeKind::Switch && node.kind != NodeKind::Declaration &&
         node.kind != NodeKind::Case && node.kind != NodeKind::Label;
}

std::string_view text_of(const Parent& parent, NodeId id) {
  const SourceSpan span = parent.tree.nodes[id].span;
  return std::string_view(parent.test_case.source).substr(span.begin, span.end - span.begin);
}

bool holds(SourceSpan outer, SourceSpan inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// The variables that a statement takes from outside, and whether it assigns to each.
struct Outside {
  std::map<NodeId, bool> numbers;
  /// It also needs something that cannot be declared afresh: memory, a type or a helper.
  bool needs_more = false;
};

Outside outside_of(const Parent& parent, NodeId statement) {
  const auto& nodes = parent.tree.nodes;
  Outside outside;
  for (const Node& node : nodes) {
    if (!node.referent || !holds(nodes[statement].span, node.span)) continue;
    const Node& referent = nodes[*node.referent];
    if (holds(nodes[statement].span, referent.span)) continue;
    if (node.kind == NodeKind::Name && referent.element) {
      outside.numbers[*node.referent] |= node.is_written;
    } else {
      outside.needs_more = true;
    }
  }
  return outside;
}

class Mutator {
 public:
  Mutator(const Parent& parent, const Parent& donor, uint64_t seed)
      : parent_(parent), donor_(donor), random_(seed) {}

  std::string source() {
    std::map<SourceSpan, std::string> edits;
    for (size_t left = 1 + below(3); left > 0; --left) {
      const bool dead = !parent_.dead.empty() && below(2) == 0;
      const NodeId id = any(dead ? parent_.dead : parent_.live);
      const SourceSpan span = parent_.tree.nodes[id].span;
      const auto overlaps = [&](const auto& edit) {
        return edit.first.begin < span.end && span.begin < edit.first.end;
      };
      if (std::ranges::none_of(edits, overlaps)) edits[span] = dead ? change_dead(id) : change_live(id);
    }
    std::string source;
    uint32_t done = 0;
    for (const auto& [span, text] : edits) {
      source += parent_.test_case.source.substr(done, span.begin - done) + "{ " + text + " }";
      done = span.end;
    }
    return source + parent_.test_case.source.substr(done);
  }

 private:
  size_t below(size_t bound) { return random_() % bound; }
  template <class List>
  typename List::value_type any(const List& list) {
    return list[below(list.size())];
  }

  /// Code that will not run: a neighbour of the statement, or something that upsets control flow.
  std::string filler(NodeId id) {
    if (below(2) == 0) return std::string(any(fillers));
    const auto& nodes = parent_.tree.nodes;
    const NodeId neighbour = any(nodes[*nodes[id].parent].children);
    return std::string(
        text_of(parent_, neighbour < id && is_replaceable(parent_.tree, nodes[neighbour]) ? neighbour : id));
  }

  std::string change_dead(NodeId id) {
    if (below(3) == 0) return "";
    const std::string code = filler(id);
    return fmt::format("{} {}", code, text_of(parent_, id));
  }

  std::string change_live(NodeId id) {
    const std::string_view text = text_of(parent_, id);
    const std::string_view guard = any(never);
    switch (below(6)) {
      case 0: return fmt::format("if ({}) {{ {} }} {}", guard, filler(id), text);
      case 1: return fmt::format("if (!({})) {{ {} }} else {{ {} }}", guard, text, filler(id));
      case 2: return fmt::format("do {{ {} }} while ({});", text, guard);
      case 3: return fmt::format("{} barrier(CLK_LOCAL_MEM_FENCE);", text);
      default: return fmt::format("{} {}", text, splice(id));
    }
  }

  /// A statement of the donor, fed from an integer that the host statement assigns to and folded back into
  /// it.
  std::string splice(NodeId host) {
    std::string anchor;
    for (const auto& [id, written] : outside_of(parent_, host).numbers) {
      const Node& variable = parent_.tree.nodes[id];
      if (written && variable.element->lanes == 1 && !is_floating(variable.element->scalar))
        anchor = variable.text;
    }
    for (int tries = 0; tries < 20 && !anchor.empty(); ++tries) {
      const NodeId graft = any(donor_.live);
      const Outside outside = outside_of(donor_, graft);
      if (outside.needs_more || outside.numbers.empty()) continue;
      std::string before;
      std::string after;
      for (const auto& [id, written] : outside.numbers) {
        const Node& variable = donor_.tree.nodes[id];
        const ElementType type = *variable.element;
        before += fmt::format("{} {} = ({})(spliced_ >> {} & 63); ", type.name(), variable.text,
                              name_of(type.scalar), below(8));
        if (written)
          after += fmt::format(" spliced_ ^= (long){}{};", variable.text, type.lanes > 1 ? ".x" : "");
      }
      return fmt::format("ulong spliced_ = {0}; {{ {1}{2}{3} }} {0} = spliced_;", anchor, before,
                         text_of(donor_, graft), after);
    }
    // With nothing to splice, the statement runs twice.
    return std::string(text_of(parent_, host));
  }

  const Parent& parent_;
  const Parent& donor_;
  std::mt19937_64 random_;
};

}  // namespace

std::optional<Parent> make_parent(Analyser& analyser, Case test_case) {
  const Evaluation evaluation = analyser.evaluate(test_case, {.step_budget = most_steps, .trace = true});
  if (test_case.launches.empty() || !evaluation.defined()) return std::nullopt;
  auto tree = analyser.syntax(test_case);
  if (!tree) return std::nullopt;
  for (Launch& launch : test_case.launches) {
    for (Argument& argument : launch.arguments) argument.expected.clear();
  }
  // Or each mutant would pay for them.
  set_earlier_builds(test_case, {});
  Parent parent{.test_case = std::move(test_case), .tree = std::move(*tree), .steps = evaluation.steps};
  std::map<uint32_t, uint64_t> executions;
  for (const auto& statement : evaluation.trace.statements)
    executions[statement.span.begin] += statement.executions;
  for (NodeId id = 0; id < parent.tree.nodes.size(); ++id) {
    const Node& node = parent.tree.nodes[id];
    const auto traced = executions.find(node.span.begin);
    if (traced == executions.end() || !is_replaceable(parent.tree, node)) continue;
    (traced->second > 0 ? parent.live : parent.dead).push_back(id);
  }
  return parent.live.empty() ? std::nullopt : std::optional(std::move(parent));
}

Case mutate(const Parent& parent, const Parent& donor, uint64_t seed) {
  Case mutant = parent.test_case;
  mutant.source = Mutator(parent, donor, seed).source();
  mutant.name = fmt::format("mutant_{}", seed);
  // They describe the parent.
  std::erase_if(mutant.notes, [](const auto& note) {
    return note.first == "seed" || note.first == "generator" || note.first == "features" ||
           note.first == earlier_build_key;
  });
  return mutant;
}

}  // namespace clobber
