#pragma once

#include <string>

#include "oracle/evaluation.hpp"

namespace clobber {

/// The problem's places, each with its line of source and a caret, as indented lines.
std::string format_sites(const Problem& problem);

}  // namespace clobber
