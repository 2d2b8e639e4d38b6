#include "oracle/machine/cells.hpp"

#include <algorithm>
#include <cwchar>

namespace clobber::machine {

void Cells::fill(uint64_t size, Word byte) const {
  std::memset(data, static_cast<int>(byte.bits), size);
  static_assert(sizeof(wchar_t) == sizeof(Tag));
  std::wmemset(reinterpret_cast<wchar_t*>(tags), static_cast<wchar_t>(byte.tag), size);
}

Tag Cells::mixed_tag(unsigned size) const {
  const Tag* undefined = std::find_if(tags, tags + size, tag::is_undefined);
  if (undefined != tags + size) return *undefined;
  const Tag* piece = std::find_if_not(tags, tags + size, tag::is_exact);
  return piece == tags + size ? tags[0] : as_number(*piece);
}

}  // namespace clobber::machine
