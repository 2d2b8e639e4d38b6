#include "oracle/machine/exploration.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "oracle/machine/contention.hpp"
#include "oracle/machine/fault.hpp"
#include "oracle/machine/memory_model.hpp"

namespace clobber::machine {
namespace {

constexpr uint32_t no_party = UINT32_MAX;
/// Bounds the time that the model takes.
constexpr size_t most_interactions = 20'000;

/// One event's part of a plan.
struct Step {
  uint64_t item = 0;
  uint32_t ordinal = 0;
  Dictate dictate;
};
using Steps = std::vector<Step>;

struct Party {
  /// What its work-items might read; those from `next` on are still to be tried.
  std::vector<Steps> guesses;
  size_t next = 0;
  std::vector<Steps> allowed;
  /// Hashes of the guesses, and of the executions in `allowed`.
  std::set<uint64_t> guessed;
  std::set<uint64_t> found;
};

uint64_t hash_of(const Steps& steps) {
  uint64_t hash = 0;
  for (const auto& [item, ordinal, dictate] : steps) {
    for (const uint64_t part :
         {item, uint64_t{ordinal}, dictate.address, dictate.read.value_or(0), dictate.left.value_or(0)})
      hash = stirred(hash + part);
  }
  return hash;
}

void add_to(AtomicPlan& plan, const Steps& steps) {
  for (const Step& step : steps) {
    std::vector<Dictate>& dictates = plan[step.item];
    dictates.resize(step.ordinal + 1);
    dictates.back() = step.dictate;
  }
}

/// Numbers values from 0, as they turn up.
uint8_t number_in(std::vector<uint64_t>& seen, uint64_t value) {
  if (std::ranges::count(seen, value) == 0) seen.push_back(value);
  return std::ranges::find(seen, value) - seen.begin();
}

class Explorer {
 public:
  bool explore(const AtomicLog& first, uint64_t most_attempts, const Replayer& replayer) {
    const Contention contention(first);
    form_parties(first, contention);
    if (!learn(first, contention)) return false;
    const bool complete = try_guesses(most_attempts, replayer);
    // Even so, a difference among the executions that were found is worth more than "cannot tell".
    return check_allowed(separateness(first, contention), replayer) && complete;
  }

 private:
  void form_parties(const AtomicLog& log, const Contention& contention) {
    std::unordered_map<uint64_t, uint64_t> leaders;
    const auto leader = [&](uint64_t item) {
      leaders.try_emplace(item, item);
      while (leaders[item] != item) item = leaders[item] = leaders[leaders[item]];
      return item;
    };
    for (const AtomicObject& object : contention.objects()) {
      if (!object.contested) continue;
      const uint64_t first = leader(log.events[object.events.front()].item);
      for (const uint32_t e : object.events) leaders[leader(log.events[e].item)] = first;
    }
    for (const AtomicEvent& event : log.events) {
      if (!event.action.accesses() || !leaders.contains(event.item)) continue;
      const auto [known, added] = party_of_.try_emplace(leader(event.item), parties_.size());
      if (added) parties_.emplace_back();
      party_of_.try_emplace(event.item, uint32_t{known->second});
    }
  }

  uint32_t party_of(const AtomicEvent& event) const {
    const auto found = party_of_.find(event.item);
    return found == party_of_.end() || event.action.op == AtomicOp::Gather ? no_party : found->second;
  }

  /// The party that has the object to itself, from that party's last barrier on.
  uint32_t owner(const AtomicLog& log, const AtomicObject& object, const std::vector<bool>& gathers) const {
    const uint32_t party = party_of(log.events[object.events.front()]);
    const auto is_own = [&](uint32_t e) { return party_of(log.events[e]) == party && !gathers[e]; };
    return std::ranges::all_of(object.events, is_own) ? party : no_party;
  }

  /// For each event, whether its group meets at a barrier later.
  static std::vector<bool> later_gatherings(const AtomicLog& log) {
    std::vector<bool> gathers(log.events.size());
    for (size_t e = gathers.size(); e-- > 1;) {
      gathers[e - 1] = log.events[e - 1].group == log.events[e].group &&
                       (gathers[e] || log.events[e].action.op == AtomicOp::Gather);
    }
    return gathers;
  }

  /// Takes new guesses and allowed executions from a run. False if the model cannot describe it.
  bool learn(const AtomicLog& log, const Contention& contention) {
    if (log.full()) return false;
    const std::vector<bool> gathers = later_gatherings(log);
    for (const AtomicObject& object : contention.objects()) {
      if (object.contested && owner(log, object, gathers) == no_party) return false;
    }
    std::vector<std::vector<uint32_t>> events(parties_.size());
    for (uint32_t e = 0; e < log.events.size(); ++e) {
      const AtomicAction& action = log.events[e].action;
      // A weak exchange may fail even where nothing contests it.
      if (action.op == AtomicOp::Compare) return false;
      const uint32_t party = party_of(log.events[e]);
      if (party != no_party && (contention.is_contested(e) || action.order != MemoryOrder::Relaxed))
        events[party].push_back(e);
    }
    for (size_t party = 0; party < parties_.size(); ++party) {
      if (!learn(parties_[party], log, contention, between_contests(events[party], log, contention)))
        return false;
    }
    return true;
  }

  /// Sorts events by work-item, and drops those before its first contested access and after its last.
  static std::vector<uint32_t> between_contests(std::vector<uint32_t>& events, const AtomicLog& log,
                                                const Contention& contention) {
    std::ranges::stable_sort(events, {}, [&](uint32_t e) { return log.events[e].item; });
    std::vector<uint32_t> kept;
    size_t settled = 0;
    for (const uint32_t e : events) {
      const bool started = settled != 0 && log.events[kept[settled - 1]].item == log.events[e].item;
      if (!started) kept.resize(settled);
      if (started || contention.is_contested(e)) kept.push_back(e);
      if (contention.is_contested(e)) settled = kept.size();
    }
    kept.resize(settled);
    return kept;
  }

  bool learn(Party& party, const AtomicLog& log, const Contention& contention,
             const std::vector<uint32_t>& events) {
    if (events.size() > Interaction::most_events) return false;
    Interaction interaction;
    std::vector<uint64_t> reads;
    std::vector<uint64_t> items;
    std::vector<uint64_t> groups;
    std::vector<uint64_t> objects;
    for (const uint32_t e : events) {
      const AtomicEvent& event = log.events[e];
      // An update that nobody looks at may still serve as a fence.
      if (event.action.accesses() != contention.is_contested(e) || !event.exact ||
          event.action.scope == MemoryScope::SubGroup)
        return false;
      Interaction::Event& added = interaction.events.emplace_back(
          Interaction::Event{event.action, number_in(items, event.item), number_in(groups, event.group)});
      reads.push_back(event.action.observes ? event.read : 0);
      if (!event.action.accesses()) continue;
      const AtomicEvent& first = log.events[contention.objects()[contention.object_of(e)].events.front()];
      if (first.action.type != event.action.type) return false;
      added.object = number_in(objects, contention.object_of(e));
      if (added.object == interaction.initial.size()) interaction.initial.push_back(first.found);
    }
    const auto [known, added] = executions_.try_emplace(interaction);
    if (added && executions_.size() <= most_interactions) known->second = allowed_executions(interaction);
    if (!known->second) return false;

    Steps steps;
    for (const Execution& execution : *known->second) {
      // The run was a real one if the model allows what it read.
      const bool real = execution.reads == reads;
      steps.clear();
      for (size_t i = 0; i < events.size(); ++i) {
        const AtomicEvent& event = log.events[events[i]];
        Dictate dictate{event.address};
        if (event.action.observes) dictate.read = execution.reads[i];
        if (real && event.action.accesses()) dictate.left = execution.finals[interaction.events[i].object];
        if (dictate.read || dictate.left) steps.push_back({event.item, event.ordinal, dictate});
      }
      if ((real ? party.found : party.guessed).insert(hash_of(steps)).second)
        (real ? party.allowed : party.guesses).push_back(steps);
    }
    return true;
  }

  bool try_guesses(uint64_t most_attempts, const Replayer& replayer) {
    for (uint64_t attempt = 0;; ++attempt) {
      AtomicLog log;
      bool any = false;
      for (Party& party : parties_) {
        if (party.next == party.guesses.size()) continue;
        add_to(log.plan, std::exchange(party.guesses[party.next++], {}));
        any = true;
      }
      if (!any || attempt == most_attempts) return !any;
      try {
        replayer.attempt(log);
      } catch (const Fault&) {
        return false;
      }
      if (!learn(log, Contention(log))) return false;
    }
  }

  /// A hash of all that parties do to memory that is not theirs alone. While it stays the same, each output
  /// depends on one party only, so their executions need not be tried in every combination.
  uint64_t separateness(const AtomicLog& log, const Contention& contention) {
    const std::vector<bool> gathers = later_gatherings(log);
    uint64_t hash = log.writers;
    for (const AtomicObject& object : contention.objects()) {
      const uint32_t party = owner(log, object, gathers);
      objects_change_hands_ |= owners_.try_emplace(object.name, party).first->second != party;
      if (party != no_party) continue;
      for (const uint32_t e : object.events) {
        const AtomicEvent& event = log.events[e];
        hash += stirred(stirred(stirred(object.name + event.item) + event.action.operand) +
                        static_cast<uint64_t>(event.action.op));
      }
    }
    return hash;
  }

  bool check_allowed(uint64_t first_separateness, const Replayer& replayer) {
    size_t rounds = 0;
    for (const Party& party : parties_) {
      if (party.allowed.empty()) return false;
      rounds = std::max(rounds, party.allowed.size());
    }
    bool separate = true;
    for (size_t round = 0; round < rounds; ++round) {
      AtomicLog log;
      for (const Party& party : parties_) add_to(log.plan, party.allowed[round % party.allowed.size()]);
      replayer.check(log);
      separate &= separateness(log, Contention(log)) == first_separateness;
    }
    return parties_.size() <= 1 || (separate && !objects_change_hands_);
  }

  std::vector<Party> parties_;
  std::unordered_map<uint64_t, uint32_t> party_of_;
  std::map<Interaction, std::optional<std::vector<Execution>>> executions_;
  /// By an object's name.
  std::unordered_map<uint64_t, uint32_t> owners_;
  bool objects_change_hands_ = false;
};

}  // namespace

bool explore_atomics(const AtomicLog& first, uint64_t most_attempts, const Replayer& replayer) {
  return Explorer().explore(first, most_attempts, replayer);
}

}  // namespace clobber::machine
