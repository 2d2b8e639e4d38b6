#pragma once

#include <string_view>

namespace clobber {

/// What Clobber knows of one vendor's drivers. A driver of no known family works too, under the name of its
/// platform.
struct DriverFamily {
  /// Starts the names of its targets.
  std::string_view name;
  std::string_view title;
  /// Starts the file name of its library.
  std::string_view library;
  /// How its environment variables start, separated by spaces.
  std::string_view variables;
  /// How many numbers of the driver's version name a release.
  unsigned version_parts = 2;
  /// A variable without which it offers no device, and the value that it is given.
  std::string_view needed_variable;
  std::string_view needed_value;

  bool owns_variable(std::string_view variable) const;
};

/// Null if the library is of no known family.
const DriverFamily* family_of(std::string_view library);

}  // namespace clobber
