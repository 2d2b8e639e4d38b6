#pragma once

#include <span>
#include <string_view>

#include "reducer/specimen.hpp"

namespace clobber {

/// Adds the edits that it sees. The search decides which to try, together or alone, and when.
using Propose = void(const Specimen& specimen, Edits& edits);

struct Pass {
  std::string_view name;
  Propose* propose = nullptr;
  /// The chance that an edit loses the failure if it touches code that the failure depends on: 1 for deleting
  /// that code, near 0 for rewriting it to mean the same.
  double severity = 1;
  /// The chance that an edit loses the failure whatever it touches.
  double fragility = 0;
};

std::span<const Pass> all_passes();
/// Those that make a case cheaper to evaluate without looking at its source.
std::span<const Pass> launch_passes();

}  // namespace clobber
