#include "corpus/argument_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <span>

#include "corpus/error.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

using Words = std::span<const std::string_view>;

std::string_view take(Words& words, std::string_view what) {
  if (words.empty()) throw InputError(fmt::format("the line ends where {} should follow", what));
  const auto word = words.front();
  words = words.subspan(1);
  return word;
}

uint64_t take_number(Words& words, std::string_view what) {
  const auto word = take(words, what);
  const auto number = parse_unsigned(word);
  if (!number) throw InputError(fmt::format("{} must be a whole number, not '{}'", what, word));
  return *number;
}

template <class Enum>
Enum take_name(Words& words, std::string_view what) {
  const auto word = take(words, what);
  const auto value = from_name<Enum>(word);
  if (!value)
    throw InputError(fmt::format("{} '{}' is not one of {}", what, word, fmt::join(names_of(Enum{}), ", ")));
  return *value;
}

ElementType take_type(Words& words) {
  const auto word = take(words, "a type");
  const auto type = parse_element_type(word);
  if (!type) {
    throw InputError(
        fmt::format("'{}' is not a type; write one like 'int 5' or 'buffer float4[8] repeat 0'", word));
  }
  return *type;
}

uint64_t scalar_from(Scalar scalar, std::string_view word) {
  const auto bits = parse_scalar(scalar, word);
  if (!bits) throw InputError(fmt::format("'{}' is not a value of type {}", word, name_of(scalar)));
  return *bits;
}

/// The place in memory of the `index`th scalar that a file lists: 3-vectors are listed without their padding.
uint64_t memory_index(ElementType type, uint64_t index) {
  return index / type.lanes * type.stride() + index % type.lanes;
}

void read_property(Argument& argument, Words& words) {
  const auto key = take(words, "a property");
  if (key == "tolerance") {
    const auto amount = take(words, "the tolerance");
    const bool ulps = !words.empty() && words.front() == "ulp";
    if (ulps) take(words, "ulp");
    if (is_floating(argument.type.scalar) && !ulps) {
      argument.margin = floating_value(Scalar::Double, scalar_from(Scalar::Double, amount));
    } else {
      argument.tolerance = scalar_from(Scalar::ULong, amount);
    }
  } else if (key == "image_type") {
    if (take(words, key) != "2d") throw InputError("image_type must be 2d");
  } else if (key == "image_width" || key == "image_height") {
    const uint64_t size = take_number(words, key);
    if (size > limits::image_side)
      throw InputError(fmt::format("{} is over the limit of {}", key, limits::image_side));
    (key == "image_width" ? argument.image.width : argument.image.height) = size;
  } else if (key == "image_channel_order") {
    argument.image.order = take_name<ChannelOrder>(words, key);
  } else if (key == "image_channel_data_type") {
    argument.image.type = take_name<ChannelType>(words, key);
  } else if (key == "normalized_coords") {
    argument.sampler.normalized = scalar_from(Scalar::UChar, take(words, key)) != 0;
  } else if (key == "addressing_mode") {
    argument.sampler.addressing = take_name<Addressing>(words, key);
  } else if (key == "filter_mode") {
    argument.sampler.filter = take_name<Filter>(words, key);
  } else {
    throw InputError(fmt::format("'{}' is not a property of an argument", key));
  }
}

void read_values(Argument& argument, Words words) {
  if (words.size() == 1 && words[0] == "null") {
    if (argument.kind == ArgumentKind::Buffer) argument.kind = ArgumentKind::Null;
    if (argument.kind != ArgumentKind::Value) return;
    // With no value, clSetKernelArg takes the type's size as that of a `local` argument.
    argument.kind = ArgumentKind::Local;
    return;
  }
  if (words.size() == 1 && words[0] == "random") return fill_arbitrary(argument, argument.count);
  const bool repeat = !words.empty() && words[0] == "repeat";
  if (repeat) take(words, "repeat");
  const uint64_t needed = argument.count * argument.type.lanes;
  if (words.empty() || (!repeat && words.size() != needed)) {
    throw InputError(
        fmt::format("{} values are needed but {} are listed; to fill it with a pattern, write 'repeat 0'",
                    needed, words.size()));
  }
  std::vector<uint64_t> values;
  for (const auto word : words) values.push_back(scalar_from(argument.type.scalar, word));
  argument.input.resize(argument.size());
  if (values.size() == 1 && values[0] == 0) return;
  for (uint64_t i = 0; i < needed; ++i) {
    store_scalar(argument.input, argument.type.scalar, memory_index(argument.type, i),
                 values[i % values.size()]);
  }
}

void check_image(Argument& argument) {
  argument.count = uint64_t{argument.image.width} * argument.image.height;
  if (argument.count == 0) throw InputError("an image needs an image_width and an image_height above 0");
  if (argument.type.size() != argument.image.pixel_size()) {
    throw InputError(fmt::format(
        "a pixel of this format takes {} bytes but {} takes {}; list the pixels in a type of their size",
        argument.image.pixel_size(), argument.type.name(), argument.type.size()));
  }
}

/// The length of the shortest prefix, of a few elements at most, whose repetition gives all the values.
size_t period_of(const std::vector<uint64_t>& values) {
  constexpr size_t longest = 64;
  for (size_t period = 1; period <= std::min(longest, values.size() / 2); ++period) {
    if (std::equal(values.begin() + period, values.end(), values.begin())) return period;
  }
  return values.size();
}

std::string format_values(const Argument& argument, const Bytes& bytes) {
  std::vector<uint64_t> values(argument.count * argument.type.lanes);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = load_scalar(bytes, argument.type.scalar, memory_index(argument.type, i));
  }
  const size_t listed = argument.kind == ArgumentKind::Value ? values.size() : period_of(values);
  std::string text = listed < values.size() ? " repeat" : "";
  size_t column = 30;
  for (size_t i = 0; i < listed; ++i) {
    const std::string value = format_scalar(argument.type.scalar, values[i]);
    if (column + value.size() > 100) {
      text += " \\\n   ";
      column = 3;
    }
    text += " " + value;
    column += value.size() + 1;
  }
  return text;
}

std::string format_with(const Argument& argument, const Bytes& bytes) {
  const std::string type = argument.type.name();
  const ImageShape& image = argument.image;
  switch (argument.kind) {
    case ArgumentKind::Value: return type + format_values(argument, bytes);
    case ArgumentKind::Null: return fmt::format("buffer {}[{}] NULL", type, argument.count);
    case ArgumentKind::Local: return fmt::format("local {}[{}]", type, argument.count);
    case ArgumentKind::Struct: return fmt::format("struct {:#04x}", fmt::join(bytes, " "));
    case ArgumentKind::Buffer:
      return fmt::format("buffer {}[{}]{}", type, argument.count,
                         bytes.empty() ? " undefined" : format_values(argument, bytes));
    case ArgumentKind::Image:
      return fmt::format(
          "image {}{} \\\n    image_type 2d image_width {} image_height {} image_channel_order {} "
          "image_channel_data_type {}",
          type, bytes.empty() ? " undefined" : format_values(argument, bytes), image.width, image.height,
          name_of(image.order), name_of(image.type));
    case ArgumentKind::Sampler: break;
  }
  return fmt::format("sampler normalized_coords {:d} addressing_mode {} filter_mode {}",
                     argument.sampler.normalized, name_of(argument.sampler.addressing),
                     name_of(argument.sampler.filter));
}

}  // namespace

Argument parse_argument(std::string_view text) {
  const std::string lower = to_lower(text);
  const auto all = split_words(lower, " \t\n[]");
  Words words = all;
  Argument argument;
  const auto first = words.empty() ? "" : words.front();
  if (first == "buffer" || first == "local") {
    take(words, first);
    argument.kind = first == "buffer" ? ArgumentKind::Buffer : ArgumentKind::Local;
    argument.type = take_type(words);
    argument.count = take_number(words, "the length in brackets");
  } else if (first == "struct") {
    take(words, first);
    argument = {.kind = ArgumentKind::Struct, .type = {Scalar::UChar}, .count = words.size()};
  } else if (first == "sampler") {
    take(words, first);
    argument.kind = ArgumentKind::Sampler;
  } else {
    argument.kind = first == "image" ? ArgumentKind::Image : ArgumentKind::Value;
    if (first == "image") take(words, first);
    argument.type = take_type(words);
  }

  const auto is_property = [](auto word) {
    return word == "tolerance" || word.find('_') != std::string_view::npos;
  };
  const Words values = words.first(std::ranges::find_if(words, is_property) - words.begin());
  for (words = words.subspan(values.size()); !words.empty();) read_property(argument, words);
  if (argument.kind == ArgumentKind::Image) check_image(argument);
  if (argument.count == 0) throw InputError("the length must be at least 1");
  if (argument.count > limits::argument_bytes / argument.type.size()) {
    throw InputError(fmt::format("the argument is over the limit of {} MiB; make it shorter",
                                 limits::argument_bytes >> 20));
  }
  if (argument.kind == ArgumentKind::Local || argument.kind == ArgumentKind::Sampler) {
    if (!values.empty())
      throw InputError(fmt::format("a {} argument takes no values; remove '{}'", first, values[0]));
  } else if (!argument.is_memory() || values.size() != 1 || values[0] != "undefined") {
    read_values(argument, values);
  }
  return argument;
}

void count_bytes(uint64_t& total, uint64_t size) {
  total += size;
  if (total > limits::argument_bytes) {
    throw InputError(
        fmt::format("the case's arguments are over the limit of {} MiB; use smaller or fewer buffers",
                    limits::argument_bytes >> 20));
  }
}

std::string format_input(const Argument& argument) { return format_with(argument, argument.input); }

std::string format_expected(const Argument& argument) {
  std::string text = format_with(argument, argument.expected);
  if (argument.margin > 0) return text + fmt::format(" tolerance {:a}", argument.margin);
  if (argument.tolerance == 0) return text;
  return text +
         fmt::format(" tolerance {}{}", argument.tolerance, is_floating(argument.type.scalar) ? " ulp" : "");
}

void fill_arbitrary(Argument& argument, uint64_t seed) {
  std::mt19937_64 random(seed);
  const Scalar scalar = argument.type.scalar;
  argument.input.assign(argument.size(), 0);
  for (uint64_t i = 0; i < argument.count * argument.type.lanes; ++i) {
    // Small and never zero, so that sums, products, quotients and indices stay defined.
    const uint64_t value = 1 + random() % 15;
    store_scalar(argument.input, scalar, memory_index(argument.type, i),
                 is_floating(scalar) ? floating_bits(scalar, static_cast<double>(value)) : value);
  }
}

}  // namespace clobber
