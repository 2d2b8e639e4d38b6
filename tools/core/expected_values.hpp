#pragma once

#include "tools/core/reduce_failure.hpp"

namespace clobber {

/// Writes into the failure's case what this device should have given, so that the text stands alone. A buffer
/// that came out wrong gets its values even if the kernel should leave it as it was.
void state_expected(Analyser& analyser, const DeviceProfile& device, Failure& failure);

}  // namespace clobber
