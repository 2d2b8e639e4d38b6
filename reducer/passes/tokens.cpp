#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// For source that does not compile: removes up to four tokens in a row.
void tokens(const Specimen& specimen, Edits& edits) {
  constexpr size_t small_case = 1000;
  constexpr uint32_t longest = 4;
  const size_t count = specimen.tokens().size();
  if (!specimen.nodes().empty() || count > small_case) return;
  for (uint32_t length = 1; length <= longest; ++length) {
    for (uint32_t first = 0; first + length <= count; ++first)
      edits.push_back(replace(specimen.span({first, first + length})));
  }
}

}  // namespace clobber::passes
