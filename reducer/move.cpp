#include "reducer/move.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "corpus/text.hpp"
#include "reducer/liveness.hpp"
#include "reducer/rewrite.hpp"
#include "reducer/weight.hpp"

namespace clobber {
namespace {

uint64_t mix(uint64_t hash, uint64_t value) { return (std::rotl(hash, 23) ^ value) * 0x9e3779b97f4a7c15; }

void normalise(std::vector<TokenRange>& ranges) {
  std::ranges::sort(ranges);
  std::vector<TokenRange> joined;
  for (const TokenRange& range : ranges) {
    if (!joined.empty() && range.begin < joined.back().end) {
      joined.back().end = std::max(joined.back().end, range.end);
    } else if (range.size() != 0) {
      joined.push_back(range);
    }
  }
  ranges = std::move(joined);
}

/// Sums an amount for each token over ranges.
class Totals {
 public:
  explicit Totals(const std::vector<double>& amounts) : before_(amounts.size() + 1) {
    std::partial_sum(amounts.begin(), amounts.end(), before_.begin() + 1);
  }
  double operator()(const std::vector<TokenRange>& ranges) const {
    double total = 0;
    for (const TokenRange& range : ranges) total += before_[range.end] - before_[range.begin];
    return total;
  }

 private:
  std::vector<double> before_;
};

Totals token_weights(const Specimen& specimen) {
  std::vector<double> weights;
  weights.reserve(specimen.tokens().size());
  for (const Token& token : specimen.tokens())
    weights.push_back(token_weight(token.kind, specimen.text(token.span)));
  return Totals(weights);
}

/// A rough guess at how much code each token keeps alive.
Totals token_pulls(const Specimen& specimen) {
  std::vector<double> pulls(specimen.tokens().size() + 1);
  for (const Node& node : specimen.nodes()) {
    if (node.referent && node.is_expression()) {
      const SourceSpan target = specimen[*node.referent].span;
      pulls[specimen.range(node.name_span).begin] += target.end - target.begin;
    } else if (const Node* operand = written_operand(specimen, node)) {
      if (operand->kind == NodeKind::Subscript && holding_variable(specimen, *operand) == nullptr) {
        const Node* function = specimen.enclosing(node, NodeKind::Function);
        if (function != nullptr && function->is_kernel) {
          pulls[specimen.range(node.span).begin] += specimen.test_case().source.size();
        }
      }
    }
  }
  return Totals(pulls);
}

void identify(const Specimen& specimen, Move& move) {
  const Edit& edit = move.edit;
  move.subject = stable_hash(edit.topic);
  if (const TokenRange range = specimen.range(edit.subject); range.size() != 0) {
    move.subject = mix(mix(move.subject, specimen.places()[range.begin]), specimen.places()[range.end - 1]);
  }
  move.key = mix(mix(move.subject, stable_hash(move.pass->name)), edit.choice);
  for (const Splice& splice : edit.splices) move.key = mix(move.key, stable_hash(splice.text));
  for (const TokenRange& range : move.replaced) {
    move.key = mix(mix(move.key, specimen.places()[range.begin]), specimen.places()[range.end - 1]);
  }
}

double setup_gain(const Specimen& specimen, const Edit& edit) {
  Case changed{.build_options = specimen.test_case().build_options,
               .launches = specimen.test_case().launches};
  edit.change(changed);
  std::erase_if(changed.launches, [](const Launch& launch) { return launch.kernel.empty(); });
  return setup_weight(specimen.test_case()) - setup_weight(changed);
}

/// False if the new text may refer to or assign something, as the code that it replaces did.
bool only_removes(const Edit& edit) {
  return std::ranges::all_of(edit.splices, [](const Splice& splice) {
    return std::ranges::none_of(lex(splice.text), [&](const Token& token) {
      const std::string_view word = slice(splice.text, token.span);
      return word == "=" || (token.kind == TokenKind::Word && !parse_element_type(word));
    });
  });
}

/// Adds to moves the code that they leave dead. In a large program there is time for the likeliest only.
void add_orphans(const Specimen& specimen, const Totals& weight, std::vector<Move>& moves) {
  constexpr size_t work_limit = 1'500'000;
  const Liveness liveness(specimen);
  const Totals pull = token_pulls(specimen);
  std::vector<std::pair<double, Move*>> ranked;
  for (Move& move : moves) {
    const double amount = pull(move.replaced);
    if (amount > 0 && only_removes(move.edit)) ranked.emplace_back(-amount, &move);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), 50 + work_limit / (1 + liveness.size())));
  for (const auto& [amount, move] : ranked) {
    std::vector<NodeId> orphans = liveness.orphans(move->replaced);
    // Drivers process program-scope data whether or not it is used, so that is left for a step of its own.
    std::erase_if(orphans, [&](NodeId id) {
      return specimen[id].kind != NodeKind::Function &&
             specimen.enclosing(specimen[id], NodeKind::Function) == nullptr;
    });
    move->gain -= weight(move->replaced);
    for (Splice& splice : remove_nodes(specimen, orphans)) {
      move->replaced.push_back(specimen.range(splice.span));
      move->edit.splices.push_back(std::move(splice));
    }
    normalise(move->replaced);
    move->gain += weight(move->replaced);
  }
}

}  // namespace

std::vector<Move> find_moves(const Specimen& specimen, std::span<const Pass> passes) {
  constexpr double least_gain = 0.01;
  const Totals weight = token_weights(specimen);
  std::vector<Move> moves;
  for (const Pass& pass : passes) {
    Edits edits;
    pass.propose(specimen, edits);
    for (Edit& edit : edits) {
      Move move{.edit = std::move(edit), .pass = &pass};
      for (const Splice& splice : move.edit.splices) {
        move.replaced.push_back(specimen.range(splice.span));
        move.gain -= source_weight(splice.text);
      }
      normalise(move.replaced);

      move.gain += weight(move.replaced);
      if (move.replaced.empty() && move.edit.change) move.gain = setup_gain(specimen, move.edit);
      if (move.gain < least_gain) continue;
      identify(specimen, move);
      moves.push_back(std::move(move));
    }
  }
  if (!specimen.nodes().empty()) add_orphans(specimen, weight, moves);
  return moves;
}

}  // namespace clobber
