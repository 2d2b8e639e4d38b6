#pragma once

// Some failures show only in a process that has built other programs. Their case holds each of those as an
// `after` note, so that it can be stored, sent and run like any other.

#include <span>

#include "corpus/case.hpp"

namespace clobber {

constexpr std::string_view earlier_build_key = "after";

/// The cases that the same process must build and run first, in order. Throws InputError.
std::vector<Case> earlier_builds(const Case& test_case);

/// Replaces them. Their names, notes and expected values are left out.
void set_earlier_builds(Case& test_case, std::span<const Case> builds);

}  // namespace clobber
