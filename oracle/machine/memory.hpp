#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "oracle/machine/program.hpp"
#include "oracle/machine/races.hpp"
#include "oracle/machine/work_item.hpp"

namespace clobber::machine {

/// A range of addresses that work-items share: a buffer, an image, or all the variables of a space.
struct Region {
  Region(Space its_space, uint64_t its_base, uint64_t its_size)
      : space(its_space), base(its_base), size(its_size), data(its_size), tags(its_size), history(its_size) {}
  Cells at(uint64_t address) const { return Cells{data.data(), tags.data()} + (address - base); }

  Space space;
  uint64_t base;
  uint64_t size;
  ZeroedArray<uint8_t> data;
  ZeroedArray<Tag> tags;
  AccessHistory history;
};

/// What a pointer may reach: a variable, an argument's memory, or an array inside one of them.
struct Extent {
  uint64_t begin = 0;
  uint64_t end = 0;
  /// Null for private memory.
  Region* region = nullptr;
  Reg home = zero_register;
  /// What every device guarantees of the whole object's address.
  uint32_t alignment = 1;
  /// The whole object's extent.
  uint32_t object = 0;
};

enum class Rivalry : uint8_t { None, OwnGroup, OtherGroup };

/// All memory of a program. Every access is checked here for bounds, lifetime, alignment and races.
class Memory {
 public:
  explicit Memory(const Program& program);

  /// Drops the last launch's arguments and history. Program-scope variables keep their values.
  void start_launch();
  /// Returns the pointer to a new region, which starts as zeros.
  Word add_argument(unsigned index, const std::string& name, Space space, uint64_t size, uint32_t alignment);
  /// Gives the next group fresh `local` memory.
  void start_group();
  /// Says who makes the accesses that follow.
  void enter(const WorkItem& item, uint32_t sub_group_size);
  /// Orders earlier accesses of the running group or sub-group. `flags` are OpenCL's CLK_*_MEM_FENCE.
  void fence(Scope scope, uint64_t flags);
  /// From now on `constant` memory cannot be written.
  void seal_constants() { sealed_ = true; }

  /// The `size` bytes at `offset` from the pointer, which must have none of the `misalignment` bits set.
  [[gnu::always_inline]] Cells reach(WorkItem& item, Word pointer, uint64_t offset, uint64_t size,
                                     uint32_t misalignment, AccessKind kind, SiteId site) {
    const uint64_t address = pointer.bits + offset;
    const Extent& extent = checked(item, pointer, address, size, misalignment, kind);
    if (extent.region == nullptr)
      return Cells{item.private_data.data(), item.private_tags.data()} +
             (address - space_base(Space::Private));
    return share(extent, address, size, kind, {item.number, clock_, site});
  }
  /// The same for an asynchronous copy, whose accesses are ordered with nothing until `finish_copy`.
  Cells reach_for_copy(WorkItem& item, Word pointer, uint64_t size, AccessKind kind, uint32_t copy_item,
                       SiteId site);
  void finish_copy(Word pointer, uint64_t size, uint32_t copy_item);
  /// After an atomic access: who else has made one there that it is not ordered with.
  Rivalry atomic_rivalry(const WorkItem& item, Word pointer) const;
  /// The clock of the group's last fence for the memory that the pointer reaches.
  uint32_t last_fence(Word pointer) const { return orderings_[space(pointer) == Space::Local ? 0 : 1].fence; }

  const Extent& extent(Word pointer) const { return extents_[tag::extent(pointer.tag)]; }
  const Extent& whole(Word pointer) const { return extents_[extent(pointer).object]; }
  Space space(Word pointer) const {
    return extent(pointer).region == nullptr ? Space::Private : extent(pointer).region->space;
  }
  /// The pointer, confined to the member array of `size` bytes that it points to.
  Word narrow(Word pointer, uint64_t size);
  /// Faults unless the pointer may be compared: it lies within its object, or just past it, and that is
  /// alive.
  void require_valid(const WorkItem& item, Word pointer) const;

  /// Counts accesses to shared memory, so that a loop which waits can be told from one which works.
  uint64_t shared_reads = 0;
  uint64_t shared_changes = 0;
  /// A hash of which work-items have made plain writes to shared memory, and where.
  uint64_t writers = 0;

 private:
  [[gnu::always_inline]] const Extent& checked(const WorkItem& item, Word pointer, uint64_t address,
                                               uint64_t size, uint32_t misalignment, AccessKind kind) const {
    if (tag::is_pointer(pointer.tag)) [[likely]] {
      const Extent& reached = extent(pointer);
      const Tag stale =
          (item.registers[reached.home].tag ^ pointer.tag) & (tag::generation_mask | tag::stray);
      if (address >= reached.begin && address <= reached.end && size <= reached.end - address &&
          (((pointer.bits | reached.alignment) & misalignment) | stale) == 0) [[likely]] {
        return reached;
      }
    }
    fail_access(item, pointer, address, size, misalignment, kind);
  }
  [[noreturn]] void fail_access(const WorkItem& item, Word pointer, uint64_t address, uint64_t size,
                                uint32_t misalignment, AccessKind kind) const;
  Cells share(const Extent& extent, uint64_t address, uint64_t size, AccessKind kind, const Access& access);
  [[noreturn]] void fail_race(const Extent& extent, AccessKind kind, const Conflict& conflict) const;
  /// A fault about the object that the extent lies in.
  Fault fault_in(const Extent& extent, ProblemKind kind, std::string message) const;
  std::string name(const Extent& extent) const;
  const Ordering& ordering(const Region& region) const {
    return orderings_[region.space == Space::Local ? 0 : 1];
  }

  struct ArgumentName {
    unsigned index;
    std::string name;
  };

  const Program& program_;
  /// Constant, global and local variables, then the arguments.
  std::deque<Region> regions_;
  /// The program's objects, the arguments, then member arrays.
  std::vector<Extent> extents_;
  std::vector<ArgumentName> arguments_;
  std::map<std::tuple<uint32_t, uint64_t, uint64_t>, uint32_t> member_arrays_;
  bool sealed_ = false;

  uint32_t clock_ = 1;
  /// For local, then global memory.
  std::array<Ordering, 2> orderings_{Ordering{.between_groups = false}, Ordering{}};
  std::vector<std::array<uint32_t, 2>> sub_group_fences_;
  uint32_t sub_group_ = 0;
};

}  // namespace clobber::machine
