#include "oracle/machine/memory_model.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace clobber::machine {
namespace {

constexpr size_t most_candidates = 4096;

/// Where each access stands in its object's modification order: the n-th write at 2n, and a load just after
/// the write that it reads. The initial value stands at 0.
using Places = std::array<uint8_t, Interaction::most_events>;

class Relation {
 public:
  explicit Relation(size_t size) : size_(size) {}
  bool has(size_t a, size_t b) const { return (rows_[a] >> b & 1) != 0; }
  void add(size_t a, size_t b) { rows_[a] |= uint32_t{1} << b; }
  /// Makes it transitive. False if it has a cycle.
  bool close() {
    for (size_t via = 0; via < size_; ++via) {
      if (has(via, via)) return false;
      for (size_t a = 0; a < size_; ++a) rows_[a] |= has(a, via) ? rows_[via] : 0;
    }
    return true;
  }

 private:
  size_t size_;
  std::array<uint32_t, Interaction::most_events> rows_{};
};

class Model {
 public:
  explicit Model(const Interaction& interaction)
      : events_(interaction.events), initial_(interaction.initial), size_(events_.size()) {}

  std::optional<std::vector<Execution>> executions() {
    std::vector<Places> candidates(1);
    for (size_t object = 0; object < initial_.size(); ++object) {
      const std::set<Places> orders = coherent_orders(object);
      if (orders.empty() || orders.size() * candidates.size() > most_candidates) return std::nullopt;
      for (const Places& others : std::exchange(candidates, {})) {
        for (const Places& order : orders)
          std::ranges::transform(others, order, candidates.emplace_back().begin(), std::plus());
      }
    }
    std::set<Execution> allowed;
    for (const Places& candidate : candidates) {
      places_ = candidate;
      if (consistent()) allowed.insert(values());
    }
    return std::vector(allowed.begin(), allowed.end());
  }

 private:
  const AtomicAction& action(size_t e) const { return events_[e].action; }
  bool is_fence(size_t e) const { return !action(e).accesses(); }
  bool is_sequential(size_t e) const { return action(e).order == MemoryOrder::Sequential; }
  bool sequenced(size_t a, size_t b) const { return a < b && events_[a].item == events_[b].item; }
  bool same_object(size_t a, size_t b) const {
    return !is_fence(a) && !is_fence(b) && events_[a].object == events_[b].object;
  }
  bool has_order(size_t e, MemoryOrder order) const {
    return action(e).order == order || action(e).order >= MemoryOrder::AcquireRelease;
  }
  /// True if `fence` is one, for the memory that `access` is in.
  bool guards(size_t fence, size_t access) const {
    return is_fence(fence) && (action(fence).spaces & action(access).spaces) != 0;
  }

  /// Before OpenCL 3.1 the scopes must be the same. In local memory none is wider than the work-group.
  bool inclusive(size_t a, size_t b, uint8_t spaces) const {
    if (events_[a].item == events_[b].item) return true;
    const auto scope = [&](size_t e) {
      return spaces == InLocal ? std::min(action(e).scope, MemoryScope::WorkGroup) : action(e).scope;
    };
    return scope(a) == scope(b) && (scope(a) == MemoryScope::Device || events_[a].group == events_[b].group);
  }

  /// One object alone behaves as if its accesses were interleaved. Empty if there are too many ways.
  std::set<Places> coherent_orders(size_t object) const {
    std::vector<uint8_t> turns;
    std::array<std::vector<size_t>, Interaction::most_events> accesses;
    for (size_t e = 0; e < size_; ++e) {
      if (is_fence(e) || events_[e].object != object) continue;
      turns.push_back(events_[e].item);
      accesses[events_[e].item].push_back(e);
    }
    std::set<Places> orders;
    size_t tried = 0;
    do {
      if (++tried > most_candidates) return {};
      Places places{};
      std::array<uint8_t, Interaction::most_events> done{};
      uint8_t last_write = 0;
      for (const uint8_t item : turns) {
        const size_t e = accesses[item][done[item]++];
        if (action(e).writes()) last_write += 2;
        places[e] = last_write + (action(e).writes() ? 0 : 1);
      }
      orders.insert(places);
    } while (std::next_permutation(turns.begin(), turns.end()));
    return orders;
  }

  /// The place of the write that an access reads.
  unsigned source(size_t read) const { return places_[read] - (action(read).writes() ? 2 : 1); }

  bool reads_release_sequence(size_t read, size_t head) const {
    if (!same_object(read, head) || !action(read).reads() || !action(head).writes() ||
        source(read) < places_[head])
      return false;
    for (size_t e = 0; e < size_; ++e) {
      const bool between = same_object(e, head) && places_[e] > places_[head] && places_[e] <= source(read);
      if (between && action(e).op == AtomicOp::Store && events_[e].item != events_[head].item) return false;
    }
    return true;
  }

  /// Adds what synchronises through this write and this read, in the happens-before relation of `space`.
  void synchronise(size_t write, size_t read, uint8_t space, Relation& before) const {
    for (size_t a = 0; a <= write; ++a) {
      if (!has_order(a, MemoryOrder::Release) || (a != write && !(sequenced(a, write) && guards(a, write))))
        continue;
      for (size_t b = read; b < size_; ++b) {
        if (!has_order(b, MemoryOrder::Acquire) || (b != read && !(sequenced(read, b) && guards(b, read))))
          continue;
        // Only fences with both flags carry an order from one space into the other.
        if ((action(a).spaces & action(b).spaces & space) != 0 && inclusive(a, b, action(write).spaces) &&
            inclusive(a, b, space))
          before.add(a, b);
      }
    }
  }

  Relation happens_before(uint8_t space) const {
    Relation before(size_);
    for (size_t a = 0; a < size_; ++a) {
      for (size_t b = 0; b < size_; ++b) {
        if (sequenced(a, b) && (action(a).spaces & action(b).spaces & space) != 0) before.add(a, b);
        if (events_[a].item != events_[b].item && reads_release_sequence(b, a))
          synchronise(a, b, space, before);
      }
    }
    return before;
  }

  /// True if a load reads the initial value or a seq_cst write.
  bool has_sequential_source(size_t load) const {
    for (size_t e = 0; e < size_; ++e) {
      if (same_object(e, load) && places_[e] == source(load)) return is_sequential(e);
    }
    return true;
  }

  /// What the order S of seq_cst operations must have, given that `early` is before `write` on their object.
  void order_round(size_t early, size_t write, Relation& total) const {
    for (size_t a = 0; a <= early; ++a) {
      if (!is_sequential(a) || (a != early && !(sequenced(a, early) && guards(a, early)))) continue;
      for (size_t b = write; b < size_; ++b) {
        if (!is_sequential(b) || (b != write && !(sequenced(write, b) && guards(b, write)))) continue;
        // No rule orders a fence and a write by the modification order, and a seq_cst load may read an
        // overwritten value if a weaker store wrote it.
        const bool ruled = action(early).writes()
                               ? is_fence(a) == is_fence(b)
                               : is_fence(a) || is_fence(b) || has_sequential_source(early);
        if (ruled && a != b && inclusive(a, b, action(write).spaces)) total.add(a, b);
      }
    }
  }

  bool consistent() const {
    Relation total(size_);
    for (const uint8_t space : {InLocal, InGlobal}) {
      Relation before = happens_before(space);
      if (!before.close()) return false;
      for (size_t a = 0; a < size_; ++a) {
        for (size_t b = 0; b < size_; ++b) {
          if (!before.has(a, b)) continue;
          // The four coherence rules.
          if (same_object(a, b) && places_[a] > places_[b]) return false;
          // The usual mappings to POWER and Arm keep S consistent with only this part of happens-before.
          const bool kept = sequenced(a, b) || same_object(a, b) || (is_fence(a) && is_fence(b));
          if (kept && is_sequential(a) && is_sequential(b) && inclusive(a, b, space)) total.add(a, b);
        }
      }
    }
    for (size_t a = 0; a < size_; ++a) {
      for (size_t b = 0; b < size_; ++b) {
        if (same_object(a, b) && action(b).writes() && places_[a] < places_[b]) order_round(a, b, total);
      }
    }
    return total.close();
  }

  Execution values() const {
    Execution execution{std::vector<uint64_t>(size_), initial_};
    for (size_t place = 1; place <= 2 * size_ + 1; ++place) {
      for (size_t e = 0; e < size_; ++e) {
        if (places_[e] != place) continue;
        uint64_t& value = execution.finals[events_[e].object];
        if (action(e).observes) execution.reads[e] = value;
        value = action(e).applied_to(value);
      }
    }
    return execution;
  }

  const std::vector<Interaction::Event>& events_;
  const std::vector<uint64_t>& initial_;
  size_t size_;
  /// Of the candidate in hand.
  Places places_{};
};

}  // namespace

std::optional<std::vector<Execution>> allowed_executions(const Interaction& interaction) {
  return Model(interaction).executions();
}

}  // namespace clobber::machine
