#pragma once

#include "generator/core/builder.hpp"

/// One-dimensional arrays of scalars, and the elements that an index reaches as it steps along them.
namespace clobber::gen {

/// Declares a private array and fills it in a loop, which compilers may turn into memset or memcpy.
Place declare_row(Builder& b, ElementType item, unsigned count);

/// The elements that one computation reads and writes at an index.
struct Elements {
  /// At least one. They may overlap the targets.
  std::vector<Value> sources;
  /// The work-item's own. There may be none.
  std::vector<Place> targets;
};
/// True if the kernel has room for the buffers that `elements_at` may add.
bool can_add_rows(Builder& b);
/// Finds or makes arrays for an index whose range starts at 0, which may write statements. The caller
/// accesses the elements before any further barrier.
Elements elements_at(Builder& b, const Value& index, unsigned targets);

}  // namespace clobber::gen
