#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "oracle/machine/atomic_log.hpp"
#include "oracle/machine/memory.hpp"

namespace clobber::machine {

/// Something that is no fault in itself, but that a correct compiler may treat as one.
struct Caveat {
  SiteId site = 0;
  /// Follows "line 3".
  std::string_view what;
};

/// What a run met that another order of events, or another device, might turn out differently.
struct Sensitivities {
  /// An atomic whose effect or result depends on which work-item comes first.
  std::optional<SiteId> atomic_order;
  /// A fence or an acquire or release atomic: they can order accesses in ways that the race detector cannot
  /// see.
  bool fences = false;
  bool group_shape = false;
  bool sub_groups = false;
  std::optional<Caveat> caveat;
};

struct ImageArgument {
  ImageShape shape;
  Word pixels;
  /// Empty, or by pixel: whether the launch has written it.
  std::vector<bool> written;
};

/// An asynchronous copy that has not been waited for.
struct PendingCopy {
  uint64_t event = 0;
  uint32_t item = 0;
  SiteId site = 0;
  uint64_t element_size = 0;
  /// Pointers to the elements that it read and wrote.
  std::vector<Word> elements;
};

/// The families of atomic operations that one location has seen, and their scopes, a bit for each.
struct AtomicFamilies {
  uint16_t ever = 0;
  uint16_t since_fence = 0;
  uint8_t scopes_ever = 0;
  uint8_t scopes_since_fence = 0;
  uint32_t fence = 0;
};

/// What the trace has seen of one expression.
struct Observation {
  std::vector<Word> first;
  bool constant = true;
};

/// Everything that the work-items of a case share.
class Machine {
 public:
  explicit Machine(const Program& its_program)
      : program(its_program),
        memory(its_program),
        executions(its_program.traced_statements.size()),
        observations(its_program.traced_values.size()) {}

  const Program& program;
  Memory memory;
  Grid grid;
  /// By the index of the argument, which is also the image's value in the kernel.
  std::vector<ImageArgument> images;
  std::vector<PendingCopy> copies;
  uint32_t copies_started = 0;
  /// Unset once the text may differ between devices.
  std::optional<std::string> printed;

  uint64_t steps = 0;
  Sensitivities sensitivities;
  /// By address.
  std::unordered_map<uint64_t, AtomicFamilies> atomic_families;
  /// Null unless the run is logged.
  AtomicLog* atomic_log = nullptr;
  /// Makes a work-item give way after each atomic.
  bool interleave = false;
  bool give_way = false;
  bool weak_failed = false;

  std::vector<uint64_t> executions;
  std::vector<Observation> observations;
};

}  // namespace clobber::machine
