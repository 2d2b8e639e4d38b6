#include "oracle/machine/float_rules.hpp"

#include <algorithm>

namespace clobber::machine {

FloatRules FloatRules::of(const Case& test_case, const DeviceProfile& device) {
  const auto words = split_build_options(test_case).words;
  const auto has = [&](std::string_view option) { return std::ranges::count(words, option) != 0; };
  const bool flush = has("-cl-denorms-are-zero");
  return {.flush_float = flush || !device.denormals,
          .flush_double = flush,
          .exact_division = has("-cl-fp32-correctly-rounded-divide-sqrt"),
          .relaxed = has("-cl-fast-relaxed-math") || has("-cl-unsafe-math-optimizations") ||
                     has("-cl-finite-math-only") || has("-cl-no-signed-zeros")};
}

}  // namespace clobber::machine
