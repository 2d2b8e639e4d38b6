// The text form of a failure's evidence: `key: value` lines, then stacks and logs, each indented under a
// heading, then what each finished launch produced.

#include <fmt/format.h>

#include <charconv>

#include "corpus/text.hpp"
#include "oracle/signature.hpp"

namespace clobber {
namespace {

constexpr std::string_view run_time_code = "(run-time code)";
constexpr std::string_view indent = "  ";
/// Between a frame's place and its symbol.
constexpr std::string_view gap = " in ";
constexpr char end_mark = '$';
constexpr size_t largest_buffer = size_t{16} << 10;
constexpr size_t all_buffers = size_t{256} << 10;

void append_block(std::string& text, std::string_view heading, std::string_view contents) {
  if (contents.empty()) return;
  text += fmt::format("{}:\n", heading);
  for (const auto line : split_lines(contents)) text += fmt::format("{}{}\n", indent, line);
}

std::string format_stack(const Stack& stack) {
  std::string text;
  for (const Frame& frame : stack) {
    text += frame.module.empty() ? std::string(run_time_code)
                                 : fmt::format("{}+{:#x}", frame.module, frame.offset);
    text += frame.symbol.empty() ? "\n" : fmt::format("{}{}\n", gap, frame.symbol);
  }
  return text;
}

Frame parse_frame(std::string_view line) {
  const size_t plus = line.find("+0x");
  if (plus == std::string_view::npos) return {};
  const size_t end = std::min(line.find(gap, plus), line.size());
  return {std::string(line.substr(0, plus)),
          parse_unsigned(line.substr(plus + 1, end - plus - 1)).value_or(0),
          std::string(line.substr(std::min(end + gap.size(), line.size())))};
}

void append_launch(std::string& text, const LaunchOutput& launch, size_t& room) {
  text += "launch:\n";
  for (const ArgumentOutput& argument : launch.arguments) {
    const bool kept = !argument.bytes.empty() && argument.bytes.size() <= std::min(largest_buffer, room);
    room -= kept ? argument.bytes.size() : 0;
    text += kept ? fmt::format("argument: {:02x}\n", fmt::join(argument.bytes, "")) : "argument:\n";
    if (argument.guard_damage) text += fmt::format("guard damage: {}\n", *argument.guard_damage);
  }
  // The mark keeps whether the text ends with a line break.
  if (!launch.printed.empty())
    append_block(text, "printed", launch.printed.substr(0, largest_buffer) + end_mark);
}

template <class Number>
bool parse_number(std::string_view text, Number& value, int base = 10) {
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && rest == text.data() + text.size();
}

bool parse_bytes(std::string_view text, Bytes& bytes) {
  for (size_t i = 0; i < text.size(); i += 2) {
    if (!parse_number(text.substr(i, 2), bytes.emplace_back(), 16)) return false;
  }
  return true;
}

bool parse_launch_field(std::string_view key, std::string_view value, LaunchOutput& launch) {
  if (key == "argument") return parse_bytes(value, launch.arguments.emplace_back().bytes);
  if (key != "guard damage") return true;
  return !launch.arguments.empty() && parse_number(value, launch.arguments.back().guard_damage.emplace());
}

template <class Enum>
bool parse_name(std::string_view text, Enum& value) {
  const auto found = from_name<Enum>(text);
  if (found) value = *found;
  return found.has_value();
}

/// False if the value is malformed. A key of another version is passed over.
bool parse_field(std::string_view key, std::string_view value, RunResult& run) {
  if (key == "ending") return parse_name(value, run.ending);
  if (key == "stage") return parse_name(value, run.stage);
  if (key == "symptom") return parse_name(value, run.symptom);
  if (key == "code") return parse_number(value, run.code);
  if (key == "sub-group size") return parse_number(value, run.sub_group_sizes.emplace_back());
  if (key == "launch") run.launches.emplace_back();
  if (key == "detail") run.detail = value;
  if (key == "stack") run.stacks.emplace_back();
  return run.launches.empty() || parse_launch_field(key, value, run.launches.back());
}

}  // namespace

std::string format_evidence(const RunResult& run) {
  std::string text = fmt::format("ending: {}\nstage: {}\ncode: {}\ndetail: {}\nsymptom: {}\n",
                                 name_of(run.ending), name_of(run.stage), run.code,
                                 fmt::join(split_words(run.detail, "\n"), " "), name_of(run.symptom));
  for (const Stack& stack : run.stacks) append_block(text, "stack", format_stack(stack));
  append_block(text, "log", run.log);
  append_block(text, "build log", run.build_log);
  for (const uint32_t size : run.sub_group_sizes) text += fmt::format("sub-group size: {}\n", size);
  size_t room = all_buffers;
  for (const LaunchOutput& launch : run.launches) append_launch(text, launch, room);
  return text;
}

std::optional<RunResult> parse_evidence(std::string_view text) {
  if (!text.starts_with("ending: ")) return std::nullopt;
  RunResult run;
  std::string_view key;
  for (const auto line : split_lines(text)) {
    if (!line.empty() && !line.starts_with(indent)) {
      const size_t colon = line.find(':');
      key = line.substr(0, colon);
      if (colon == std::string_view::npos || !parse_field(key, trim(line.substr(colon + 1)), run))
        return std::nullopt;
      continue;
    }
    // Editors strip the indent from an empty line.
    const auto content = line.substr(std::min(indent.size(), line.size()));
    if (key == "stack" && !content.empty()) run.stacks.back().push_back(parse_frame(content));
    if (key == "log") run.log += fmt::format("{}\n", content);
    if (key == "build log") run.build_log += fmt::format("{}\n", content);
    if (key == "printed" && !run.launches.empty())
      run.launches.back().printed += fmt::format("{}\n", content);
  }
  for (LaunchOutput& launch : run.launches) {
    launch.printed.resize(std::min(launch.printed.rfind(end_mark), launch.printed.size()));
  }
  return run;
}

}  // namespace clobber
