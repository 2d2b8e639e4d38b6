// OpenCL C, "Integer Functions". Each is computed in 128 bits, where no operand of any width overflows.

#include <algorithm>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

using Wide = __int128;

struct Integers {
  Scalar type;
  Wide x;
  Wide y;
  Wide z;

  int bits() const { return 8 * static_cast<int>(size_of(type)); }
  uint64_t pattern() const { return static_cast<uint64_t>(x) << (64 - bits()) >> (64 - bits()); }
  Wide saturated(Wide value) const {
    const Wide limit = Wide{1} << (is_signed(type) ? bits() - 1 : bits());
    return std::clamp<Wide>(value, is_signed(type) ? -limit : 0, limit - 1);
  }
  /// Only the product of two ulongs can pass 127 bits.
  Wide high_product() const {
    return is_signed(type)
               ? x * y >> bits()
               : static_cast<Wide>(static_cast<unsigned __int128>(x) * static_cast<unsigned __int128>(y) >>
                                   bits());
  }
  bool fits_24_bits() const {
    const Wide low = is_signed(type) ? -(1 << 23) : 0;
    return std::min(x, y) >= low && std::max(x, y) < low + (1 << 24);
  }
};

struct IntegerBuiltin {
  std::string_view name;
  Wide (*value)(const Integers&);
  std::optional<Doubt> (*outside_domain)(const Integers&) = nullptr;
};

std::optional<Doubt> check_24_bits(const Integers& v) {
  return v.fits_24_bits() ? std::nullopt : std::optional(Doubt::Not24Bits);
}

std::optional<Doubt> check_not_zero(const Integers& v) {
  return v.x != 0 ? std::nullopt : std::optional(Doubt::DeviceChoice);
}

Wide leading_zeros(const Integers& v) { return v.bits() - static_cast<int>(std::bit_width(v.pattern())); }
Wide trailing_zeros(const Integers& v) { return std::min(v.bits(), std::countr_zero(v.pattern())); }
Wide set_bits(const Integers& v) { return std::popcount(v.pattern()); }

using V = const Integers&;
constexpr auto builtins = std::to_array<IntegerBuiltin>({
    {"abs", [](V v) { return v.x < 0 ? -v.x : v.x; }},
    {"abs_diff", [](V v) { return v.x < v.y ? v.y - v.x : v.x - v.y; }},
    {"add_sat", [](V v) { return v.saturated(v.x + v.y); }},
    {"sub_sat", [](V v) { return v.saturated(v.x - v.y); }},
    {"hadd", [](V v) { return (v.x + v.y) >> 1; }},
    {"rhadd", [](V v) { return (v.x + v.y + 1) >> 1; }},
    {"clamp", [](V v) { return std::clamp(v.x, v.y, v.z); },
     [](V v) { return v.y > v.z ? std::optional(Doubt::ClampOrder) : std::nullopt; }},
    {"clz", leading_zeros},
    {"ctz", trailing_zeros},
    {"popcount", set_bits},
    {"max", [](V v) { return std::max(v.x, v.y); }},
    {"min", [](V v) { return std::min(v.x, v.y); }},
    {"mul_hi", [](V v) { return v.high_product(); }},
    {"mad_hi", [](V v) { return v.high_product() + v.z; }},
    {"mad_sat",
     [](V v) {
       return v.saturated(v.type == Scalar::ULong && v.high_product() != 0 ? Wide{1} << 64 : v.x * v.y + v.z);
     }},
    {"mul24", [](V v) { return v.x * v.y; }, check_24_bits},
    {"mad24", [](V v) { return v.x * v.y + v.z; }, check_24_bits},
    {"rotate",
     [](V v) -> Wide {
       const int count = static_cast<int>(v.y & (v.bits() - 1));
       return v.pattern() << count | v.pattern() >> ((v.bits() - count) % v.bits());
     }},
    {"upsample", [](V v) { return Wide{v.pattern()} << v.bits() | v.y; }},
    // Clang's own, without the suffixes that name their widths.
    {"__builtin_clz", leading_zeros, check_not_zero},
    {"__builtin_ctz", trailing_zeros, check_not_zero},
    {"__builtin_popcount", set_bits},
    {"__builtin_bswap", [](V v) -> Wide { return __builtin_bswap64(v.pattern()) >> (64 - v.bits()); }},
});

}  // namespace

LaneFunction find_integer_builtin(const Overload& overload) {
  const auto* builtin = std::ranges::find(builtins, overload.name, &IntegerBuiltin::name);
  if (builtin == builtins.end() || is_floating(overload.parameters[0].scalar)) return {};
  return [builtin, type = overload.parameters[0].scalar,
          result = overload.result->scalar](const Operands& operands) -> Word {
    for (const Word operand : operands) {
      if (!tag::is_exact(operand.tag)) return {0, as_number(operand.tag)};
    }
    const auto wide = [&](Word word) {
      return is_signed(type) ? Wide{static_cast<int64_t>(word.bits)} : Wide{word.bits};
    };
    const Integers values{type, wide(operands[0]), wide(operands[1]), wide(operands[2])};
    if (builtin->outside_domain != nullptr) {
      if (const auto doubt = builtin->outside_domain(values)) return doubtful(*doubt);
    }
    return {normalised(result, static_cast<uint64_t>(builtin->value(values)))};
  };
}

}  // namespace clobber::machine
