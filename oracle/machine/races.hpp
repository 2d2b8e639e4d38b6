#pragma once

// Finds data races. Work-items run one after another between barriers; a clock that ticks at each barrier
// says which earlier accesses a fence has ordered.

#include <optional>
#include <vector>

#include "oracle/machine/word.hpp"
#include "oracle/machine/zeroed_array.hpp"

namespace clobber::machine {

enum class AccessKind : uint8_t { Read, Write, Atomic };

struct Access {
  uint32_t item = 0;
  /// 0 for no access.
  uint32_t clock = 0;
  SiteId site = 0;
};

/// An asynchronous copy is a work-item of its own, numbered from here. Its clock stays ahead of every fence.
constexpr uint32_t first_copy_item = uint32_t{1} << 31;
constexpr uint32_t unfinished_clock = UINT32_MAX;

/// What is ordered before the running work-item, in one address space.
struct Ordering {
  /// Accesses before this clock were made by other groups.
  uint32_t group_start = 1;
  uint32_t fence = 2;
  /// The running work-item's sub-group, and its last fence.
  uint32_t sub_group_first = 0;
  uint32_t sub_group_size = 0;
  uint32_t sub_group_fence = 0;
  /// False for `local` memory, which each group has afresh.
  bool between_groups = true;

  bool settled(const Access& earlier) const {
    return earlier.clock < fence && (earlier.clock >= group_start || earlier.clock == 0 || !between_groups);
  }
  bool in_sub_group(const Access& access) const { return access.item - sub_group_first < sub_group_size; }
  bool concurrent(const Access& earlier, const Access& now) const {
    return !settled(earlier) && earlier.item != now.item &&
           !(earlier.clock < sub_group_fence && in_sub_group(earlier));
  }
};

struct Conflict {
  Access earlier;
  AccessKind kind = AccessKind::Write;
  uint64_t offset = 0;
};

/// The accesses to one region of shared memory.
class AccessHistory {
 public:
  explicit AccessHistory(uint64_t size = 0) : size_(size) {}

  /// Records the access, or returns the one that it races with.
  std::optional<Conflict> record(uint64_t offset, uint64_t size, AccessKind kind, const Access& now,
                                 const Ordering& ordering);
  /// From now on, notes an access that meets another work-item's although they do not race.
  void watch_for_hand_over() { watching_ = true; }
  std::optional<SiteId> hand_over() const { return hand_over_; }
  /// An atomic access by another work-item that `now` is not ordered with.
  const Access* rival_atomic(uint64_t offset, const Access& now, const Ordering& ordering) const;
  /// Orders what an asynchronous copy did here before all that the group does from now on.
  void finish_copy(uint64_t offset, uint64_t size, uint32_t copy_item, const Ordering& ordering);

 private:
  /// Two work-items are enough to know that any third one races with one of them.
  struct Sharers {
    Access first;
    Access second;
    void add(const Access& now, const Ordering& ordering);
    const Access* rival(const Access& now, const Ordering& ordering) const;
  };

  template <class Record>
  void refine(ZeroedArray<Record>& records, unsigned finer) const;

  bool meets_another(uint64_t unit, AccessKind kind, const Access& now) const;

  uint64_t size_;
  bool watching_ = false;
  std::optional<SiteId> hand_over_;
  /// One record covers `1 << grain_` bytes: the largest unit that all accesses so far are made of.
  unsigned grain_ = 3;
  ZeroedArray<Access> writes_;
  ZeroedArray<Sharers> reads_;
  ZeroedArray<Sharers> atomics_;
};

}  // namespace clobber::machine
