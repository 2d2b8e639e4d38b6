#include "tools/report/repro_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/report/escape.hpp"

namespace clobber {
namespace {

using Words = std::vector<std::string>;

/// `first, a, b};` with its lines wrapped.
std::string initialiser(std::string first, const Words& items, std::string_view indent) {
  constexpr size_t width = 100;
  size_t line_start = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) first += ',';
    if (first.size() - line_start + items[i].size() > width) {
      line_start = first.size();
      first += fmt::format("\n{}", indent);
    } else if (i > 0) {
      first += ' ';
    }
    first += items[i];
  }
  return first + "}";
}

std::string upper(std::string_view name) {
  std::string text(name);
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

/// Reads back to the same value, as a double and so as a float.
std::string real_literal(double value) {
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string literal(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::Float && std::isfinite(floating_value(scalar, bits))) {
    const std::string text = fmt::format("{}", static_cast<float>(floating_value(scalar, bits)));
    return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
  }
  if (is_floating(scalar)) return real_literal(floating_value(scalar, bits));
  if (scalar == Scalar::Long && bits == uint64_t{1} << 63) return "CL_LONG_MIN";
  return format_scalar(scalar, bits);
}

/// C has no `half`, and no way to write the payload of a NaN, so these are written as their bits.
Scalar storage_type(Scalar scalar, const Bytes& bytes) {
  if (scalar == Scalar::Half) return Scalar::UShort;
  for (size_t i = 0; is_floating(scalar) && i < bytes.size() / size_of(scalar); ++i) {
    if (std::isnan(floating_value(scalar, load_scalar(bytes, scalar, i)))) {
      return scalar == Scalar::Float ? Scalar::UInt : Scalar::ULong;
    }
  }
  return scalar;
}

std::string type_constant(Scalar scalar) {
  const char* kind = is_signed(scalar) ? "SIGNED" : "UNSIGNED";
  return fmt::format("{{{}, {}}}", is_floating(scalar) ? "FLOATING" : kind, size_of(scalar));
}

std::string channel_order_constant(ChannelOrder order) {
  std::string name = "CL_" + upper(name_of(order));
  if (name.ends_with('X')) name.back() = 'x';
  return name;
}

/// The arrays that one argument needs, and its `struct argument`.
class ArgumentWriter {
 public:
  ArgumentWriter(std::string name, const Argument& argument, std::string& definitions)
      : name_(std::move(name)), argument_(argument), definitions_(definitions) {}

  std::string write(const ReferenceBuffer* reference) && {
    constexpr std::array kinds{"VALUE", "BUFFER", "NULL_POINTER", "LOCAL", "VALUE", "IMAGE", "SAMPLER"};
    field("kind", kinds.at(static_cast<size_t>(argument_.kind)));
    if (argument_.kind == ArgumentKind::Sampler) {
      sampler();
    } else if (argument_.kind != ArgumentKind::Null) {
      field("size", std::to_string(argument_.size()));
      if (!argument_.input.empty()) field("input", scalars("in", argument_.input));
    }
    if (argument_.kind == ArgumentKind::Image) image();
    if (argument_.is_memory() && reference != nullptr && !reference->bytes.empty()) expect(*reference);
    return initialiser("    {", fields_, "     ");
  }

 private:
  void field(std::string_view name, std::string_view value) {
    fields_.push_back(fmt::format(".{} = {}", name, value));
  }

  /// Defines an array and returns its name.
  std::string array(std::string_view type, std::string_view suffix, size_t size, const Words& items) {
    std::string name = fmt::format("{}_{}", name_, suffix);
    definitions_ +=
        initialiser(fmt::format("static const {} {}[{}] = {{", type, name, size), items, "    ") + ";\n";
    return name;
  }

  std::string scalars(std::string_view suffix, const Bytes& bytes) {
    const Scalar scalar = storage_type(argument_.type.scalar, bytes);
    const size_t count = bytes.size() / size_of(scalar);
    size_t written = count;
    while (written > 1 && load_scalar(bytes, scalar, written - 1) == 0) --written;
    Words items(written);
    for (size_t i = 0; i < written; ++i) items[i] = literal(scalar, load_scalar(bytes, scalar, i));
    return array(fmt::format("cl_{}", name_of(scalar)), suffix, count, items);
  }

  void sampler() {
    field("normalized", argument_.sampler.normalized ? "CL_TRUE" : "CL_FALSE");
    field("addressing", "CL_ADDRESS_" + upper(name_of(argument_.sampler.addressing)));
    field("filter", "CL_FILTER_" + upper(name_of(argument_.sampler.filter)));
  }

  void image() {
    const ImageShape& shape = argument_.image;
    field("width", std::to_string(shape.width));
    field("height", std::to_string(shape.height));
    field("format",
          fmt::format("{{{}, CL_{}}}", channel_order_constant(shape.order), upper(name_of(shape.type))));
  }

  void expect(const ReferenceBuffer& reference) {
    const bool unchanged = reference.bytes == argument_.input;
    field("expected", unchanged ? name_ + "_in" : scalars("expected", reference.bytes));
    field("type", type_constant(argument_.type.scalar));
    field("stride", std::to_string(argument_.type.stride()));
    list("span", unspecified_spans(reference.unspecified));
    Words ranges;
    for (const Latitude& range : reference.latitudes) {
      ranges.push_back(fmt::format("{{{}, {}, {}, {}, {:d}}}", range.offset, type_constant(range.scalar),
                                   real_literal(range.low), real_literal(range.high), range.nan));
    }
    list("range", ranges);
  }

  static Words unspecified_spans(const Bytes& flags) {
    Words spans;
    for (auto end = flags.begin(); end != flags.end();) {
      const auto begin = std::find_if(end, flags.end(), [](uint8_t flag) { return flag != 0; });
      end = std::find(begin, flags.end(), 0);
      if (begin != end) spans.push_back(fmt::format("{{{}, {}}}", begin - flags.begin(), end - begin));
    }
    return spans;
  }

  void list(const std::string& type, const Words& items) {
    if (items.empty()) return;
    field(type + "s", array("struct " + type, type + "s", items.size(), items));
    field(type + "_count", std::to_string(items.size()));
  }

  std::string name_;
  const Argument& argument_;
  std::string& definitions_;
  Words fields_;
};

}  // namespace

std::string launch_definitions(size_t index, const Launch& launch, const ReferenceOutput* reference,
                               uint32_t sub_group_size) {
  const std::string name = fmt::format("launch{}", index);
  std::string text;
  Words arguments;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    arguments.push_back(ArgumentWriter(fmt::format("{}_arg{}", name, i), launch.arguments[i], text)
                            .write(reference == nullptr ? nullptr : &reference->arguments.at(i)));
  }
  Words fields{".kernel = " + c_string(launch.kernel), fmt::format(".dimensions = {}", launch.dimensions)};
  const auto add_size = [&](std::string_view field, const Size3& size) {
    fields.push_back(
        fmt::format(".{} = {{{}}}", field, fmt::join(size.begin(), size.begin() + launch.dimensions, ", ")));
  };
  add_size("global", launch.global);
  if (launch.local) add_size("local", *launch.local);
  if (launch.offset != Size3{}) add_size("offset", launch.offset);
  if (!arguments.empty()) {
    text += fmt::format("static const struct argument {}_args[] = {{\n{}}};\n", name,
                        fmt::join(arguments, ",\n"));
    fields.push_back(fmt::format(".arguments = {}_args, .argument_count = {}", name, arguments.size()));
  }
  if (sub_group_size != 0) fields.push_back(fmt::format(".sub_group_size = {}", sub_group_size));
  if (reference != nullptr && reference->printed) {
    fields.push_back(".printed = " + c_string(*reference->printed, "        "));
  }
  return text + initialiser(fmt::format("static const struct launch {} = {{", name), fields, "    ") + ";\n";
}

}  // namespace clobber
