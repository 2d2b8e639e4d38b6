#pragma once

#include <cstdint>

#include "corpus/names.hpp"

namespace clobber {

// The enums below are in the order of their CL_* constants, so the API value is the first one's plus the
// index.

/// From CL_R.
enum class ChannelOrder : uint8_t {
  R,
  A,
  RG,
  RA,
  RGB,
  RGBA,
  BGRA,
  ARGB,
  Intensity,
  Luminance,
  Rx,
  RGx,
  RGBx
};
constexpr auto names_of(ChannelOrder) {
  return names("r", "a", "rg", "ra", "rgb", "rgba", "bgra", "argb", "intensity", "luminance", "rx", "rgx",
               "rgbx");
}

/// From CL_SNORM_INT8.
enum class ChannelType : uint8_t {
  SnormInt8,
  SnormInt16,
  UnormInt8,
  UnormInt16,
  UnormShort565,
  UnormShort555,
  UnormInt101010,
  SignedInt8,
  SignedInt16,
  SignedInt32,
  UnsignedInt8,
  UnsignedInt16,
  UnsignedInt32,
  HalfFloat,
  Float
};
constexpr auto names_of(ChannelType) {
  return names("snorm_int8", "snorm_int16", "unorm_int8", "unorm_int16", "unorm_short_565", "unorm_short_555",
               "unorm_int_101010", "signed_int8", "signed_int16", "signed_int32", "unsigned_int8",
               "unsigned_int16", "unsigned_int32", "half_float", "float");
}

/// From CL_ADDRESS_NONE.
enum class Addressing : uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };
constexpr auto names_of(Addressing) {
  return names("none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat");
}

/// From CL_FILTER_NEAREST.
enum class Filter : uint8_t { Nearest, Linear };
constexpr auto names_of(Filter) { return names("nearest", "linear"); }

/// A 2D image, the only kind that the case format has.
struct ImageShape {
  uint32_t width = 0;
  uint32_t height = 0;
  ChannelOrder order = ChannelOrder::RGBA;
  ChannelType type = ChannelType::Float;

  /// Bytes in one pixel.
  unsigned pixel_size() const;
  bool operator==(const ImageShape&) const = default;
};

struct Sampler {
  bool normalized = false;
  Addressing addressing = Addressing::None;
  Filter filter = Filter::Nearest;
  bool operator==(const Sampler&) const = default;
};

}  // namespace clobber
