#pragma once

#include "oracle/analyser.hpp"

namespace clobber {

/// Drops the extensions and the image support that the case asks for and no longer uses, since they would
/// make other targets skip it.
Case with_only_needed_requirements(Analyser& analyser, Case test_case, const DeviceProfile& device);

}  // namespace clobber
