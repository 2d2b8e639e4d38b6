#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "corpus/names.hpp"

namespace clobber {

/// Prints a line like "14 pass, 2 skipped", or nothing if there are no counts.
template <class Enum>
void print_counts(const std::map<Enum, size_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(kind)));
  if (!parts.empty()) fmt::print("{}\n", fmt::join(parts, ", "));
}

}  // namespace clobber
