#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// For source that does not compile: removes a pair of brackets, what is between them, or both.
void brackets(const Specimen& specimen, Edits& edits) {
  if (!specimen.nodes().empty()) return;
  for (uint32_t open = 0; open < specimen.tokens().size(); ++open) {
    const std::optional<uint32_t> close = specimen.closing(open);
    if (!close) continue;
    const SourceSpan all = specimen.span({open, *close + 1});
    if (!specimen.is_notable(all)) continue;
    edits.push_back(replace(all));
    if (*close == open + 1) continue;
    const SourceSpan inside = specimen.span({open + 1, *close});
    edits.push_back({all, {{inside, ""}}});
    edits.push_back({all, {{inside, "0"}}});
    edits.push_back(unwrap(specimen, all, inside));
  }
}

}  // namespace clobber::passes
