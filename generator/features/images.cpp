#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

constexpr unsigned most_images = 3;

struct Format {
  ChannelType channels;
  /// In the image, and in the kernel.
  Scalar stored;
  Scalar value;
  /// Of read_image and write_image.
  const char* suffix;
};
/// As RGBA, every device with images has these.
constexpr auto formats = std::to_array<Format>({
    {ChannelType::UnsignedInt32, Scalar::UInt, Scalar::UInt, "ui"},
    {ChannelType::UnsignedInt16, Scalar::UShort, Scalar::UInt, "ui"},
    {ChannelType::UnsignedInt8, Scalar::UChar, Scalar::UInt, "ui"},
    {ChannelType::SignedInt32, Scalar::Int, Scalar::Int, "i"},
    {ChannelType::SignedInt16, Scalar::Short, Scalar::Int, "i"},
    {ChannelType::SignedInt8, Scalar::Char, Scalar::Int, "i"},
    {ChannelType::Float, Scalar::Float, Scalar::Float, "f"},
});

Format draw_format(Builder& b) {
  return formats.at(b.random.below(formats.size() - (b.allows("floating-point") ? 0 : 1)));
}

std::string add_image(Builder& b, const Format& format, unsigned width, unsigned height,
                      std::string_view qualifier) {
  ++b.kernel.images;
  std::string name = b.name("image");
  b.kernel.resources.push_back({name, fill("$ image2d_t $", {qualifier, name}), "", [=, &b] {
                                  Argument argument = random_argument(
                                      b, ArgumentKind::Image, with_lanes({format.stored}, 4), width * height);
                                  argument.image = {width, height, ChannelOrder::RGBA, format.channels};
                                  return argument;
                                }});
  return name;
}

/// As a parameter, or as a constant of the program.
std::string add_sampler(Builder& b) {
  const bool to_edge = b.random.chance(50);
  std::string name = b.name("sampler");
  if (b.random.chance(50)) {
    b.define("constant sampler_t $ = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP$ | CLK_FILTER_NEAREST;",
             {name, to_edge ? "_TO_EDGE" : ""});
  } else {
    const Sampler sampler{.addressing = to_edge ? Addressing::ClampToEdge : Addressing::Clamp};
    b.kernel.resources.push_back({name, "sampler_t " + name, "", [=] {
                                    return Argument{.kind = ArgumentKind::Sampler, .sampler = sampler};
                                  }});
  }
  return name;
}

bool usable(Builder& b) { return !b.pure() && b.allows("vectors") && b.kernel.images < most_images; }

bool read_image(Builder& b) {
  if (!usable(b)) return false;
  const Format format = draw_format(b);
  const unsigned width = b.random.between(1, 8);
  const unsigned height = b.random.between(1, 5);
  const std::string image = add_image(b, format, width, height, "read_only");
  const bool sampled = b.take("image-samplers", 70);
  const auto coordinate = [&](unsigned extent) {
    const Value inside = convert(b, bounded(b, up_to(extent - 1 + (sampled ? 4 : 0))), int_type);
    return sampled ? infix(int_type, {}, "$ - 2", {inside}) : inside;
  };
  declare_value(b, postfix(with_lanes({format.value}, 4), b.stored_range(format.stored),
                           "read_image$($, $(int2)(@, @))",
                           {format.suffix, Value{image}, sampled ? add_sampler(b) + ", " : "",
                            coordinate(width), coordinate(height)}));
  if (b.random.chance(20))
    absorb(b, Value{fill("get_image_$($)", {b.random.pick({"width", "height"}), image}), int_type, {1, 8}});
  return true;
}

/// Each work-item writes its own pixel, once.
bool write_image(Builder& b) {
  if (!usable(b) || b.functions.size() > 1 || b.control().repeats > 1) return false;
  const Format format = draw_format(b);
  const unsigned width = b.random.between(1, 8) * (1 + b.kernel.shape.items() / 1024);
  const std::string image =
      add_image(b, format, width, (b.kernel.shape.items() + width - 1) / width, "write_only");
  const ElementType type = with_lanes({format.value}, 4);
  const std::string& id = b.kernel.global_index;
  b.line("write_image$($, (int2)((int)$ % $, (int)$ / $), $$);",
         {format.suffix, image, id, width, id, width, b.expression(type),
          is_floating(format.value) ? " + 0.0f" : ""});
  return true;
}

}  // namespace

void add_images(Rules& rules) {
  rules.statements.insert(rules.statements.end(),
                          {{"images", 8, read_image}, {"image-writes", 6, write_image}});
}

}  // namespace clobber::gen
