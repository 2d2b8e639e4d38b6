// OpenCL C, "Image Read and Write Functions" and "Image Addressing and Filtering", for 2D images.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"
#include "oracle/machine/machine.hpp"
#include "oracle/machine/pixels.hpp"

namespace clobber::machine {
namespace {

// The values of Clang's CLK_* constants.
constexpr uint64_t nearest_bit = 0x10;
constexpr uint64_t linear_bit = 0x20;
constexpr uint64_t first_channel_order = 0x10B0;
constexpr uint64_t first_channel_type = 0x10D0;

Sampler checked_sampler(Word word, Scalar coordinate, Scalar result) {
  const uint64_t bits = known(word, "is used as a sampler");
  const Sampler sampler{(bits & 1) != 0, static_cast<Addressing>(bits >> 1 & 7),
                        (bits & linear_bit) != 0 ? Filter::Linear : Filter::Nearest};
  const bool repeats = sampler.addressing >= Addressing::Repeat;
  const auto fail = [](std::string_view why) { throw Fault{ProblemKind::Sampler, std::string(why)}; };
  if (sampler_bits(sampler) != bits || sampler.addressing > Addressing::MirroredRepeat)
    fail("the sampler is not one addressing mode, one filter mode and one kind of coordinates");
  if (repeats && !sampler.normalized) fail("a repeating addressing mode needs normalised coordinates");
  if (!is_floating(coordinate) && (sampler.normalized || sampler.filter == Filter::Linear))
    fail("integer coordinates need CLK_NORMALIZED_COORDS_FALSE and CLK_FILTER_NEAREST");
  if (!is_floating(result) && sampler.filter == Filter::Linear)
    fail("an integer image needs CLK_FILTER_NEAREST");
  return sampler;
}

Cells pixel_at(const Invocation& call, ImageArgument& image, int64_t x, int64_t y, AccessKind kind) {
  const unsigned size = image.shape.pixel_size();
  const uint64_t pixel = y * image.shape.width + x;
  if (kind == AccessKind::Write) {
    image.written.resize(uint64_t{image.shape.width} * image.shape.height);
    image.written[pixel] = true;
  } else if (!image.written.empty() && image.written[pixel]) {
    // Even within one work-item that needs CLK_IMAGE_MEM_FENCE, which the race detector does not tell apart.
    call.machine.sensitivities.caveat = {call.site, "reads a pixel that the same launch has written"};
  }
  return call.machine.memory.reach(call.item, image.pixels, pixel * size, size, 0, kind, call.site);
}

bool inside(const ImageShape& shape, int64_t x, int64_t y) {
  return x >= 0 && y >= 0 && x < shape.width && y < shape.height;
}

ImageArgument& image_of(const Invocation& call) {
  return call.machine.images.at(known(call.in[0], "is used as an image"));
}

class Reader {
 public:
  Reader(const Invocation& call, Sampler sampler, Scalar type)
      : call_(call), image_(image_of(call)), sampler_(sampler), type_(type) {
    require_channel_type(image_.shape, type);
  }

  Colour texel(int64_t x, int64_t y) const {
    x = addressed(x, image_.shape.width);
    y = addressed(y, image_.shape.height);
    if (inside(image_.shape, x, y))
      return read_pixel(image_.shape, pixel_at(call_, image_, x, y, AccessKind::Read), type_, rules());
    if (sampler_.addressing == Addressing::Clamp) return border_colour(image_.shape, type_);
    return filled({0, tag::undefined(Doubt::OutsideImage, call_.site)});
  }

  Colour sample(Word s, Word t) const {
    if (const auto doubt = first_doubt(std::array{s, t})) fail_use(doubt->tag, "is an image coordinate");
    const Axis x = axis(s, image_.shape.width);
    const Axis y = axis(t, image_.shape.height);
    if (!x.certain || !y.certain) return filled({0, tag::undefined(Doubt::Latitude, call_.site)});
    Colour colour = texel(x.first, y.first);
    if (sampler_.filter == Filter::Nearest) return colour;
    const std::array corners{colour, texel(x.second(), y.first), texel(x.first, y.second()),
                             texel(x.second(), y.second())};
    for (size_t c = 0; c < colour.size(); ++c)
      colour[c] = blend({corners[0][c], corners[1][c], corners[2][c], corners[3][c]}, x.weight, y.weight);
    return colour;
  }

 private:
  struct Axis {
    int64_t first = 0;
    /// Of the next texel.
    Real weight = 0;
    bool certain = true;
    int64_t second() const { return weight == 0 ? first : first + 1; }
  };

  static Colour filled(Word word) { return {word, word, word, word}; }
  const FloatRules& rules() const { return call_.machine.program.float_rules; }

  int64_t addressed(int64_t index, int64_t size) const {
    const int64_t in_two = (index % (2 * size) + 2 * size) % (2 * size);
    switch (sampler_.addressing) {
      case Addressing::ClampToEdge: return std::clamp<int64_t>(index, 0, size - 1);
      case Addressing::Repeat: return in_two % size;
      case Addressing::MirroredRepeat: return in_two < size ? in_two : 2 * size - 1 - in_two;
      default: return index;
    }
  }

  Axis axis(Word coordinate, uint32_t size) const {
    const Samples samples(Format(Scalar::Float, rules()), coordinate);
    const Real scale = sampler_.normalized ? size : 1;
    const Real place = samples.points()[0] * scale;
    if (samples.unbounded() || !(std::fabs(place) < 0x1p22)) return {.certain = false};
    if (sampler_.filter == Filter::Linear)
      return {static_cast<int64_t>(std::floor(place - 0.5L)), place - 0.5L - std::floor(place - 0.5L)};
    // The precision of normalised addressing is not defined, so a point at a texel's edge may fall either
    // way.
    const Real slack = sampler_.normalized && place != 0 ? 0x1p-8L + std::fabs(place) * 0x1p-20L : 0;
    return {static_cast<int64_t>(std::floor(place)), 0,
            std::floor(samples.low() * scale - slack) == std::floor(samples.high() * scale + slack)};
  }

  /// The precision of filtering is not defined either: any value among the texels' own is allowed.
  Word blend(const std::array<Word, 4>& corners, Real a, Real b) const {
    if (const auto doubt = first_doubt(corners)) return *doubt;
    const Format format(type_, rules());
    const auto at = [&](size_t corner) { return Real{format.value(corners[corner])}; };
    const Real value = (1 - b) * ((1 - a) * at(0) + a * at(1)) + b * ((1 - a) * at(2) + a * at(3));
    Real spread = 0;
    for (size_t corner = 0; corner < corners.size(); ++corner)
      spread = std::max(spread, std::fabs(at(corner) - value) + tag::distance(corners[corner].tag));
    const bool bounded = std::isfinite(value) && a != 0 && b != 0;
    return {format.exact(format.round(value)).bits,
            bounded ? tag::within(static_cast<double>(spread + 4 * format.ulp(value))) : tag::anything};
  }

  const Invocation& call_;
  ImageArgument& image_;
  Sampler sampler_;
  Scalar type_;
};

int64_t coordinate_of(Word word) { return static_cast<int64_t>(known(word, "is an image coordinate")); }

RoutineBody reading(const Overload& overload) {
  return [sampled = overload.parameters.size() == 3, coordinate = overload.parameters.back().scalar,
          type = overload.result->scalar](const Invocation& call) {
    const Reader reader(call, sampled ? checked_sampler(call.in[1], coordinate, type) : Sampler{}, type);
    const auto at = call.in.last(2);
    std::ranges::copy(is_floating(coordinate) ? reader.sample(at[0], at[1])
                                              : reader.texel(coordinate_of(at[0]), coordinate_of(at[1])),
                      call.out);
  };
}

RoutineBody writing(const Overload& overload) {
  return [type = overload.parameters.back().scalar](const Invocation& call) {
    ImageArgument& image = image_of(call);
    require_channel_type(image.shape, type);
    const int64_t x = coordinate_of(call.in[1]);
    const int64_t y = coordinate_of(call.in[2]);
    if (!inside(image.shape, x, y)) {
      throw Fault{.kind = ProblemKind::OutOfBounds,
                  .message = fmt::format("write to pixel ({},{}) of an image of {} by {}", x, y,
                                         image.shape.width, image.shape.height),
                  .argument = call.in[0].bits};
    }
    write_pixel(image.shape, pixel_at(call, image, x, y, AccessKind::Write),
                {call.in[3], call.in[4], call.in[5], call.in[6]}, type, call.machine.program.float_rules);
  };
}

}  // namespace

uint64_t sampler_bits(const Sampler& sampler) {
  return (sampler.normalized ? 1 : 0) | static_cast<uint64_t>(sampler.addressing) << 1 |
         (sampler.filter == Filter::Linear ? linear_bit : nearest_bit);
}

RoutineBody find_image_builtin(const Overload& overload) {
  using Property = uint64_t (*)(const ImageShape&, unsigned lane);
  static const std::map<std::string_view, Property> properties = {
      {"get_image_width", [](const ImageShape& s, unsigned) -> uint64_t { return s.width; }},
      {"get_image_height", [](const ImageShape& s, unsigned) -> uint64_t { return s.height; }},
      {"get_image_dim",
       [](const ImageShape& s, unsigned lane) -> uint64_t { return lane == 0 ? s.width : s.height; }},
      {"get_image_channel_order",
       [](const ImageShape& s, unsigned) { return first_channel_order + static_cast<uint64_t>(s.order); }},
      {"get_image_channel_data_type",
       [](const ImageShape& s, unsigned) { return first_channel_type + static_cast<uint64_t>(s.type); }}};
  if (const auto found = properties.find(overload.name); found != properties.end()) {
    return [property = found->second, lanes = overload.result->lanes](const Invocation& call) {
      for (unsigned lane = 0; lane < lanes; ++lane) call.out[lane] = {property(image_of(call).shape, lane)};
    };
  }
  const auto& parameters = overload.parameters;
  if (overload.name.starts_with("read_image") && parameters.size() <= 3 && parameters.back().lanes == 2 &&
      overload.result->lanes == 4)
    return reading(overload);
  if (overload.name.starts_with("write_image") && parameters.size() == 3 && parameters[1].lanes == 2 &&
      parameters[2].lanes == 4)
    return writing(overload);
  return {};
}

}  // namespace clobber::machine
