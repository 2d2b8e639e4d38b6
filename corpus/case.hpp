#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "corpus/image.hpp"
#include "corpus/scalar.hpp"

namespace clobber {

enum class ArgumentKind : uint8_t {
  Value,   ///< A scalar or vector.
  Buffer,  ///< A `global` or `constant` pointer.
  Null,    ///< A null pointer.
  Local,   ///< A `local` pointer to `count` elements. Not in piglit's format.
  Struct,  ///< A struct or union by value, as `count` uchars. Not in piglit's format.
  Image,   ///< `count` pixels.
  Sampler,
};

struct Argument {
  ArgumentKind kind = ArgumentKind::Buffer;
  ElementType type;
  uint64_t count = 1;
  /// `size()` bytes; empty for a buffer or image that starts with no defined contents.
  Bytes input;
  /// `size()` bytes; empty where the case expects nothing.
  Bytes expected;
  /// How far a result may lie from `expected`: in ULPs for floating point, else a difference.
  uint64_t tolerance = 0;
  /// The same as a difference, for floating point.
  double margin = 0;
  ImageShape image;
  Sampler sampler;
  /// Made up from the kernel's signature, so a fault that it causes may not be the kernel's.
  bool invented = false;

  uint64_t size() const { return count * type.size(); }
  /// True if the kernel can leave results here.
  bool is_memory() const { return kind == ArgumentKind::Buffer || kind == ArgumentKind::Image; }
  bool operator==(const Argument&) const = default;
};

using Size3 = std::array<uint64_t, 3>;
constexpr uint64_t volume(const Size3& size) { return size[0] * size[1] * size[2]; }

/// One `[test]`. Beyond `dimensions`, sizes are 1 and offsets 0.
struct Launch {
  std::string name;
  std::string kernel;
  unsigned dimensions = 1;
  Size3 global{1, 1, 1};
  /// Unset if the driver chooses.
  std::optional<Size3> local;
  Size3 offset{0, 0, 0};
  /// In the order of the kernel's parameters.
  std::vector<Argument> arguments;
  bool operator==(const Launch&) const = default;
};

/// What a device must have for the case to apply.
struct Requirements {
  /// OpenCL C versions as 120, 200; 0 is no bound.
  unsigned min_version = 0;
  unsigned max_version = 0;
  std::vector<std::string> extensions;
  bool images = false;
  std::string platform_regex;
  std::string device_regex;
  bool operator==(const Requirements&) const = default;
};

/// Where a case was read from. Empty for one that was made in memory.
struct Origin {
  /// The file that holds the source, as the user named it.
  std::string path;
  /// The header took `header_height` lines of that file, after the source's first `header_line` lines.
  unsigned header_line = 0;
  unsigned header_height = 0;
  bool operator==(const Origin&) const = default;
};

/// A program and the launches that test it. With no launches, only the build is tested.
struct Case {
  std::string name;
  /// OpenCL C, without the header.
  std::string source;
  std::string build_options;
  Requirements requirements;
  std::vector<Launch> launches;
  /// The `#@ key: value` lines of the `[config]` section, such as `seed`, `generator` and `env`.
  std::vector<std::pair<std::string, std::string>> notes;
  Origin origin;

  /// The value of the first note with this key.
  std::optional<std::string> note(std::string_view key) const;
  /// The line of the file that holds this line of `source`. Both count from 1.
  unsigned file_line(unsigned source_line) const;
  bool operator==(const Case&) const = default;
};

/// Build options, with the include path apart so that it can be given from any working folder.
struct BuildOptions {
  std::vector<std::string> words;
  /// Absolute: the case's own folder, if its source includes anything, then each `-I`.
  std::vector<std::string> include_folders;
};
BuildOptions split_build_options(const Case& test_case);

/// True if some argument has expected values.
bool states_expectations(const Case& test_case);

/// The OpenCL C version that `-cl-std` asks for, as 120 or 300.
std::optional<unsigned> requested_version(const Case& test_case);

}  // namespace clobber
