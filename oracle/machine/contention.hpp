#pragma once

// Finds the atomic objects of a run whose values depend on the order of work-items.

#include "oracle/machine/atomic_log.hpp"

namespace clobber::machine {

/// One atomic object. If only one group uses it, each barrier for its memory starts a new one.
struct AtomicObject {
  /// Names it in every run of the case.
  uint64_t name = 0;
  /// Indices of the log's events, rising.
  std::vector<uint32_t> events;
  /// Several work-items use it, and neither do they all read nor do they all apply one commutative update.
  bool contested = false;
};

class Contention {
 public:
  /// The log must outlive this.
  explicit Contention(const AtomicLog& log);

  const std::vector<AtomicObject>& objects() const { return objects_; }
  bool is_contested(size_t event) const {
    return events_[event].action.accesses() && objects_[object_of_[event]].contested;
  }
  uint32_t object_of(size_t event) const { return object_of_[event]; }

  /// An access that may take part in an execution that no interleaving gives. There is none if all work-items
  /// go from one contested object to the next in a common order: each object can then have its turn.
  std::optional<SiteId> weak_access() const;
  /// An access whose work-item may be overtaken in ways that shuffled runs cannot be trusted to show, since
  /// they are few and run one group at a time.
  std::optional<SiteId> rare_interleaving() const;

 private:
  void add_object(std::vector<uint32_t> events, uint64_t name);
  bool groups_stand_for_each_other(const AtomicObject& object) const;

  const std::vector<AtomicEvent>& events_;
  std::vector<AtomicObject> objects_;
  std::vector<uint32_t> object_of_;
};

}  // namespace clobber::machine
