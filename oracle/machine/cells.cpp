#include "oracle/machine/cells.hpp"

#include <algorithm>

namespace clobber::machine {

void Cells::fill(uint64_t size, Word byte) const {
  std::memset(data, static_cast<int>(byte.bits), size);
  std::fill_n(tags, size, byte.tag);
}

Tag Cells::merged_tag(unsigned size) const {
  const bool headed = tag::is_pointer(tags[0]) || tag::is_inexact(tags[0]);
  if (size == 1 ||
      (headed && std::all_of(tags + 1, tags + size, [&](Tag t) { return t == tag::tail(size); })))
    return tags[0];
  const Tag* undefined = std::find_if(tags, tags + size, tag::is_undefined);
  if (undefined != tags + size) return *undefined;
  const Tag* piece = std::find_if_not(tags, tags + size, tag::is_exact);
  return piece == tags + size ? tags[0] : as_number(*piece);
}

}  // namespace clobber::machine
