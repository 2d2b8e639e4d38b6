#include "tools/regress/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// The name without its last version: "pocl-" for "pocl-3.1", "clang--nvptx" for "clang-19-nvptx"; empty if
/// it has none.
std::string driver_part(std::string_view name) {
  auto parts = split_words(name, "-");
  const auto version = std::find_if(parts.rbegin(), parts.rend(), [](std::string_view part) {
    return part.find_first_not_of("0123456789.") == std::string_view::npos;
  });
  if (version == parts.rend() || parts.size() < 2) return {};
  *version = "";
  return fmt::to_string(fmt::join(parts, "-"));
}

/// Takes the first word off the line.
std::string take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trim(line.substr(word.size()));
  return std::string(word);
}

}  // namespace

bool is_earlier_release(const std::string& a, const std::string& b) {
  return !driver_part(a).empty() && driver_part(a) == driver_part(b) &&
         ::strverscmp(a.c_str(), b.c_str()) < 0;
}

std::optional<Outcome> last_outcome(const History& history, const std::string& name, const Slot& slot) {
  const auto entry = history.find(name);
  if (entry == history.end()) return std::nullopt;
  const auto& outcomes = entry->second;
  for (const std::string& label : {slot.label, slot.target.name}) {
    if (outcomes.contains(label)) return outcomes.at(label);
  }
  const std::string* latest = nullptr;
  for (const auto& [label, outcome] : outcomes) {
    if (is_earlier_release(label, slot.target.name) &&
        (latest == nullptr || is_earlier_release(*latest, label))) {
      latest = &label;
    }
  }
  return latest == nullptr ? std::nullopt : std::optional(outcomes.at(*latest));
}

Change classify(std::optional<Outcome> before, Outcome now) {
  const bool failed = before && is_failure(*before);
  if (now == Outcome::Pass) return failed ? Change::Fixed : Change::Pass;
  if (!is_failure(now)) return Change::Untested;
  if (failed) return Change::StillFailing;
  return before ? Change::Regressed : Change::New;
}

std::string history_name(const std::filesystem::path& case_file, const std::filesystem::path& store) {
  namespace fs = std::filesystem;
  std::string name = fs::absolute(case_file).lexically_normal().lexically_relative(
      fs::absolute(store).lexically_normal().parent_path());
  std::ranges::replace_if(name, [](char c) { return c == '\n' || c == '\r'; }, '?');
  return name;
}

History read_baseline(const std::filesystem::path& file) {
  History history;
  const std::string text = read_text(file);
  unsigned number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    const auto outcome = from_name<Outcome>(take_word(line));
    const std::string label = take_word(line);
    if (!outcome || classify({}, *outcome) == Change::Untested || line.empty()) {
      throw InputError(fmt::format(
          "{}:{}: expected `OUTCOME TARGET CASE`, where OUTCOME is pass, wrong, crash, hang or rejected",
          file.string(), number));
    }
    if (!history[std::string(line)].emplace(label, *outcome).second) {
      throw InputError(
          fmt::format("{}:{}: this case and target are listed twice; keep one line", file.string(), number));
    }
  }
  return history;
}

std::string format_baseline(const History& history) {
  std::string text =
      "# Known results, for `clobber regress --baseline`; --update-baseline writes this file.\n"
      "# Outcome, target, and the case's path from this folder.\n";
  for (const auto& [name, outcomes] : history) {
    for (const auto& [label, outcome] : outcomes)
      text += fmt::format("{:<8} {:<16} {}\n", name_of(outcome), label, name);
  }
  return text;
}

}  // namespace clobber
