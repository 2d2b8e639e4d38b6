#include "oracle/machine/races.hpp"

namespace clobber::machine {

void AccessHistory::Sharers::add(const Access& now, const Ordering& ordering) {
  // Whatever races with an access that is ordered before this one races with this one too.
  if (!ordering.concurrent(first, now)) {
    first = now;
    return;
  }
  // A copy outlasts every barrier, and an access from another sub-group outlasts the sub-group's.
  const bool better_witness =
      second.clock != unfinished_clock && (now.clock == unfinished_clock || !ordering.in_sub_group(first));
  if (better_witness || !ordering.concurrent(second, now)) second = now;
}

const Access* AccessHistory::Sharers::rival(const Access& now, const Ordering& ordering) const {
  if (ordering.concurrent(first, now)) return &first;
  return ordering.concurrent(second, now) ? &second : nullptr;
}

template <class Record>
void AccessHistory::refine(ZeroedArray<Record>& records, unsigned finer) const {
  if (!records) return;
  ZeroedArray<Record> refined(size_ >> finer);
  for (uint64_t i = 0; i < size_ >> finer; ++i) refined[i] = records[i >> (grain_ - finer)];
  records = std::move(refined);
}

std::optional<Conflict> AccessHistory::record(uint64_t offset, uint64_t size, AccessKind kind,
                                              const Access& now, const Ordering& ordering) {
  if (const unsigned needed = std::countr_zero(offset | size); needed < grain_) [[unlikely]] {
    refine(writes_, needed);
    refine(reads_, needed);
    refine(atomics_, needed);
    grain_ = needed;
  }
  auto& sharers = kind == AccessKind::Read ? reads_ : atomics_;
  if (kind == AccessKind::Write && !writes_) writes_ = ZeroedArray<Access>(size_ >> grain_);
  if (kind != AccessKind::Write && !sharers) sharers = ZeroedArray<Sharers>(size_ >> grain_);

  for (uint64_t unit = offset >> grain_; unit < (offset + size) >> grain_; ++unit) {
    if (writes_ && ordering.concurrent(writes_[unit], now))
      return Conflict{writes_[unit], AccessKind::Write, unit << grain_};
    if (kind != AccessKind::Read && reads_) {
      if (const Access* rival = reads_[unit].rival(now, ordering))
        return Conflict{*rival, AccessKind::Read, unit << grain_};
    }
    if (kind != AccessKind::Atomic && atomics_) {
      if (const Access* rival = atomics_[unit].rival(now, ordering))
        return Conflict{*rival, AccessKind::Atomic, unit << grain_};
    }
    if (watching_ && !hand_over_ && meets_another(unit, kind, now)) [[unlikely]]
      hand_over_ = now.site;
    if (kind == AccessKind::Write) {
      writes_[unit] = now;
    } else {
      sharers[unit].add(now, ordering);
    }
  }
  return std::nullopt;
}

bool AccessHistory::meets_another(uint64_t unit, AccessKind kind, const Access& now) const {
  const auto other = [&](const Access& access) { return access.clock != 0 && access.item != now.item; };
  const auto others = [&](const ZeroedArray<Sharers>& records) {
    return records && (other(records[unit].first) || other(records[unit].second));
  };
  return (writes_ && other(writes_[unit])) || (kind != AccessKind::Read && others(reads_)) ||
         (kind != AccessKind::Atomic && others(atomics_));
}

const Access* AccessHistory::rival_atomic(uint64_t offset, const Access& now,
                                          const Ordering& ordering) const {
  return atomics_[offset >> grain_].rival(now, ordering);
}

void AccessHistory::finish_copy(uint64_t offset, uint64_t size, uint32_t copy_item,
                                const Ordering& ordering) {
  const auto finish = [&](Access& access) {
    if (access.item == copy_item && access.clock == unfinished_clock) access.clock = ordering.group_start;
  };
  for (uint64_t unit = offset >> grain_; unit < (offset + size) >> grain_; ++unit) {
    if (writes_) finish(writes_[unit]);
    if (!reads_) continue;
    finish(reads_[unit].first);
    finish(reads_[unit].second);
  }
}

}  // namespace clobber::machine
