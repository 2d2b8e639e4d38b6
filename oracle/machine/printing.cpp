// OpenCL C, "printf".

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "corpus/text.hpp"
#include "oracle/machine/builtins.hpp"
#include "oracle/machine/machine.hpp"

namespace clobber::machine {
namespace {

/// OpenCL API, CL_DEVICE_PRINTF_BUFFER_SIZE: past the least size, a device may drop text.
constexpr size_t guaranteed_output = 1 << 19;

/// Literal text, then one conversion unless it ends the format.
struct Piece {
  std::string text;
  /// As the C library takes it.
  std::string specification;
  char conversion = 0;
  /// The type that each lane is printed as.
  Scalar shown = Scalar::Int;
  ElementType given;
  std::string literal;
};

[[noreturn]] void fail_format(std::string_view why) {
  throw Fault{ProblemKind::Domain, fmt::format("printf's format {}", why)};
}

std::string_view take_run(std::string_view& text, std::string_view characters) {
  const auto run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

/// Reads what follows a `%`, and checks it against the argument.
void read_conversion(std::string_view& format, Piece& piece, const std::optional<std::string>& literal) {
  const auto flags = take_run(format, "-+ #0123456789.");
  const bool vector = !take_run(format, "v").empty();
  const uint64_t lanes = vector ? parse_unsigned(take_run(format, "0123456789")).value_or(0) : 1;
  const auto length = take_run(format, "hl");
  if (format.empty()) fail_format("ends inside a conversion");
  piece.conversion = format.front();
  format.remove_prefix(1);

  const auto is_one_of = [&](std::string_view set) {
    return set.find(piece.conversion) != std::string_view::npos;
  };
  const bool floating = is_one_of("aAeEfFgG");
  const bool integer = is_one_of("diouxX");
  if (!floating && !integer && (!is_one_of("csp") || vector || !length.empty()))
    fail_format("has a conversion that OpenCL C does not define");
  const unsigned size = length == "hh" ? 1 : length == "h" ? 2 : length == "l" ? 8 : 4;
  const unsigned given = size_of(piece.given.scalar);
  const bool sized =
      vector ? !length.empty() && size == given : length != "hl" && (floating || (size == 8) == (given == 8));
  const bool fits =
      lanes == piece.given.lanes && floating == is_floating(piece.given.scalar) && (sized || is_one_of("sp"));
  if (!fits || (piece.conversion == 's' && !literal))
    fail_format(fmt::format("has a %{} that does not match its argument", piece.conversion));

  piece.specification = fmt::format("%{}{}{}", flags, integer ? "ll" : "", piece.conversion);
  piece.shown = floating ? piece.given.scalar
                         : static_cast<Scalar>(2 * std::countr_zero(size) + (is_one_of("di") ? 0 : 1));
  piece.literal = literal.value_or("");
}

std::vector<Piece> parse_format(const Overload& overload,
                                const std::vector<std::optional<std::string>>& literals) {
  if (!literals[0]) throw Fault{ProblemKind::NotModelled, "printf's format is not a string literal"};
  std::string_view format = literals[0]->c_str();
  std::vector<Piece> pieces(1);
  while (!format.empty()) {
    const bool escaped = format.starts_with("%%");
    const char first = format.front();
    format.remove_prefix(escaped ? 2 : 1);
    if (first != '%' || escaped) {
      pieces.back().text += first;
      continue;
    }
    if (pieces.size() >= literals.size()) fail_format("has more conversions than there are arguments");
    pieces.back().given = overload.parameters[pieces.size()];
    read_conversion(format, pieces.back(), literals[pieces.size()]);
    pieces.emplace_back();
  }
  return pieces;
}

template <class Value>
std::string printed(const Piece& piece, Value value) {
  std::string text(
      std::min<size_t>(guaranteed_output, std::snprintf(nullptr, 0, piece.specification.c_str(), value)),
      '\0');
  std::snprintf(text.data(), text.size() + 1, piece.specification.c_str(), value);
  return text;
}

/// Unset if devices may print it differently.
std::optional<std::string> print_lane(const Piece& piece, Word word) {
  if (piece.conversion == 's') return printed(piece, piece.literal.c_str());
  if (piece.conversion == 'p') return std::nullopt;
  if (!is_floating(piece.shown)) {
    const uint64_t bits = normalised(piece.shown, known(word, "is printed"));
    if (piece.conversion != 'c') return printed(piece, static_cast<long long>(bits));
    return (bits & 0xff) == 0 ? std::nullopt : std::optional(printed(piece, static_cast<int>(bits & 0xff)));
  }
  if (tag::is_undefined(word.tag)) fail_use(word.tag, "is printed");
  const double value = floating_value(piece.shown, word.bits);
  // C99 leaves open how infinities and NaNs are spelt, and how %a places its first digit.
  if (!tag::is_exact(word.tag) || !std::isfinite(value) || piece.conversion == 'a' || piece.conversion == 'A')
    return std::nullopt;
  return printed(piece, value);
}

void print(const std::vector<Piece>& pieces, const Invocation& call) {
  auto& output = call.machine.printed;
  const auto append = [&](const std::optional<std::string>& text) {
    if (output && text) *output += *text;
    if (!text || (output && output->size() > guaranteed_output)) output.reset();
  };
  const Word* next = call.in.data();
  for (const Piece& piece : pieces) {
    append(piece.text);
    for (unsigned lane = 0; piece.conversion != 0 && lane < piece.given.lanes; ++lane) {
      if (lane != 0) append(",");
      append(print_lane(piece, *next++));
    }
  }
  ++call.machine.memory.shared_changes;
  call.out[0] = {};
}

}  // namespace

RoutineBody printing(const Overload& overload, const std::vector<std::optional<std::string>>& literals) {
  try {
    return [pieces = parse_format(overload, literals)](const Invocation& call) { print(pieces, call); };
  } catch (const Fault& fault) {
    return [fault](const Invocation& /*call*/) { throw Fault(fault); };
  }
}

}  // namespace clobber::machine
