#include "runner/installed.hpp"

#include <algorithm>
#include <cstdlib>

#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "runner/environment.hpp"
#include "runner/family.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_vendors = "/etc/OpenCL/vendors";

/// Where drivers that come with no `.icd` file are found.
constexpr auto unlisted_libraries =
    names("/usr/lib/oclgrind/liboclgrind-rt-icd.so", "/usr/local/lib/liboclgrind-rt-icd.so",
          "/usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1",
          "/usr/lib/aarch64-linux-gnu/libnvidia-opencl.so.1", "/usr/lib64/libnvidia-opencl.so.1",
          "/usr/lib/libnvidia-opencl.so.1", "/usr/local/nvidia/lib64/libnvidia-opencl.so.1");

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries{fs::directory_iterator(folder, ignored), {}};
  std::ranges::sort(entries);
  return entries;
}

InstalledDriver driver_for(std::string_view library) {
  return {.library = std::string(library), .environment = driver_environment(library)};
}

/// A file that cannot be read is kept, with no library, for `clobber doctor` to explain.
InstalledDriver listed_in(const fs::path& file) {
  try {
    return read_icd_file(file);
  } catch (const InputError&) {
    return {.icd_file = file};
  }
}

void add_folder(std::vector<InstalledDriver>& drivers, const fs::path& folder) {
  for (const auto& file : sorted_entries(folder)) {
    if (file.extension() == ".icd") drivers.push_back(listed_in(file));
  }
}

/// The ICD loader takes a folder, an `.icd` file, the name of one of the system's, or a library.
std::vector<InstalledDriver> drivers_named_by(const fs::path& vendors) {
  std::vector<InstalledDriver> drivers;
  if (vendors.extension() == ".icd") {
    const bool is_systems = !vendors.has_parent_path() && is_there(system_vendors / vendors);
    drivers.push_back(listed_in(is_systems ? system_vendors / vendors : vendors));
  } else if (vendors.filename().native().find(".so") != std::string::npos) {
    drivers.push_back(driver_for((vendors.has_parent_path() ? fs::absolute(vendors) : vendors).native()));
  } else {
    add_folder(drivers, vendors);
  }
  return drivers;
}

std::string label_of(const fs::path& icd_file) {
  std::error_code ignored;
  const fs::path prefix = fs::absolute(icd_file).parent_path().parent_path().parent_path().parent_path();
  return fs::equivalent(prefix.parent_path(), drivers_folder(), ignored) ? prefix.filename() : "";
}

}  // namespace

fs::path drivers_folder() {
  const fs::path data = variable("XDG_DATA_HOME");
  return (data.empty() ? fs::path(variable("HOME")) / ".local/share" : data) / "clobber/drivers";
}

std::vector<InstalledDriver> installed_drivers() {
  if (const std::string vendors = variable("OCL_ICD_VENDORS"); !vendors.empty())
    return drivers_named_by(vendors);
  std::vector<InstalledDriver> drivers;
  add_folder(drivers, system_vendors);
  for (const auto library : unlisted_libraries) {
    const bool listed = std::ranges::any_of(drivers, [&](const InstalledDriver& driver) {
      return family_of(driver.library) == family_of(library);
    });
    if (!listed && is_there(library)) drivers.push_back(driver_for(library));
  }
  for (const auto& prefix : sorted_entries(drivers_folder()))
    add_folder(drivers, prefix / "etc/OpenCL/vendors");
  return drivers;
}

InstalledDriver read_icd_file(const fs::path& file) {
  const std::string text = read_text(file);
  const auto lines = split_words(text, "\n");
  fs::path library = lines.empty() ? "" : trim(lines.front());
  if (library.empty())
    throw InputError(file.string() + ": is empty; an .icd file holds the path of a driver's library");
  // A worker runs in another folder.
  if (library.has_parent_path()) library = fs::absolute(library);
  InstalledDriver driver = driver_for(library.native());
  driver.icd_file = file;
  driver.label = label_of(file);
  return driver;
}

bool is_icd_path(std::string_view name) {
  return name.ends_with(".icd") || name.find('/') != std::string_view::npos;
}

bool is_named(const InstalledDriver& driver, std::string_view name) {
  const DriverFamily* family = family_of(driver.library);
  return family != nullptr && !is_icd_path(name) &&
         (family->name.starts_with(name) || name.starts_with(family->name));
}

}  // namespace clobber
