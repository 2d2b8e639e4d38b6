#include "oracle/machine/memory.hpp"

#include <fmt/format.h>

namespace clobber::machine {
namespace {

constexpr size_t variable_regions = 3;
constexpr uint64_t local_fence = 1;
/// CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE.
constexpr uint64_t global_fence = 2 | 4;

std::string_view noun(AccessKind kind) {
  return kind == AccessKind::Read ? "read" : kind == AccessKind::Write ? "write" : "atomic access";
}

}  // namespace

Memory::Memory(const Program& program) : program_(program) {
  for (const Space space : {Space::Constant, Space::Global, Space::Local}) {
    regions_.emplace_back(space, space_base(space), program.space_used[static_cast<size_t>(space)]);
  }
  for (const Object& object : program.objects) {
    Region* region =
        object.space == Space::Private ? nullptr : &regions_[static_cast<size_t>(object.space) - 1];
    extents_.push_back({object.address, object.address + object.size, region, object.home, object.alignment,
                        static_cast<uint32_t>(extents_.size())});
  }
}

void Memory::start_launch() {
  while (regions_.size() > variable_regions) regions_.pop_back();
  for (Region& region : regions_) region.history = AccessHistory(region.size);
  // Member arrays stay known, as a program-scope pointer may refer to one; what lay in an argument is gone.
  for (Extent& extent : extents_) {
    if (extent.object >= program_.objects.size()) extent = {.object = extent.object};
  }
}

Word Memory::add_argument(unsigned index, const std::string& name, Space space, uint64_t size,
                          uint32_t alignment) {
  constexpr uint64_t page = 4096;
  const uint64_t base = regions_.size() == variable_regions
                            ? 4 * space_size
                            : (regions_.back().base + regions_.back().size) / page * page + 2 * page;
  const auto id = static_cast<uint32_t>(extents_.size());
  if (id >= tag::extent_limit) throw Fault{ProblemKind::MemoryBudget, "the case has too many arguments"};
  extents_.push_back(
      {base, base + size, &regions_.emplace_back(space, base, size), zero_register, alignment, id});
  arguments_.resize(id - program_.objects.size());
  arguments_.push_back({index, name});
  return {base, tag::pointer(id)};
}

void Memory::start_group() {
  for (Region& region : regions_) {
    if (region.space == Space::Local && region.base != space_base(Space::Local))
      region.at(region.base).fill(region.size, doubtful(Doubt::Unwritten));
  }
  for (size_t i = 0; regions_[variable_regions - 1].size != 0 && i < program_.objects.size(); ++i) {
    const Object& object = program_.objects[i];
    if (object.space == Space::Local)
      extents_[i]
          .region->at(object.address)
          .fill(object.size, {0, tag::undefined(Doubt::Uninitialised, object.site)});
  }
  clock_ += 2;
  for (Ordering& ordering : orderings_) {
    ordering.group_start = clock_ - 1;
    ordering.fence = clock_;
  }
  sub_group_fences_.clear();
}

void Memory::enter(const WorkItem& item, uint32_t sub_group_size) {
  sub_group_ = item.local_number / sub_group_size;
  for (size_t space = 0; space < orderings_.size(); ++space) {
    orderings_[space].sub_group_first = item.number - item.local_number % sub_group_size;
    orderings_[space].sub_group_size = sub_group_size;
    orderings_[space].sub_group_fence =
        sub_group_ < sub_group_fences_.size() ? sub_group_fences_[sub_group_][space] : 0;
  }
}

void Memory::fence(Scope scope, uint64_t flags) {
  ++clock_;
  if (scope == Scope::SubGroup && sub_group_ >= sub_group_fences_.size())
    sub_group_fences_.resize(sub_group_ + 1);
  for (size_t space = 0; space < orderings_.size(); ++space) {
    if ((flags & (space == 0 ? local_fence : global_fence)) == 0) continue;
    (scope == Scope::Group ? orderings_[space].fence : sub_group_fences_[sub_group_][space]) = clock_;
  }
}

Cells Memory::share(const Extent& extent, uint64_t address, uint64_t size, AccessKind kind,
                    const Access& access) {
  Region& region = *extent.region;
  if (region.space == Space::Constant) {
    if (kind != AccessKind::Read && sealed_)
      throw fault_in(extent, ProblemKind::ReadOnly,
                     fmt::format("write to {}, which is constant", name(extent)));
    return region.at(address);
  }
  ++(kind == AccessKind::Write ? shared_changes : shared_reads);
  if (kind == AccessKind::Write) writers += stirred(address << 32 ^ access.item);
  if (const auto conflict =
          region.history.record(address - region.base, size, kind, access, ordering(region)))
    fail_race(extent, kind, *conflict);
  return region.at(address);
}

Cells Memory::reach_for_copy(WorkItem& item, Word pointer, uint64_t size, AccessKind kind, uint32_t copy_item,
                             SiteId site) {
  return share(checked(item, pointer, pointer.bits, size, 0, kind), pointer.bits, size, kind,
               {copy_item, unfinished_clock, site});
}

void Memory::finish_copy(Word pointer, uint64_t size, uint32_t copy_item) {
  Region& region = *extent(pointer).region;
  region.history.finish_copy(pointer.bits - region.base, size, copy_item, ordering(region));
}

Rivalry Memory::atomic_rivalry(const WorkItem& item, Word pointer) const {
  const Region* region = extent(pointer).region;
  if (region == nullptr || region->space == Space::Constant) return Rivalry::None;
  const Access* rival =
      region->history.rival_atomic(pointer.bits - region->base, {item.number, clock_}, ordering(*region));
  if (rival == nullptr) return Rivalry::None;
  return rival->clock < ordering(*region).group_start ? Rivalry::OtherGroup : Rivalry::OwnGroup;
}

Word Memory::narrow(Word pointer, uint64_t size) {
  if (!tag::is_pointer(pointer.tag)) return pointer;
  Extent member = extent(pointer);
  // Half of the ids are kept for arguments. Past that, the whole object's bounds still hold.
  if (pointer.bits < member.begin || pointer.bits + size > member.end ||
      extents_.size() >= tag::extent_limit / 2)
    return pointer;
  const auto [known, added] =
      member_arrays_.try_emplace({member.object, pointer.bits, size}, extents_.size());
  if (added) {
    member.begin = pointer.bits;
    member.end = pointer.bits + size;
    extents_.push_back(member);
  }
  return {pointer.bits, pointer.tag - tag::extent(pointer.tag) + known->second};
}

std::string Memory::name(const Extent& extent) const {
  const size_t objects = program_.objects.size();
  const std::string& whole = extent.object < objects ? program_.objects[extent.object].name
                                                     : arguments_[extent.object - objects].name;
  return fmt::format("{}'{}'", &extent == &extents_[extent.object] ? "" : "a member array of ", whole);
}

Fault Memory::fault_in(const Extent& extent, ProblemKind kind, std::string message) const {
  Fault fault{kind, std::move(message)};
  if (extent.object >= program_.objects.size()) {
    fault.argument = arguments_[extent.object - program_.objects.size()].index;
  } else if (kind != ProblemKind::Race) {
    fault.marks.push_back({program_.objects[extent.object].site, "declared here"});
  }
  return fault;
}

void Memory::require_valid(const WorkItem& item, Word pointer) const {
  const Extent& reached = extent(pointer);
  if (((item.registers[reached.home].tag ^ pointer.tag) & tag::generation_mask) != 0 || reached.end == 0) {
    throw fault_in(reached, ProblemKind::DanglingPointer,
                   fmt::format("use of a pointer to {} after its lifetime has ended", name(reached)));
  }
  if ((pointer.tag & tag::stray) != 0) {
    throw fault_in(reached, ProblemKind::OutOfBounds,
                   fmt::format("use of a pointer that arithmetic has taken outside {}", name(reached)));
  }
}

void Memory::fail_access(const WorkItem& item, Word pointer, uint64_t address, uint64_t size,
                         uint32_t misalignment, AccessKind kind) const {
  if (tag::is_exact(pointer.tag)) {
    if (pointer.bits < space_base(Space::Private))
      throw Fault{ProblemKind::NullPointer, fmt::format("{} through a null pointer", noun(kind))};
    throw Fault{
        ProblemKind::PointerMisuse,
        fmt::format("{} through a pointer that was made from a number, or that the host stored", noun(kind))};
  }
  if (!tag::is_pointer(pointer.tag)) fail_use(pointer.tag, "is used as an address");
  const Extent& reached = extent(pointer);
  const auto offset = static_cast<int64_t>(address - reached.begin);
  if (reached.end != 0 &&
      (address < reached.begin || address > reached.end || size > reached.end - address)) {
    throw fault_in(reached, ProblemKind::OutOfBounds,
                   fmt::format("{} of {} bytes at offset {} of {}, which has {} bytes", noun(kind), size,
                               offset, name(reached), reached.end - reached.begin));
  }
  require_valid(item, pointer);
  throw fault_in(reached, ProblemKind::MisalignedPointer,
                 fmt::format("{} that needs {}-byte alignment at offset {} of {}, which is aligned to {}",
                             noun(kind), misalignment + 1, offset, name(reached), reached.alignment));
}

void Memory::fail_race(const Extent& extent, AccessKind kind, const Conflict& conflict) const {
  const Region& region = *extent.region;
  const Extent& whole = extents_[extent.object];
  const bool other_group = conflict.earlier.clock < ordering(region).group_start;
  const std::string_view cause =
      other_group                                  ? "nothing orders different work-groups"
      : conflict.earlier.clock == unfinished_clock ? "the copy has not been waited for"
      : region.space == Space::Local               ? "no barrier with CLK_LOCAL_MEM_FENCE lies between them"
                                                   : "no barrier with CLK_GLOBAL_MEM_FENCE lies between them";
  Fault fault = fault_in(
      extent, ProblemKind::Race,
      fmt::format("{} of byte {} of {} races with an earlier {}: {}", noun(kind),
                  region.base + conflict.offset - whole.begin, name(whole), noun(conflict.kind), cause));
  fault.action = noun(kind);
  fault.marks.push_back(
      {conflict.earlier.site, fmt::format("earlier {}", noun(conflict.kind)), conflict.earlier.item});
  throw std::move(fault);
}

}  // namespace clobber::machine
