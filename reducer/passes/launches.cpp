#include "reducer/specimen.hpp"

namespace clobber::passes {

/// Keeps one launch, or drops one.
void launches(const Specimen& specimen, Edits& edits) {
  const size_t count = specimen.test_case().launches.size();
  if (count < 2) return;
  for (size_t chosen = 0; chosen < count; ++chosen) {
    const bool failed = specimen.clues().launch.value_or(0) == chosen;
    const auto keep = [chosen](Case& test_case) {
      for (size_t i = 0; i < test_case.launches.size(); ++i) {
        if (i != chosen) test_case.launches[i].kernel.clear();
      }
    };
    const auto drop = [chosen](Case& test_case) { test_case.launches[chosen].kernel.clear(); };
    edits.push_back({.risk = failed ? 1.0 : 30.0, .change = keep, .topic = "launches", .choice = chosen});
    if (count > 2 && !failed) {
      edits.push_back(
          {.risk = 4, .change = drop, .topic = "launch " + std::to_string(chosen), .choice = count});
    }
  }
}

}  // namespace clobber::passes
