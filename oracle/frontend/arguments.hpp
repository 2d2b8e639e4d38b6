#pragma once

#include <string>
#include <vector>

#include "corpus/device.hpp"

namespace clobber {

/// The `clang -cc1` arguments, without an input, under which source means what it means on the device.
std::vector<std::string> compiler_arguments(const Case& test_case, const DeviceProfile& device);

}  // namespace clobber
