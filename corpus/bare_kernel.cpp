#include "corpus/bare_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/argument_text.hpp"
#include "corpus/error.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// Room for kernels that take several elements for each work-item, within what every device can hold.
uint64_t invented_bytes(const Parameter& parameter, const Launch& launch) {
  constexpr uint64_t local_bytes = 4096;
  constexpr uint64_t large = uint64_t{1} << 20;
  if (parameter.kind == ArgumentKind::Local) {
    const uint64_t items = volume(launch.local.value_or(launch.global));
    return parameter.size * std::max(items, std::min(items * 16, local_bytes / parameter.size));
  }
  const uint64_t items = volume(launch.global);
  const uint64_t roomy = parameter.declared_type.find("constant") == std::string::npos ? 1024 : 256;
  return parameter.size * std::max(roomy, items * parameter.size * 16 > large ? items : items * 16);
}

Argument invent(const Parameter& parameter, const Launch& launch) {
  Argument argument{.kind = parameter.kind, .type = parameter.type, .invented = true};
  if (parameter.kind == ArgumentKind::Sampler) {
    argument.sampler.addressing = Addressing::ClampToEdge;
    return argument;
  }
  if (parameter.kind == ArgumentKind::Image) {
    const auto side = [&](int d) {
      return static_cast<uint32_t>(std::clamp<uint64_t>(launch.global[d], 16, 2048));
    };
    argument.image = {.width = side(0), .height = side(1)};
    argument.type = {Scalar::Float, 4};
    argument.count = uint64_t{argument.image.width} * argument.image.height;
  } else {
    const bool pointer = parameter.kind == ArgumentKind::Buffer || parameter.kind == ArgumentKind::Local;
    argument.count = (pointer ? invented_bytes(parameter, launch) : parameter.size) / parameter.type.size();
  }
  if (argument.size() > limits::argument_bytes / 4) {
    throw InputError(fmt::format("a buffer for '{}' would be over {} MiB; use a smaller --global",
                                 parameter.name, limits::argument_bytes >> 22));
  }
  if (parameter.kind == ArgumentKind::Local) return argument;
  fill_arbitrary(argument, launch.arguments.size());
  if (parameter.kind == ArgumentKind::Value && parameter.type.lanes == 1 &&
      !is_floating(parameter.type.scalar)) {
    // An integer is most often a count or a width: this one lets work-items run and keeps n * n in bounds.
    store_scalar(argument.input, parameter.type.scalar, 0, std::min<uint64_t>(launch.global[0], 16));
  }
  if (parameter.aggregate) {
    // Small numbers when read as any 32-bit member.
    for (size_t i = 0; i < argument.input.size(); ++i) argument.input[i] *= i % 4 == 0 ? 1 : 0;
  }
  return argument;
}

/// The value with the words that the signature lets a user leave out.
std::string completed(std::string_view value, const Parameter& parameter) {
  const auto words = split_words(value, " \t[");
  const std::string type = parameter.type.name();
  if (value.starts_with('[')) {
    if (parameter.kind == ArgumentKind::Local) return fmt::format("local {}{}", type, value);
    return fmt::format("buffer {}{}{}", type, value, value.ends_with(']') ? " random" : "");
  }
  if (parameter.kind == ArgumentKind::Value && !words.empty() && !parse_element_type(words[0])) {
    return fmt::format("{} repeat {}", type, fmt::join(split_words(value, " \t,"), " "));
  }
  return std::string(value);
}

}  // namespace

void invent_arguments(Launch& launch, const KernelSignature& kernel) {
  launch.arguments.clear();
  uint64_t total = 0;
  for (const auto& parameter : kernel.parameters)
    count_bytes(total, launch.arguments.emplace_back(invent(parameter, launch)).size());
}

bool set_argument(Launch& launch, const KernelSignature* kernel, std::string_view assignment) {
  const size_t split = assignment.find_first_of("= ");
  if (split == std::string_view::npos)
    throw InputError("write it as NAME=VALUE, such as n=64 or 'out=[256]'");
  const auto name = assignment.substr(0, split);
  std::string value(trim(assignment.substr(split + 1)));
  uint64_t index = parse_unsigned(name).value_or(limits::arguments);
  if (kernel != nullptr) {
    const auto& parameters = kernel->parameters;
    if (!parse_unsigned(name))
      index = std::ranges::find(parameters, name, &Parameter::name) - parameters.begin();
    if (index >= parameters.size()) return false;
    value = completed(value, parameters[index]);
  }
  if (index > launch.arguments.size()) return false;
  if (index == launch.arguments.size()) launch.arguments.emplace_back();
  launch.arguments[index] = parse_argument(value);
  return true;
}

}  // namespace clobber
