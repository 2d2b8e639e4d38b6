#include "reducer/liveness.hpp"
#include "reducer/rewrite.hpp"

namespace clobber::passes {

/// Removes, at once, everything that no effect of a launched kernel depends on.
void dead_code(const Specimen& specimen, Edits& edits) {
  edits.push_back({.splices = remove_nodes(specimen, Liveness(specimen).dead()), .topic = "dead code"});
}

}  // namespace clobber::passes
