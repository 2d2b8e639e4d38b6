#pragma once

#include "runner/installed.hpp"
#include "runner/protocol.hpp"

namespace clobber {

/// The target for a device, with its name, fingerprint and profile.
Target describe_target(const InstalledDriver& driver, const std::string& library_path,
                       const protocol::DeviceReport& device);

}  // namespace clobber
