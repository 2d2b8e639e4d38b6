#pragma once

#include "corpus/case.hpp"
#include "runner/result.hpp"

namespace clobber {

/// A case so plain that a target which fails it is broken.
Case health_case();

/// Whether a run of `health_case` finished with the right results.
bool is_healthy(const RunResult& run);

}  // namespace clobber
