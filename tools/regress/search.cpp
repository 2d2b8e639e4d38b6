#include "tools/regress/search.hpp"

#include <numeric>
#include <vector>

namespace clobber {

std::optional<Turn> find_turn(size_t count, const std::function<Version(size_t)>& test) {
  size_t before = 0;
  Version first = Version::Untestable;
  for (; before < count && (first = test(before)) == Version::Untestable;) ++before;
  if (before == count) return std::nullopt;

  const Version other = first == Version::Good ? Version::Bad : Version::Good;
  size_t after = count - 1;
  while (after > before && test(after) != other) --after;
  if (after == before) return std::nullopt;

  std::vector<size_t> between(after - before - 1);
  std::iota(between.begin(), between.end(), before + 1);
  while (!between.empty()) {
    const size_t middle = between[between.size() / 2];
    const Version found = test(middle);
    if (found != Version::Untestable) (found == first ? before : after) = middle;
    std::erase_if(between,
                  [&](size_t index) { return index <= before || index >= after || index == middle; });
  }
  return Turn{before, after, other};
}

}  // namespace clobber
