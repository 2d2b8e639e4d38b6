#include "corpus/launch_shape.hpp"

#include <fmt/format.h>

#include "corpus/error.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

void check_size(std::string_view what, const Size3& size, uint64_t limit) {
  uint64_t items = 1;
  for (const uint64_t side : size) {
    if (side == 0)
      throw InputError(fmt::format("the {} size is 0 in a dimension that is used; make it at least 1", what));
    if (side > limit / items)
      throw InputError(
          fmt::format("the {} size is over the limit of {} work-items; make it smaller", what, limit));
    items *= side;
  }
}

}  // namespace

std::vector<uint64_t> parse_sizes(std::string_view text) {
  std::vector<uint64_t> sizes;
  const auto words = split_words(text, text.starts_with("0x") ? " \t," : " \t,x");
  for (const auto word : words) {
    if (const auto size = parse_unsigned(word)) sizes.push_back(*size);
  }
  if (sizes.empty() || sizes.size() > 3 || sizes.size() != words.size()) {
    throw InputError(fmt::format("'{:.40}' is not a size; write one to three whole numbers", text));
  }
  return sizes;
}

Size3 to_size3(const std::vector<uint64_t>& sizes, uint64_t padding) {
  Size3 size{padding, padding, padding};
  std::ranges::copy(sizes, size.begin());
  return size;
}

void settle_shape(Launch& launch) {
  if (launch.dimensions < 1 || launch.dimensions > 3) throw InputError("dimensions must be 1, 2 or 3");
  for (unsigned d = launch.dimensions; d < 3; ++d) {
    launch.global[d] = 1;
    launch.offset[d] = 0;
    if (launch.local) (*launch.local)[d] = 1;
  }
  check_size("global", launch.global, limits::work_items);
  if (launch.local) check_size("local", *launch.local, limits::group_size);
}

}  // namespace clobber
