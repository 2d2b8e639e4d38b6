#pragma once

#include <vector>

#include "corpus/case.hpp"
#include "oracle/machine/cells.hpp"

namespace clobber::machine {

/// The shape of a launch. Work-items are numbered group by group, and by linear local id within a group.
struct Grid {
  unsigned dimensions = 1;
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};
  Size3 offset{};
  uint32_t sub_group_size = 1;

  Size3 groups() const { return {global[0] / local[0], global[1] / local[1], global[2] / local[2]}; }
  static Size3 coordinates(uint64_t linear, const Size3& size) {
    return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
  }
};

/// The state of a work-item that has started and not finished.
struct WorkItem {
  std::vector<Word> registers;
  Bytes private_data;
  std::vector<Tag> private_tags;
  /// The next instruction.
  uint32_t position = 0;
  /// The positions of the Call instructions that it is inside.
  std::vector<uint32_t> calls;

  /// How many of its atomics and fences have been logged.
  uint32_t atomic_events = 0;

  uint32_t number = 0;
  uint32_t local_number = 0;
  Size3 local_id{};
  Size3 group_id{};
};

}  // namespace clobber::machine
