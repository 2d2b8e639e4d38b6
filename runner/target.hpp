#pragma once

#include <string>
#include <utility>
#include <vector>

#include "corpus/device.hpp"

namespace clobber {

/// What decides a target's behaviour; stored with every result.
struct Fingerprint {
  std::string platform;
  std::string device;
  /// The driver's version text.
  std::string driver;
  /// The GNU build id of the driver's library, in hexadecimal.
  std::string build_id;
  std::string host_cpu;
  bool operator==(const Fingerprint&) const = default;
};

using Environment = std::vector<std::pair<std::string, std::string>>;

/// A device on one driver, or an offline compiler, with environment variables and build options.
struct Target {
  /// What `--target` takes: "pocl-3.1", "rusticl-22.3", "intel-2026".
  std::string name;
  /// The driver as a person names it in a title: "PoCL 3.1".
  std::string title;
  /// The driver's library, as an `.icd` file names it; or the path of the offline compiler's program.
  std::string library;
  unsigned platform_index = 0;
  unsigned device_index = 0;
  Environment environment;
  /// Added to each case's own.
  std::string build_options;
  Fingerprint fingerprint;
  DeviceProfile profile;
  /// Libraries that are loaded before the driver, as an application's would be.
  std::vector<std::string> preload;
  /// The device is the host's processor, so all of the driver's state is in the process.
  bool on_host = false;
  /// An offline compiler's command, with the placeholders of runner/offline_command.hpp; empty for a driver.
  std::vector<std::string> command;
  /// Nobody has said what the command supports, so it may refuse any source.
  bool profile_is_guessed = false;
  /// The same for all targets on one piece of hardware, in every process of this host.
  std::string device_key;
  /// How many launches may be on that device at a time; 0 is no limit.
  unsigned launches_at_once = 0;

  /// An offline compiler only builds: its runs have no launches.
  bool is_offline() const { return !command.empty(); }
};

}  // namespace clobber
