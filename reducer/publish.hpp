#pragma once

#include "oracle/analyser.hpp"

// Rewrites that keep a case's meaning and make it fit to pass on.
namespace clobber {

/// One file with no includes, no macros of its own and no `-D` or `-I`; unchanged if it cannot be
/// preprocessed.
Case self_contained(Analyser& analyser, Case test_case, const DeviceProfile& device);

constexpr std::string_view anonymous_name = "reduced";

/// With neutral names, and without the titles and notes that could say where it came from.
Case anonymous(Analyser& analyser, Case test_case, const DeviceProfile& device);

/// Laid out afresh, without comments.
Case formatted(Analyser& analyser, Case test_case);

}  // namespace clobber
