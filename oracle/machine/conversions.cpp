// OpenCL C, "Conversions and Type Casting".

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

Word to_integer(const Conversion& wanted, Real value) {
  const bool is_negative_allowed = is_signed(wanted.to);
  const Real half_range = static_cast<Real>(uint64_t{1} << (8 * size_of(wanted.to) - 1));
  const Real low = is_negative_allowed ? -half_range : 0;
  const Real high = low + 2 * half_range - 1;
  Real whole = round_whole(value, wanted.rounding.value_or(Rounding::Zero));
  if (wanted.saturate) whole = std::isnan(whole) ? 0 : std::clamp(whole, low, high);
  if (std::isnan(whole) || whole < low || whole > high) return doubtful(Doubt::ConversionRange);
  return {is_negative_allowed ? static_cast<uint64_t>(static_cast<int64_t>(whole))
                              : static_cast<uint64_t>(whole)};
}

Word from_integer(const Conversion& wanted, const FloatRules& rules, Word word) {
  if (!tag::is_exact(word.tag)) return {0, as_number(word.tag)};
  if (!is_floating(wanted.to) && !wanted.saturate) return {normalised(wanted.to, word.bits)};
  const Real value = is_signed(wanted.from) ? static_cast<Real>(static_cast<int64_t>(word.bits))
                                            : static_cast<Real>(word.bits);
  if (!is_floating(wanted.to)) return to_integer(wanted, value);
  const Format format(wanted.to, rules);
  return format.exact(format.round(value, wanted.rounding.value_or(Rounding::Nearest)));
}

Word from_floating(const Conversion& wanted, const FloatRules& rules, Word word) {
  if (const auto doubt = first_doubt({&word, 1})) return *doubt;
  const Samples samples(Format(wanted.from, rules), word);
  if (!is_floating(wanted.to)) return decide(samples, [&](Real value) { return to_integer(wanted, value); });
  return approximate(Format(wanted.to, rules), {&samples, 1}, [](const Reals& v) { return v[0]; },
                     {.rounding = wanted.rounding.value_or(Rounding::Nearest)});
}

}  // namespace

LaneFunction conversion(const Conversion& wanted, const FloatRules& rules) {
  return [wanted, rules](const Operands& operands) {
    return (is_floating(wanted.from) ? from_floating : from_integer)(wanted, rules, operands[0]);
  };
}

std::optional<Rounding> rounding_in(std::string_view name) {
  if (name.ends_with("_rte")) return Rounding::Nearest;
  if (name.ends_with("_rtz")) return Rounding::Zero;
  if (name.ends_with("_rtp")) return Rounding::Up;
  if (name.ends_with("_rtn")) return Rounding::Down;
  return std::nullopt;
}

}  // namespace clobber::machine
