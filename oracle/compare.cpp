#include "oracle/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "corpus/printable.hpp"

namespace clobber {
namespace {

double number_at(const Bytes& bytes, uint64_t offset, Scalar scalar) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], size_of(scalar));
  if (is_floating(scalar)) return floating_value(scalar, bits);
  return is_signed(scalar) ? static_cast<double>(sign_extend(scalar, bits)) : static_cast<double>(bits);
}

/// Walks a reference buffer from its start.
class Cursor {
 public:
  explicit Cursor(const ReferenceBuffer& buffer) : buffer_(buffer), next_(buffer.latitudes.begin()) {}

  /// The latitude that starts here; offsets must rise from call to call.
  const Latitude* latitude(uint64_t offset) {
    while (next_ != buffer_.latitudes.end() && next_->offset < offset) ++next_;
    return next_ != buffer_.latitudes.end() && next_->offset == offset ? &*next_ : nullptr;
  }
  bool unspecified(uint64_t offset) const {
    return !buffer_.unspecified.empty() && buffer_.unspecified[offset] != 0;
  }
  /// The values allowed here, as numbers of the type.
  Latitude allowed(uint64_t offset, Scalar scalar) {
    if (const Latitude* found = latitude(offset); found != nullptr &&
                                                  size_of(found->scalar) == size_of(scalar) &&
                                                  is_floating(found->scalar) == is_floating(scalar))
      return *found;
    const double value = number_at(buffer_.bytes, offset, scalar);
    return std::isnan(value) ? Latitude{offset, scalar, 1, 0, true}
                             : Latitude{offset, scalar, value, value, false};
  }

 private:
  const ReferenceBuffer& buffer_;
  std::vector<Latitude>::const_iterator next_;
};

bool overlap(const Latitude& a, const Latitude& b) {
  return (a.nan && b.nan) || std::max(a.low, b.low) <= std::min(a.high, b.high);
}

std::string value_text(const ReferenceBuffer& buffer, Scalar scalar, uint64_t index) {
  const uint64_t bits = load_scalar(buffer.bytes, scalar, index);
  if (!is_floating(scalar)) return format_scalar(scalar, bits);
  const auto shown = [&](double value) {
    return scalar == Scalar::Double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  };
  const Latitude range = Cursor(buffer).allowed(index * size_of(scalar), scalar);
  return range.low < range.high ? fmt::format("{} to {}", shown(range.low), shown(range.high))
                                : shown(floating_value(scalar, bits));
}

std::optional<Difference> contradiction(ElementType type, const ReferenceBuffer& first,
                                        const ReferenceBuffer& second) {
  if (first.bytes.size() != second.bytes.size() || first.bytes == second.bytes) return std::nullopt;
  const unsigned size = size_of(type.scalar);
  std::optional<uint64_t> first_index;
  uint64_t count = 0;
  Cursor a(first);
  Cursor b(second);
  for (uint64_t offset = 0, step = 1; offset < first.bytes.size(); offset += step) {
    const Latitude* loose = a.latitude(offset) != nullptr ? a.latitude(offset) : b.latitude(offset);
    step = loose != nullptr ? size_of(loose->scalar) : 1;
    if (a.unspecified(offset) || b.unspecified(offset)) continue;
    if (loose != nullptr ? overlap(a.allowed(offset, loose->scalar), b.allowed(offset, loose->scalar))
                         : first.bytes[offset] == second.bytes[offset])
      continue;
    const uint64_t start = offset / size * size;
    step = std::max(step, start + size - offset);
    // A NaN's sign and payload need not survive being copied as a float.
    if (is_floating(type.scalar) && std::isnan(number_at(first.bytes, start, type.scalar)) &&
        std::isnan(number_at(second.bytes, start, type.scalar)))
      continue;
    if (count++ == 0) first_index = offset / size;
  }
  if (!first_index) return std::nullopt;
  return Difference{.index = static_cast<int64_t>(*first_index / type.stride()),
                    .lane = static_cast<unsigned>(*first_index % type.stride()),
                    .expected = value_text(first, type.scalar, *first_index),
                    .actual = value_text(second, type.scalar, *first_index),
                    .count = count};
}

/// Work-items' text may be interleaved in any way, so only the characters are compared.
std::optional<Difference> contradiction(const std::optional<std::string>& first,
                                        const std::optional<std::string>& second) {
  if (!first || !second) return std::nullopt;
  std::array<int64_t, 256> balance{};
  for (const unsigned char c : *first) ++balance[c];
  for (const unsigned char c : *second) --balance[c];
  if (std::ranges::count(balance, 0) == std::ssize(balance)) return std::nullopt;
  const size_t same = std::ranges::mismatch(*first, *second).in1 - first->begin();
  const size_t line = same == 0 ? 0 : first->rfind('\n', same - 1) + 1;
  const auto excerpt = [&](const std::string& text) {
    if (line == text.size()) return std::string(line == 0 ? "no text" : "no more text");
    const std::string rest = text.substr(line, 60);
    return fmt::format("\"{}\"", printable(rest.substr(0, rest.find('\n'))));
  };
  return Difference{.where = Difference::Where::Printed,
                    .expected = excerpt(*first),
                    .actual = excerpt(*second),
                    .count = 1};
}

/// The distance from a value to the one that lies `ulps` further from zero.
double ulp_distance(Scalar scalar, double value, double ulps) {
  const int digits = scalar == Scalar::Half ? 11 : scalar == Scalar::Float ? 24 : 53;
  const int least = scalar == Scalar::Half ? -14 : scalar == Scalar::Float ? -126 : -1022;
  return std::ldexp(ulps, (value == 0 ? least : std::max(least, std::ilogb(value))) + 1 - digits);
}

ReferenceBuffer stated_buffer(const Argument& argument) {
  ReferenceBuffer buffer{.bytes = argument.expected};
  const Scalar scalar = argument.type.scalar;
  const auto tolerance = static_cast<double>(argument.tolerance);
  if (argument.type.lanes == 3) buffer.unspecified.resize(buffer.bytes.size());
  for (uint64_t offset = 0; offset < buffer.bytes.size(); offset += size_of(scalar)) {
    if (offset % argument.type.size() >= argument.type.lanes * size_of(scalar))
      std::fill_n(&buffer.unspecified[offset], size_of(scalar), 1);
    if (!is_floating(scalar) && tolerance == 0) continue;
    // Floats are compared as numbers even with no tolerance, so that -0 matches 0 as it does in piglit.
    const double value = number_at(buffer.bytes, offset, scalar);
    if (!std::isfinite(value)) continue;
    const double reach =
        is_floating(scalar) ? argument.margin + ulp_distance(scalar, value, tolerance) : tolerance;
    if (reach != 0 || value == 0)
      buffer.latitudes.push_back({offset, scalar, value - reach, value + reach, false});
  }
  return buffer;
}

/// Enough ULPs, or failing that a margin, to cover every latitude. False if no tolerance can.
bool set_tolerance(Argument& argument, const ReferenceBuffer& reference) {
  constexpr double most_ulps = 1 << 14;
  double ulps = 0;
  double margin = 0;
  for (const Latitude& latitude : reference.latitudes) {
    if (latitude.scalar != argument.type.scalar || std::isinf(latitude.low) || std::isinf(latitude.high))
      return false;
    if (latitude.low > latitude.high) continue;
    const double value = number_at(reference.bytes, latitude.offset, latitude.scalar);
    const double reach = std::max(value - latitude.low, latitude.high - value);
    margin = std::max(margin, reach);
    ulps = std::max(ulps, std::ceil(reach / ulp_distance(latitude.scalar, value, 1)));
  }
  argument.tolerance = ulps <= most_ulps ? static_cast<uint64_t>(ulps) : 0;
  argument.margin = ulps <= most_ulps ? 0 : margin;
  return true;
}

/// The format has no way to say "any value", except for the fourth lane of a 3-vector.
bool is_all_specified(const Argument& argument, const ReferenceBuffer& reference) {
  const unsigned listed = argument.type.lanes * size_of(argument.type.scalar);
  for (size_t offset = 0; offset < reference.unspecified.size(); ++offset) {
    if (reference.unspecified[offset] != 0 && offset % argument.type.size() < listed) return false;
  }
  return true;
}

}  // namespace

std::string Difference::place() const {
  if (where == Where::Printed) return fmt::format("launch {}, printed text", launch);
  if (where == Where::Guard)
    return fmt::format("launch {}, argument {}, guard byte at offset {}", launch, argument, index);
  return fmt::format("launch {}, argument {}, element {}{}", launch, argument, index,
                     lane == 0 ? "" : fmt::format(", lane {}", lane));
}

std::string Difference::describe() const {
  return fmt::format("{}: expected {}, got {}{}", place(), expected, actual,
                     count > 1 ? fmt::format(" (and {} more)", count - 1) : "");
}

std::optional<Difference> contradiction(const Case& test_case, const std::vector<ReferenceOutput>& first,
                                        const std::vector<ReferenceOutput>& second) {
  for (unsigned launch = 0; launch < std::min(first.size(), second.size()); ++launch) {
    const auto& arguments = test_case.launches[launch].arguments;
    std::optional<Difference> found;
    for (unsigned i = 0; !found && i < std::min({arguments.size(), first[launch].arguments.size(),
                                                 second[launch].arguments.size()});
         ++i) {
      found = contradiction(arguments[i].type, first[launch].arguments[i], second[launch].arguments[i]);
      if (found) found->argument = i;
    }
    if (!found) found = contradiction(first[launch].printed, second[launch].printed);
    if (!found) continue;
    found->launch = launch;
    return found;
  }
  return std::nullopt;
}

std::vector<ReferenceOutput> as_reference(const std::vector<LaunchOutput>& outputs) {
  std::vector<ReferenceOutput> references;
  for (const LaunchOutput& output : outputs) {
    references.push_back({.printed = output.printed});
    for (const ArgumentOutput& argument : output.arguments)
      references.back().arguments.push_back({argument.bytes});
  }
  return references;
}

std::optional<Difference> compare(const Case& test_case, const std::vector<ReferenceOutput>& reference,
                                  const std::vector<LaunchOutput>& actual) {
  if (auto difference = contradiction(test_case, reference, as_reference(actual))) return difference;
  for (unsigned launch = 0; launch < actual.size(); ++launch) {
    for (unsigned i = 0; i < actual[launch].arguments.size(); ++i) {
      if (const auto offset = actual[launch].arguments[i].guard_damage)
        return Difference{Difference::Where::Guard, launch, i, *offset, 0, "no write", "a write", 1};
    }
  }
  return std::nullopt;
}

std::vector<ReferenceOutput> stated_reference(const Case& test_case) {
  std::vector<ReferenceOutput> references;
  for (const Launch& launch : test_case.launches) {
    references.emplace_back();
    for (const Argument& argument : launch.arguments)
      references.back().arguments.push_back(stated_buffer(argument));
  }
  return references;
}

void set_expected(Case& test_case, const Evaluation& evaluation) {
  for (size_t launch = 0; launch < evaluation.launches.size(); ++launch) {
    auto& arguments = test_case.launches[launch].arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
      Argument& argument = arguments[i];
      const ReferenceBuffer& reference = evaluation.launches[launch].arguments[i];
      const bool untouched = argument.expected.empty() && reference.bytes == argument.input;
      // piglit cannot read an image back that it was also given.
      const bool wanted = argument.is_memory() && !untouched &&
                          (argument.kind == ArgumentKind::Buffer || argument.input.empty());
      const bool stated =
          wanted && is_all_specified(argument, reference) && set_tolerance(argument, reference);
      argument.expected = stated ? reference.bytes : Bytes();
      if (!stated) argument.margin = static_cast<double>(argument.tolerance = 0);
    }
  }
}

}  // namespace clobber
