#pragma once

#include "runner/child.hpp"
#include "runner/result.hpp"

namespace clobber {

/// Sets the ending, code and detail of a run whose worker died without our doing.
void describe_death(ChildEnd death, RunResult& run);

/// Makes a crash or refusal OutOfResources if the evidence shows that memory, disk or stack ran out.
void recognise_shortage(RunResult& run);

}  // namespace clobber
