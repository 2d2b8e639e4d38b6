#pragma once

#include <string>
#include <string_view>

namespace clobber {

/// The text with `?` for each byte that is not printable ASCII, so that a driver's words cannot steer a
/// terminal or break a line. Tabs become spaces.
inline std::string printable(std::string_view text) {
  std::string plain(text);
  for (char& c : plain) {
    if (c < ' ' || c > '~') c = c == '\t' ? ' ' : '?';
  }
  return plain;
}

}  // namespace clobber
