#include "runner/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "corpus/text.hpp"
#include "runner/family.hpp"
#include "runner/unwinder.hpp"

namespace clobber {
namespace {

/// The first dotted number in the text: 3 and 1 for "PoCL 3.1+debian".
std::vector<std::string_view> version_numbers(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_of("0123456789")));
  return split_words(text.substr(0, text.find_first_not_of("0123456789.")), ".");
}

/// 120 for "OpenCL C 1.2 PoCL".
unsigned version_code(std::string_view text) {
  const auto numbers = version_numbers(text);
  if (numbers.size() < 2) return 100;
  return 100 * parse_unsigned(numbers[0]).value_or(1) + 10 * parse_unsigned(numbers[1]).value_or(0);
}

std::string release_of(const InstalledDriver& driver, const DriverFamily& family, std::string_view version) {
  const std::string start = fmt::format("{}-", family.name);
  if (driver.label.starts_with(start)) return driver.label.substr(start.size());
  // Intel's 2022.0 gives the year in which it was built.
  if (family.name == "intel" && version.starts_with("2021.13.")) return "2022";
  auto numbers = version_numbers(version);
  numbers.resize(std::min<size_t>(numbers.size(), family.version_parts));
  return numbers.empty() ? "0" : fmt::to_string(fmt::join(numbers, "."));
}

/// The letters and digits that start a platform's name.
std::string first_word(std::string_view platform) {
  const auto end = std::ranges::find_if_not(platform, [](unsigned char c) { return std::isalnum(c) != 0; });
  return end == platform.begin() ? "OpenCL" : std::string(platform.begin(), end);
}

std::string host_cpu() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
    }
  }
  return "unknown";
}

/// Before OpenCL 3.0 a device lists no features: they follow from its version, extensions and images.
void add_implied_features(const protocol::DeviceReport& device, DeviceProfile& profile) {
  const bool is_2x = profile.has_language(200);
  const auto add_if = [&](bool condition, std::string_view names) {
    if (!condition) return;
    for (const auto name : split_words(names)) profile.features.push_back(fmt::format("__opencl_c_{}", name));
  };
  add_if(device.profile != "EMBEDDED_PROFILE" || profile.has("cles_khr_int64"), "int64");
  add_if(profile.has("cl_khr_fp64"), "fp64");
  add_if(device.images, "images");
  add_if(device.images && profile.has("cl_khr_3d_image_writes"), "3d_image_writes");
  add_if(is_2x && device.images, "read_write_images");
  add_if(is_2x && (profile.version >= 210 || profile.has("cl_khr_subgroups")), "subgroups");
  add_if(
      is_2x,
      "atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices device_enqueue "
      "generic_address_space pipes program_scope_global_variables work_group_collective_functions");
}

template <class List>
void sort_unique(List& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

DeviceProfile profile_of(const protocol::DeviceReport& device) {
  DeviceProfile profile{.version = version_code(device.version),
                        .language_versions = device.all_language_versions,
                        .features = device.language_features,
                        .address_bits = device.address_bits,
                        .max_group_size = device.max_group_size,
                        .max_item_sizes = device.max_item_sizes,
                        .local_memory = device.local_memory,
                        .constant_memory = device.constant_memory,
                        .denormals = device.denormals};
  for (const auto extension : split_words(device.extensions)) profile.features.emplace_back(extension);
  if (profile.language_versions.empty()) {
    for (const unsigned version : {100, 110, 120, 200}) {
      if (version <= version_code(device.language_version)) profile.language_versions.push_back(version);
    }
  }
  if (profile.version < 300) add_implied_features(device, profile);
  sort_unique(profile.language_versions);
  sort_unique(profile.features);
  return profile;
}

/// An address holds whichever driver is used, and whichever devices a batch system lets a process see.
std::string device_key(const protocol::DeviceReport& device) {
  if (!device.is_cpu && !device.bus_address.empty()) return device.bus_address;
  return fmt::format("{} {} {} {}", device.platform, device.driver_version, device.name, device.device_index);
}

}  // namespace

Target describe_target(const InstalledDriver& driver, const std::string& library_path,
                       const protocol::DeviceReport& device) {
  const std::string word = first_word(device.platform);
  const std::string lower_word = to_lower(word);
  const DriverFamily* known = family_of(driver.library);
  const DriverFamily family = known != nullptr ? *known : DriverFamily{lower_word, word};
  const std::string release = release_of(driver, family, device.driver_version);
  return {.name = fmt::format("{}-{}", family.name, release),
          .title = fmt::format("{} {}", family.title, release),
          .library = driver.library,
          .platform_index = device.platform_index,
          .device_index = device.device_index,
          .environment = driver.environment,
          .fingerprint = {.platform = std::string(trim(device.platform)),
                          .device = std::string(trim(device.name)),
                          .driver = std::string(trim(device.driver_version)),
                          .build_id = build_id_of(library_path),
                          .host_cpu = host_cpu()},
          .profile = profile_of(device),
          .preload = driver.preload,
          .on_host = device.is_cpu,
          .device_key = device_key(device),
          .launches_at_once = device.is_cpu ? 0U : 1U};
}

}  // namespace clobber
