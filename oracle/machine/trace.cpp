#include "oracle/machine/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clobber::machine {
namespace {

/// An OpenCL C constant with this value; for the narrow types it is an int.
std::string scalar_literal(Scalar type, uint64_t bits) {
  if (is_floating(type)) {
    const double value = floating_value(type, bits);
    const std::string_view suffix = type == Scalar::Double ? "" : "f";
    if (!std::isfinite(value))
      return fmt::format("({}){}", name_of(type),
                         std::isnan(value) ? "NAN"
                         : value > 0       ? "INFINITY"
                                           : "-INFINITY");
    const std::string digits =
        type == Scalar::Double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
  }
  if (size_of(type) >= 4 && is_signed(type) && bits << (64 - 8 * size_of(type)) == uint64_t{1} << 63)
    return type == Scalar::Int ? "INT_MIN" : "LONG_MIN";
  const std::string_view suffix = type == Scalar::UInt    ? "u"
                                  : type == Scalar::Long  ? "L"
                                  : type == Scalar::ULong ? "UL"
                                                          : "";
  return is_signed(type) ? fmt::format("{}{}", static_cast<int64_t>(bits), suffix)
                         : fmt::format("{}{}", bits, suffix);
}

std::string literal(ElementType type, const std::vector<Word>& lanes) {
  const bool uniform = std::ranges::all_of(lanes, [&](Word lane) { return lane.bits == lanes[0].bits; });
  std::vector<std::string> parts(uniform ? 1 : lanes.size());
  for (size_t lane = 0; lane < parts.size(); ++lane)
    parts[lane] = scalar_literal(type.scalar, lanes[lane].bits);
  if (type.lanes > 1) return fmt::format("({})({})", type.name(), fmt::join(parts, ", "));
  return size_of(type.scalar) < 4 ? fmt::format("({}){}", type.name(), parts[0]) : parts[0];
}

}  // namespace

Trace take_trace(const Machine& machine) {
  Trace trace;
  for (size_t i = 0; i < machine.executions.size(); ++i)
    trace.statements.push_back({machine.program.traced_statements[i], machine.executions[i]});
  for (size_t i = 0; i < machine.observations.size(); ++i) {
    const auto& [first, constant] = machine.observations[i];
    const auto is_number = [](Word lane) { return tag::is_exact(lane.tag) || tag::is_inexact(lane.tag); };
    if (first.empty() || !std::ranges::all_of(first, is_number)) continue;
    const TracedValue& traced = machine.program.traced_values[i];
    trace.values.push_back({traced.span, literal(traced.type, first), constant});
  }
  return trace;
}

}  // namespace clobber::machine
