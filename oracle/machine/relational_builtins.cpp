// OpenCL C, "Relational Functions", and the shuffles of "Miscellaneous Vector Functions".

#include <algorithm>
#include <cmath>
#include <map>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

const std::map<std::string_view, unsigned> comparisons = {{"isequal", Equal},
                                                          {"isnotequal", Less | Greater | Unordered},
                                                          {"isgreater", Greater},
                                                          {"isgreaterequal", Greater | Equal},
                                                          {"isless", Less},
                                                          {"islessequal", Less | Equal},
                                                          {"islessgreater", Less | Greater},
                                                          {"isordered", Less | Equal | Greater},
                                                          {"isunordered", Unordered}};

const std::map<std::string_view, bool (*)(const Format&, Real)> classes = {
    {"isfinite", [](const Format&, Real x) { return std::isfinite(x); }},
    {"isinf", [](const Format&, Real x) { return std::isinf(x); }},
    {"isnan", [](const Format&, Real x) { return std::isnan(x); }},
    {"isnormal", [](const Format& format,
                    Real x) { return std::isfinite(x) && std::fabs(x) >= format.smallest_normal(); }},
    {"signbit", [](const Format&, Real x) { return std::signbit(x); }}};

bool top_bit(Scalar type, Word word) { return sign_extend(type, word.bits) < 0; }

Word bit_selection(const Operands& operands) {
  for (const Word operand : operands) {
    if (!tag::is_exact(operand.tag)) return {0, as_number(operand.tag)};
  }
  return {(operands[0].bits & ~operands[2].bits) | (operands[1].bits & operands[2].bits)};
}

RoutineBody any_or_all(Scalar type, bool all) {
  return [type, all](const Invocation& call) {
    const auto decides = [&](Word lane) { return tag::is_exact(lane.tag) && top_bit(type, lane) != all; };
    const auto unknown = std::ranges::find_if(call.in, [](Word lane) { return !tag::is_exact(lane.tag); });
    const bool blank = unknown != call.in.end() && tag::is_blank(unknown->tag);
    if (!blank && std::ranges::any_of(call.in, decides)) {
      call.out[0] = {all ? 0U : 1U};
    } else {
      call.out[0] = unknown == call.in.end() ? Word{all ? 1U : 0U} : Word{0, as_number(unknown->tag)};
    }
  };
}

RoutineBody shuffle(size_t results) {
  return [results](const Invocation& call) {
    const auto sources = call.in.first(call.in.size() - results);
    for (size_t lane = 0; lane < results; ++lane) {
      const Word index = call.in[sources.size() + lane];
      call.out[lane] =
          tag::is_exact(index.tag) ? sources[index.bits % sources.size()] : Word{0, as_number(index.tag)};
    }
  };
}

}  // namespace

LaneFunction selection(Scalar mask, bool vector) {
  return [mask, vector](const Operands& operands) {
    if (!vector && tag::is_non_zero(operands[2].tag)) return operands[1];
    if (!tag::is_exact(operands[2].tag)) return Word{0, as_number(operands[2].tag)};
    return operands[(vector ? top_bit(mask, operands[2]) : operands[2].bits != 0) ? 1 : 0];
  };
}

LaneFunction find_relational_builtin(const Overload& overload) {
  const bool vector = overload.result && overload.result->lanes > 1;
  if (overload.name == "select") return selection(overload.parameters[2].scalar, vector);
  if (overload.name == "bitselect") return bit_selection;
  const auto comparison = comparisons.find(overload.name);
  const auto test = classes.find(overload.name);
  if (comparison == comparisons.end() && test == classes.end()) return {};
  return [comparison, test, vector,
          format = Format(overload.parameters[0].scalar, overload.rules)](const Operands& operands) {
    if (const auto doubt = first_doubt(operands)) return *doubt;
    Word truth = comparison != comparisons.end()
                     ? float_compare(format, operands[0], operands[1], comparison->second)
                     : decide(Samples(format, operands[0]),
                              [&](Real x) { return Word{test->second(format, x) ? 1U : 0U}; });
    if (vector) truth.bits = 0 - truth.bits;
    return truth;
  };
}

RoutineBody find_vector_builtin(const Overload& overload) {
  const std::string& name = overload.name;
  if (name == "any" || name == "all") return any_or_all(overload.parameters[0].scalar, name == "all");
  if (name == "shuffle" || name == "shuffle2") return shuffle(overload.result->lanes);
  return {};
}

}  // namespace clobber::machine
