#include "oracle/signature_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "corpus/names.hpp"
#include "corpus/text.hpp"
#include "oracle/signature_frames.hpp"

namespace clobber {
namespace {

using Precision = FatalMessage::Precision;
/// A line of the log, and those after it.
using Lines = std::span<const std::string_view>;

constexpr auto npos = std::string_view::npos;
constexpr size_t longest_text = 140;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != npos; }
std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}
/// Empty if the mark is not there.
std::string_view after(std::string_view text, std::string_view mark) {
  return contains(text, mark) ? text.substr(text.find(mark) + mark.size()) : std::string_view();
}
std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }
std::string_view second_line(Lines lines) { return lines.size() > 1 ? trim(lines[1]) : std::string_view(); }

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_word_part(char c) { return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_'; }

std::string normalise_word(std::string_view word) {
  if (is_digit(word.front())) return "N";
  // One missing built-in is one bug, whichever overload was called.
  if (word.starts_with("_Z") && word.size() > 2 && is_digit(word[2])) {
    const size_t start = std::min(word.find_first_not_of("0123456789", 2), word.size());
    return std::string(word.substr(start, parse_unsigned(word.substr(2, start - 2)).value_or(0)));
  }
  if (std::ranges::any_of(word, is_upper) || word.starts_with("cl_") || word.starts_with("__opencl"))
    return std::string(word);
  // Widths and numbering vary with the kernel: i33, v16i8, t12, var_7.
  std::string plain;
  for (const char c : word) {
    if (!is_digit(c)) plain += c;
    if (is_digit(c) && !plain.ends_with('N')) plain += 'N';
  }
  return plain;
}

/// An intrinsic without the types that it is overloaded on, as in llvm.fshl.v2i32. All the reductions of a
/// vector, such as llvm.vector.reduce.add, are lowered in one place.
std::string intrinsic_family(std::string_view name) {
  std::vector<std::string_view> parts;
  for (const std::string_view part : split_words(name, ".")) {
    if (part.size() > 1 && contains("fipv", part.substr(0, 1)) && is_digit(part[1])) break;
    parts.push_back(part);
    if (part == "reduce") break;
  }
  return fmt::to_string(fmt::join(parts, "."));
}

/// Takes one piece off the front of `text` and returns what stands for it.
std::string take_piece(std::string_view& text, bool after_word) {
  const auto take = [&](size_t size) {
    const auto piece = text.substr(0, size);
    text.remove_prefix(piece.size());
    return piece;
  };
  const char c = text.front();
  // Compilers quote the kernel's names and types. An apostrophe inside a word opens nothing.
  if (const size_t close = text.find(c, 1); (c == '\'' || c == '"') && !after_word && close != npos) {
    take(close + 1);
    return "'_'";
  }
  if (c == '%' || c == '@' || (c == '/' && !after_word && text.size() > 1 && text[1] != ' ')) {
    take(text.find_first_of(" ,():", 1));
    return c == '/' ? "PATH" : std::string{c, '_'};
  }
  if (text.starts_with("llvm.")) return intrinsic_family(take(text.find_first_of(" ,():")));
  if (!is_word_part(c)) return std::string(take(1));
  return normalise_word(take(std::ranges::find_if_not(text, is_word_part) - text.begin()));
}

/// glibc: "program: file:line: function: Assertion `condition' failed."
std::optional<FatalMessage> assertion(Lines lines) {
  const auto place = before(lines[0], ": Assertion `");
  auto condition = before(after(lines[0], ": Assertion `"), "' failed");
  if (condition.empty()) return std::nullopt;
  const auto file = before(after(place, ": "), ":");
  const std::string function = short_function_name(after(after(place, ": "), ": "));
  // In `test && "why"` the words say more than the test.
  const auto why = condition.starts_with('"') ? condition.substr(1) : after(condition, "&& \"");
  if (!why.empty()) condition = before(why, "\"");
  // A bare `assert(0)` or an assertion in a header, such as cast<>'s, serves many causes.
  const bool generic =
      condition == "0" || condition == "false" || file.ends_with(".h") || file.ends_with(".hpp");
  return FatalMessage{
      fmt::format("assertion \"{}\" fails in {}", condition.substr(0, longest_text), function),
      generic ? Precision::Generic : Precision::Exact};
}

/// "panicked at 'message', file:line:column"; since Rust 1.73 "panicked at file:line:column:" and a line.
std::optional<FatalMessage> rust_panic(Lines lines) {
  const auto rest = after(lines[0], "' panicked at ");
  if (rest.empty()) return std::nullopt;
  const bool quoted = rest.starts_with('\'');
  const size_t end = rest.rfind("', ");
  const auto message = quoted ? rest.substr(1, end - 1) : second_line(lines);
  const auto place = split_words(file_name(!quoted ? rest : end == npos ? "" : rest.substr(end + 3)), ":");
  const std::string where = place.size() < 2 ? "" : fmt::format(" at {}:{}", place[0], place[1]);
  // An unwrap fails because of an error elsewhere, which rusticl does not print.
  return FatalMessage{fmt::format("panic{}: {}", where, normalise_message(message)),
                      contains(message, "unwrap()") ? Precision::Aftermath : Precision::Exact};
}

/// What an instruction selector gave up on, which is the cause; empty for any other message.
std::string failed_operation(std::string_view message) {
  // "Cannot select: intrinsic %llvm.nvvm.shfl", "cannot select: G_INTRINSIC intrinsic(@llvm.spv.load), %1".
  const auto intrinsic = split_words(after(after(message, "intrinsic"), "llvm."), " ),");
  if (!intrinsic.empty()) return "llvm." + intrinsic_family(intrinsic.front());
  // "unable to legalize instruction: %5:_(s33) = nsw G_ADD %3, %4".
  if (const auto generic = split_words(after(message, " G_"), " "); !generic.empty())
    return fmt::format("G_{}", generic.front());
  // "Cannot select: 0x55a7: v16i8 = X86ISD::PSHUFB 0x55a8", "unable to translate instruction: call: '...'".
  const auto operation =
      split_words(after(message, message.starts_with("unable to translate") ? ": " : " = "), " <");
  return operation.empty()
             ? ""
             : std::string(operation.front().substr(0, operation.front().find_last_not_of(':') + 1));
}

std::optional<FatalMessage> llvm_error(Lines lines) {
  for (const auto* mark : {"LLVM ERROR: ", "**Internal compiler error** ", "error in backend: "}) {
    const auto message = after(lines[0], mark);
    if (message.empty()) continue;
    for (const std::string verb : {"select", "legalize", "translate"}) {
      const std::string start = to_lower(before(message, ":"));
      if (start != "cannot " + verb && start != "unable to " + verb + " instruction") continue;
      if (const std::string operation = failed_operation(message); !operation.empty())
        return FatalMessage{fmt::format("LLVM cannot {} {}", verb, operation)};
    }
    return FatalMessage{"LLVM error: " + normalise_message(message)};
  }
  return std::nullopt;
}

std::optional<FatalMessage> unreachable(Lines lines) {
  const auto place = after(lines[0], "UNREACHABLE executed at ");
  if (place.empty()) return std::nullopt;
  return FatalMessage{fmt::format("unreachable code is reached at {}", before(file_name(place), "!"))};
}

std::optional<FatalMessage> uncaught_exception(Lines lines) {
  auto type = before(after(lines[0], "terminate called after throwing an instance of '"), "'");
  if (type.empty()) type = before(after(lines[0], "uncaught exception of type "), ": ");
  if (type.empty()) return std::nullopt;
  return FatalMessage{fmt::format("uncaught {}", type.substr(0, longest_text)), Precision::Generic};
}

/// Which of glibc's checks notices, and when, varies from run to run.
std::optional<FatalMessage> damaged_heap(Lines lines) {
  constexpr auto starts = names("free(): ", "malloc(): ", "realloc(): ", "munmap_chunk(): ",
                                "malloc_consolidate(): ", "double free or corruption", "corrupted size vs.",
                                "corrupted double-linked list", "Fatal glibc error: malloc");
  if (std::ranges::none_of(starts, [&](auto start) { return lines[0].starts_with(start); }))
    return std::nullopt;
  return FatalMessage{"heap corruption", Precision::Aftermath};
}

/// What follows the severity and the place in a line that reports an error; empty for any other line.
std::string_view error_in(Lines lines) {
  const auto line = lines[0];
  for (const auto* heading : {"OCLGRIND FATAL ERROR", "SPIR-V parsing FAILED", "Error(s) while linking"}) {
    if (contains(line, heading)) return second_line(lines);
  }
  // Clang indents the source lines that it quotes, which may hold any word.
  if (line.starts_with("  ") || contains(line, "warning: ") || contains(line, "note: ")) return {};
  for (const auto* mark :
       {"error in backend: ", "error: ", "Error: ", "ERROR: ", "error   : ", "fatal   : "}) {
    auto message = after(line, mark);
    // PoCL puts the place after the severity.
    if (contains(before(message, ": "), ".cl:") || contains(before(message, ": "), ".h:"))
      message = after(message, ": ");
    if (!message.empty()) return message;
  }
  return {};
}

}  // namespace

std::string normalise_message(std::string_view text) {
  for (const auto* tail :
       {" (in function", " in function", " In function", " (aka ", "; did you mean", " [-W", " [Src: "})
    text = before(text, tail);
  std::string plain;
  while (!text.empty() && plain.size() < longest_text) {
    plain += take_piece(text, !plain.empty() && is_word_part(plain.back()));
  }
  plain.resize(std::min(plain.size(), longest_text));
  while (plain.ends_with('.') || plain.ends_with(' ')) plain.pop_back();
  return fmt::to_string(fmt::join(split_words(plain), " "));
}

std::optional<FatalMessage> fatal_message(std::string_view log) {
  const auto lines = split_lines(log);
  for (Lines rest = lines; !rest.empty(); rest = rest.subspan(1)) {
    for (const auto rule :
         {assertion, rust_panic, llvm_error, unreachable, uncaught_exception, damaged_heap}) {
      if (auto message = rule(rest)) return message;
    }
  }
  return std::nullopt;
}

std::string dumped_pass(std::string_view log) {
  constexpr std::string_view mark = "Running pass ";
  const size_t start = log.rfind(mark);
  if (start == npos) return {};
  const auto name = split_words(log.substr(start + mark.size(), longest_text), "'\"<\n");
  return name.empty() ? std::string() : std::string(name.front());
}

std::string_view first_error(std::string_view log) {
  const auto lines = split_lines(log);
  for (Lines rest = lines; !rest.empty(); rest = rest.subspan(1)) {
    if (const auto message = error_in(rest); !message.empty()) return message;
  }
  return {};
}

std::string_view last_words(std::string_view log) {
  auto lines = split_words(log, "\n");
  // These close every failed build or crash of their drivers.
  std::erase_if(lines, [](std::string_view line) {
    return trim(line).empty() || line.ends_with("failed to build the program") ||
           line.ends_with(" generated.") || line.starts_with("Error executing LLVM") ||
           line.starts_with("Compilation ") || line.starts_with("PLEASE submit") ||
           line.starts_with("Stack dump") || line.starts_with("Command was: ") ||
           line.starts_with("Build failed with error code") || contains(line, "Running pass");
  });
  return lines.empty() ? std::string_view() : trim(lines.back());
}

}  // namespace clobber
