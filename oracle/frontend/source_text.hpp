#pragma once

#include <optional>
#include <string>

#include "corpus/device.hpp"

namespace clobber {

/// See Analyser::preprocess.
std::optional<std::string> preprocess(const Case& test_case, const DeviceProfile& device);

/// See Analyser::format.
std::string format_source(const std::string& source);

}  // namespace clobber
