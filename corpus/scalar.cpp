#include "corpus/scalar.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "corpus/text.hpp"

namespace clobber {
namespace {

double half_value(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10) & 31;
  const int fraction = static_cast<int>(bits) & 1023;
  const double finite =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  const double special = fraction == 0 ? HUGE_VAL : std::nan("");
  return std::copysign(exponent == 31 ? special : finite, (bits & 0x8000) != 0 ? -1 : 1);
}

uint64_t half_bits(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::fabs(value);
  if (std::isnan(value)) return sign | 0x7e00;
  if (size >= 65520) return sign | 0x7c00;
  const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
  // The leading one of a normal number carries into the exponent field.
  const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

}  // namespace

std::string ElementType::name() const {
  return std::string(name_of(scalar)) + (lanes == 1 ? "" : std::to_string(lanes));
}

std::optional<ElementType> parse_element_type(std::string_view name) {
  const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const auto scalar = from_name<Scalar>(name.substr(0, digits));
  if (!scalar) return std::nullopt;
  for (const uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
    if (name.substr(digits) == (lanes == 1 ? "" : std::to_string(lanes))) return ElementType{*scalar, lanes};
  }
  return std::nullopt;
}

uint64_t load_scalar(const Bytes& bytes, Scalar scalar, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * size_of(scalar)], size_of(scalar));
  return bits;
}

void store_scalar(Bytes& bytes, Scalar scalar, size_t index, uint64_t bits) {
  std::memcpy(&bytes[index * size_of(scalar)], &bits, size_of(scalar));
}

double floating_value(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::Float) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return scalar == Scalar::Double ? std::bit_cast<double>(bits) : half_value(bits);
}

uint64_t floating_bits(Scalar scalar, double value) {
  if (scalar == Scalar::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return scalar == Scalar::Double ? std::bit_cast<uint64_t>(value) : half_bits(value);
}

std::string format_scalar(Scalar scalar, uint64_t bits) {
  if (is_signed(scalar)) return std::to_string(sign_extend(scalar, bits));
  if (!is_floating(scalar)) return bits < 10 ? std::to_string(bits) : fmt::format("{:#x}", bits);
  const double value = floating_value(scalar, bits);
  const std::string shortest = fmt::format("{}", value);
  // Hexadecimal is exact at any precision, and shorter than most floats' decimal form as a double.
  return shortest.size() <= 12 ? shortest : fmt::format("{:a}", value);
}

std::optional<uint64_t> parse_scalar(Scalar scalar, std::string_view text) {
  if (is_floating(scalar)) {
    const std::string terminated(text);
    char* rest = nullptr;
    const double value = std::strtod(terminated.c_str(), &rest);
    if (text.empty() || *rest != '\0') return std::nullopt;
    return floating_bits(scalar, value);
  }
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const auto size = parse_unsigned(text);
  if (!size) return std::nullopt;
  return (negative ? 0 - *size : *size) & (~uint64_t{0} >> (64 - 8 * size_of(scalar)));
}

}  // namespace clobber
