#include "oracle/machine/pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

struct Channel {
  Scalar stored;
  /// For a normalised channel, the stored value that means 1.
  int scale = 0;
};

Channel channel_of(ChannelType type) {
  using enum ChannelType;
  switch (type) {
    case SnormInt8: return {Scalar::Char, 127};
    case SnormInt16: return {Scalar::Short, 32767};
    case UnormInt8: return {Scalar::UChar, 255};
    case UnormInt16: return {Scalar::UShort, 65535};
    case SignedInt8: return {Scalar::Char};
    case SignedInt16: return {Scalar::Short};
    case SignedInt32: return {Scalar::Int};
    case UnsignedInt8: return {Scalar::UChar};
    case UnsignedInt16: return {Scalar::UShort};
    case UnsignedInt32: return {Scalar::UInt};
    case HalfFloat: return {Scalar::Half};
    case Float: return {Scalar::Float};
    default: throw Fault{ProblemKind::NotModelled, "images with packed channels are not modelled"};
  }
}

/// For each channel in memory, the components of a colour that it gives.
std::vector<std::string_view> layout_of(ChannelOrder order) {
  using enum ChannelOrder;
  switch (order) {
    case R: return {"r"};
    case A: return {"a"};
    case RG: return {"r", "g"};
    case RA: return {"r", "a"};
    case RGBA: return {"r", "g", "b", "a"};
    case BGRA: return {"b", "g", "r", "a"};
    case ARGB: return {"a", "r", "g", "b"};
    case Intensity: return {"rgba"};
    case Luminance: return {"rgb"};
    default:
      throw Fault{ProblemKind::NotModelled,
                  fmt::format("images of channel order {} are not modelled", name_of(order))};
  }
}

size_t component(char letter) { return std::string_view("rgba").find(letter); }
Word one(Scalar type) { return {is_floating(type) ? floating_bits(type, 1) : 1}; }

Word decode(const Channel& channel, Word stored, Scalar type, const FloatRules& rules) {
  if (channel.scale == 0) return conversion({channel.stored, type}, rules)({stored});
  if (!tag::is_exact(stored.tag)) return {0, as_number(stored.tag)};
  const Samples value(
      std::max<Real>(-1, static_cast<Real>(static_cast<int64_t>(stored.bits)) / channel.scale));
  const bool exact = value.low() == std::trunc(value.low());
  return approximate(Format(type, rules), {&value, 1}, [](const Reals& v) { return v[0]; },
                     {.ulps = exact ? 0 : 1.5});
}

Word encode(const Channel& channel, Word value, Scalar type, const FloatRules& rules) {
  if (const auto doubt = first_doubt({&value, 1})) return *doubt;
  const Samples samples(Format(type == Scalar::Half ? type : Scalar::Float, rules), value);
  if (is_floating(channel.stored)) {
    // A half may be rounded to nearest or towards zero.
    const Format stored(channel.stored, rules);
    return approximate(
        stored, {&samples, 1}, [](const Reals& v) { return v[0]; },
        {.ulps = tag::is_exact(value.tag) && stored.round(samples.high()) == samples.high() ? 0.0 : 1.0});
  }
  if (channel.scale == 0)
    return conversion({is_signed(channel.stored) ? Scalar::Int : Scalar::UInt, channel.stored, {}, true},
                      rules)({value});
  return decide(samples, [&](Real x) {
    const Real scaled =
        std::isnan(x) ? 0
                      : std::clamp<Real>(x * channel.scale,
                                         is_signed(channel.stored) ? -channel.scale - 1 : 0, channel.scale);
    // Any rounding that errs by at most 0.6 is allowed.
    const Real nearest = std::rint(scaled);
    return std::fabs(scaled - nearest) >= 0.4L ? doubtful(Doubt::Latitude)
                                               : Word{static_cast<uint64_t>(static_cast<int64_t>(nearest))};
  });
}

}  // namespace

void require_channel_type(const ImageShape& shape, Scalar type) {
  const Channel channel = channel_of(shape.type);
  const Scalar natural = channel.scale != 0 || is_floating(channel.stored) ? Scalar::Float
                         : is_signed(channel.stored)                       ? Scalar::Int
                                                                           : Scalar::UInt;
  const bool suits_half = natural == Scalar::Float && channel.stored != Scalar::Float;
  if (type == Scalar::Half ? !suits_half : type != natural)
    throw Fault{ProblemKind::Domain,
                fmt::format("an image of {} is accessed as {}", name_of(shape.type), name_of(type))};
}

Colour border_colour(const ImageShape& shape, Scalar type) {
  const bool has_alpha =
      std::ranges::any_of(layout_of(shape.order), [](auto letters) { return letters.ends_with('a'); });
  return {Word{}, Word{}, Word{}, has_alpha ? Word{} : one(type)};
}

Colour read_pixel(const ImageShape& shape, Cells pixel, Scalar type, const FloatRules& rules) {
  const Channel channel = channel_of(shape.type);
  Colour colour{Word{}, Word{}, Word{}, one(type)};
  for (const auto letters : layout_of(shape.order)) {
    const Word stored = pixel.load(size_of(channel.stored));
    for (const char letter : letters)
      colour[component(letter)] =
          decode(channel, {normalised(channel.stored, stored.bits), stored.tag}, type, rules);
    pixel = pixel + size_of(channel.stored);
  }
  return colour;
}

void write_pixel(const ImageShape& shape, Cells pixel, const Colour& colour, Scalar type,
                 const FloatRules& rules) {
  const Channel channel = channel_of(shape.type);
  for (const auto letters : layout_of(shape.order)) {
    const Word stored = encode(channel, colour[component(letters[0])], type, rules);
    if (tag::is_undefined(stored.tag)) fail_use(stored.tag, "is written to an image");
    pixel.store(size_of(channel.stored), stored);
    pixel = pixel + size_of(channel.stored);
  }
}

}  // namespace clobber::machine
