#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/target.hpp"

namespace clobber {

/// A driver that has been found but not yet started.
struct InstalledDriver {
  /// A path, or a name for the dynamic linker to look up; empty if its `.icd` file names none.
  std::string library;
  /// Empty for a driver that has none.
  std::filesystem::path icd_file;
  /// The name of the folder that tools/install-drivers made for it, if any, which its target takes.
  std::string label;
  Environment environment;
  std::vector<std::string> preload;
};

/// Where tools/install-drivers puts drivers, a folder for each.
std::filesystem::path drivers_folder();

/// The drivers that OCL_ICD_VENDORS names, if it is set. Otherwise the system's, those in `drivers_folder`,
/// and well-known ones that are installed with no `.icd` file.
std::vector<InstalledDriver> installed_drivers();

/// Throws InputError.
InstalledDriver read_icd_file(const std::filesystem::path& file);

/// Whether a `--target` value is a file and not a name.
bool is_icd_path(std::string_view name);
/// Whether the driver is of the family that `name` starts with, or is the start of.
bool is_named(const InstalledDriver& driver, std::string_view name);

}  // namespace clobber
