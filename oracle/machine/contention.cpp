#include "oracle/machine/contention.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace clobber::machine {
namespace {

using Graph = std::vector<std::vector<uint32_t>>;

/// The first node that lies on a cycle or after one.
std::optional<size_t> find_cycle(const Graph& graph) {
  std::vector<uint32_t> sources(graph.size());
  for (const auto& targets : graph) {
    for (const uint32_t target : targets) ++sources[target];
  }
  std::vector<uint32_t> ready;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (sources[node] == 0) ready.push_back(node);
  }
  for (size_t i = 0; i < ready.size(); ++i) {
    for (const uint32_t target : graph[ready[i]]) {
      if (--sources[target] == 0) ready.push_back(target);
    }
  }
  if (ready.size() == graph.size()) return std::nullopt;
  return std::ranges::find_if(sources, [](uint32_t count) { return count != 0; }) - sources.begin();
}

}  // namespace

Contention::Contention(const AtomicLog& log) : events_(log.events), object_of_(events_.size()) {
  std::unordered_map<uint64_t, size_t> numbers;
  std::vector<std::pair<uint64_t, std::vector<uint32_t>>> places;
  for (uint32_t e = 0; e < events_.size(); ++e) {
    const AtomicEvent& event = events_[e];
    if (!event.action.accesses()) continue;
    const uint64_t holder = event.action.spaces == InLocal ? event.group : event.launch();
    const uint64_t name = stirred(stirred(holder) + event.address);
    const auto [known, added] = numbers.try_emplace(name, places.size());
    if (added) places.push_back({name, {}});
    places[known->second].second.push_back(e);
  }
  for (auto& [name, events] : places) {
    if (events_[events.front()].group != events_[events.back()].group) {
      add_object(std::move(events), name);
      continue;
    }
    uint64_t stretch = name;
    for (auto first = events.begin(); first != events.end();) {
      const auto last = std::find_if(first, events.end(),
                                     [&](uint32_t e) { return events_[e].fence != events_[*first].fence; });
      add_object({first, last}, stretch++);
      first = last;
    }
  }
}

void Contention::add_object(std::vector<uint32_t> events, uint64_t name) {
  const AtomicEvent& first = events_[events.front()];
  bool shared = false;
  bool ordered = false;
  for (const uint32_t e : events) {
    const AtomicAction& action = events_[e].action;
    object_of_[e] = objects_.size();
    shared |= events_[e].item != first.item;
    ordered |= action.op != first.action.op ||
               (action.writes() && (!action.commutes() || action.type != first.action.type));
  }
  objects_.push_back({name, std::move(events), shared && ordered});
}

std::optional<SiteId> Contention::weak_access() const {
  // The nodes are the objects, then the barriers.
  Graph graph(objects_.size());
  std::unordered_map<uint64_t, uint32_t> last_of_item;
  // The group's accesses since its last barrier, and between that and the one before.
  std::vector<uint32_t> recent;
  std::vector<uint32_t> earlier;
  bool earlier_alike = false;
  bool earlier_alone = false;
  uint32_t barrier = 0;
  const auto pass_barrier = [&] {
    barrier = graph.size();
    graph.emplace_back();
    earlier = std::exchange(recent, {});
    earlier_alike = earlier_alone = true;
    for (const uint32_t e : earlier) {
      graph[object_of_[e]].push_back(barrier);
      earlier_alike &=
          object_of_[e] == object_of_[earlier[0]] && events_[e].fence == events_[earlier[0]].fence;
      earlier_alone &= events_[e].item == events_[earlier[0]].item;
    }
  };
  for (uint32_t e = 0; e < events_.size(); ++e) {
    const AtomicEvent& event = events_[e];
    if (e != 0 && event.group != events_[e - 1].group) recent = earlier = {};
    if (event.action.op == AtomicOp::Gather && !recent.empty()) pass_barrier();
    if (!is_contested(e)) continue;
    const uint32_t object = object_of_[e];
    const uint32_t last = std::exchange(last_of_item.try_emplace(event.item, object).first->second, object);
    if (last != object) graph[last].push_back(object);
    recent.push_back(e);
    if (earlier.empty()) continue;
    // Coherence keeps the order of one object's accesses, if they are ordered in its memory at all.
    const AtomicEvent& before = events_[earlier[0]];
    const bool coherent = earlier_alike && object == object_of_[earlier[0]] &&
                          (event.fence != before.fence || (earlier_alone && event.item == before.item));
    if (!coherent) graph[barrier].push_back(object);
  }
  const auto node = find_cycle(graph);
  return node ? std::optional(events_[objects_[*node].events.front()].site) : std::nullopt;
}

/// True if each group has several work-items there, at the same places in the source as the other groups.
bool Contention::groups_stand_for_each_other(const AtomicObject& object) const {
  const std::vector<uint32_t>& events = object.events;
  if (events_[events.front()].group == events_[events.back()].group) return true;
  std::set<SiteId> wanted;
  for (const uint32_t e : events) wanted.insert(events_[e].site);
  for (auto next = events.begin(); next != events.end();) {
    const AtomicEvent& first = events_[*next];
    std::set<SiteId> sites;
    bool several = false;
    for (; next != events.end() && events_[*next].group == first.group; ++next) {
      sites.insert(events_[*next].site);
      several |= events_[*next].item != first.item;
    }
    if (!several || sites != wanted) return false;
  }
  return true;
}

std::optional<SiteId> Contention::rare_interleaving() const {
  std::optional<SiteId> second_access;
  std::set<uint64_t> items;
  bool overwritten = false;
  bool after_barrier = false;
  for (uint32_t e = 0; e < events_.size(); ++e) {
    const AtomicEvent& event = events_[e];
    if (e != 0 && event.group != events_[e - 1].group) {
      items.clear();
      after_barrier = false;
    }
    after_barrier |= event.action.op == AtomicOp::Gather && !items.empty();
    if (!is_contested(e)) continue;
    overwritten |= event.action.op == AtomicOp::Store || event.action.op == AtomicOp::Exchange;
    if ((!items.insert(event.item).second || after_barrier) && !second_access) second_access = event.site;
  }
  const bool covered = !overwritten && std::ranges::all_of(objects_, [&](const AtomicObject& object) {
    return !object.contested || groups_stand_for_each_other(object);
  });
  return covered ? std::nullopt : second_access;
}

}  // namespace clobber::machine
