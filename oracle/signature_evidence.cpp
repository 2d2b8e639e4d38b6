// The text form of a failure's evidence: `key: value` lines, then stacks and logs, each indented under a
// heading.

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

template <class Enum>
bool parse_name(std::string_view text, Enum& value) {
  const auto found = from_name<Enum>(text);
  if (found) value = *found;
  return found.has_value();
}

/// False if the value is malformed. A key of another version is passed over.
bool parse_field(std::string_view key, std::string_view value, RunResult& run) {
  constexpr uint64_t most_launches = 1 << 16;
  if (key == "ending") return parse_name(value, run.ending);
  if (key == "stage") return parse_name(value, run.stage);
  if (key == "symptom") return parse_name(value, run.symptom);
  if (key == "code")
    return std::from_chars(value.data(), value.data() + value.size(), run.code).ec == std::errc();
  if (key == "launches finished")
    run.launches.resize(std::min(parse_unsigned(value).value_or(0), most_launches));
  if (key == "detail") run.detail = value;
  if (key == "stack") run.stacks.emplace_back();
  return true;
}

}  // namespace

std::string format_evidence(const RunResult& run) {
  std::string text =
      fmt::format("ending: {}\nstage: {}\ncode: {}\ndetail: {}\nsymptom: {}\nlaunches finished: {}\n",
                  name_of(run.ending), name_of(run.stage), run.code,
                  fmt::join(split_words(run.detail, "\n"), " "), name_of(run.symptom), run.launches.size());
  for (const Stack& stack : run.stacks) append_block(text, "stack", format_stack(stack));
  append_block(text, "log", run.log);
  append_block(text, "build log", run.build_log);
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
  }
  return run;
}

}  // namespace clobber
