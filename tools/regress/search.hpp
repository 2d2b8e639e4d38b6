#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "corpus/names.hpp"

namespace clobber {

enum class Version : uint8_t { Good, Bad, Untestable };
constexpr auto names_of(Version) { return names("good", "bad", "skip"); }

/// Two versions that differ, with none between them that can be tested.
struct Turn {
  size_t before = 0;
  size_t after = 0;
  /// Of the version `after`.
  Version becomes = Version::Bad;
};

/// Finds where a list of `count` versions turns from good to bad or from bad to good, testing each at most
/// once. If its ends agree, the others are tried too, as a bug may come and go between them. Unset if all
/// that can be tested agree.
std::optional<Turn> find_turn(size_t count, const std::function<Version(size_t)>& test);

}  // namespace clobber
