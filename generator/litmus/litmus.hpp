#pragma once

#include "generator/core/builder.hpp"

namespace clobber::gen {

/// Adds kernels that each run many instances of one litmus test, and their launches. A work-item's output is
/// 0 unless it has seen an outcome that the memory model forbids, and nothing waits. False, with nothing
/// added, if the features allow no test.
bool write_litmus_kernels(Builder& b, Case& test_case);

}  // namespace clobber::gen
