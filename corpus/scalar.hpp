#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "corpus/names.hpp"

namespace clobber {

using Bytes = std::vector<uint8_t>;

enum class Scalar : uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
constexpr auto names_of(Scalar) {
  return names("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double");
}

constexpr bool is_floating(Scalar s) { return s >= Scalar::Half; }
/// True for the signed integer types.
constexpr bool is_signed(Scalar s) { return !is_floating(s) && static_cast<int>(s) % 2 == 0; }
constexpr unsigned size_of(Scalar s) {
  const auto index = static_cast<unsigned>(s);
  return is_floating(s) ? 2U << (index - static_cast<unsigned>(Scalar::Half)) : 1U << (index / 2);
}

/// A scalar or vector type.
struct ElementType {
  Scalar scalar = Scalar::UInt;
  uint8_t lanes = 1;

  /// Lanes in memory: a 3-vector takes the room of four.
  constexpr unsigned stride() const { return lanes == 3 ? 4 : lanes; }
  constexpr unsigned size() const { return size_of(scalar) * stride(); }
  /// As OpenCL C spells it: "uint", "float4".
  std::string name() const;
  bool operator==(const ElementType&) const = default;
};

std::optional<ElementType> parse_element_type(std::string_view name);

/// A scalar travels as its bits, zero-extended. `index` counts scalars in memory, padding lanes included.
uint64_t load_scalar(const Bytes& bytes, Scalar scalar, size_t index);
void store_scalar(Bytes& bytes, Scalar scalar, size_t index, uint64_t bits);

/// The value of an integer's bits, read as signed.
constexpr int64_t sign_extend(Scalar scalar, uint64_t bits) {
  const unsigned spare = 64 - 8 * size_of(scalar);
  return static_cast<int64_t>(bits << spare) >> spare;
}
double floating_value(Scalar scalar, uint64_t bits);
/// Rounds to nearest even.
uint64_t floating_bits(Scalar scalar, double value);

/// Text that `parse_scalar` and piglit read back to the same bits, NaN payloads aside.
std::string format_scalar(Scalar scalar, uint64_t bits);
/// Integers wrap to the type's width, as they do in piglit.
std::optional<uint64_t> parse_scalar(Scalar scalar, std::string_view text);

}  // namespace clobber
