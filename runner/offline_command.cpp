#include "runner/offline_command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/shell_word.hpp"

namespace clobber {
namespace {

bool is_opencl_option(std::string_view word) {
  return word.starts_with("-cl-") || word.starts_with("-D") || word.starts_with("-U") || word == "-w" ||
         word == "-Werror" || word == "-g";
}

bool takes_a_value(std::string_view word) {
  constexpr auto options = names("-D", "-U", "-Xclang", "-mllvm", "-internal_options");
  return std::ranges::count(options, word) != 0;
}

/// Options for a run time or for another vendor's compiler, which would stop this one before it had begun.
bool is_foreign(std::string_view option, std::string_view program) {
  if (option.starts_with("-cl-intel-")) return !program.starts_with("ocloc");
  return option == "-cl-no-subgroup-ifp" || option.starts_with("-cl-nv-");
}

/// In one pass, so that a value's own braces stay as they are.
std::string fill(std::string_view word, const std::string& options) {
  const std::array<std::pair<std::string_view, std::string_view>, 3> values{
      {{source_placeholder, offline_source_name},
       {options_placeholder, options},
       {joined_options_placeholder, options}}};
  std::string filled;
  while (!word.empty()) {
    const auto* value =
        std::ranges::find_if(values, [&](const auto& v) { return word.starts_with(v.first); });
    filled += value == values.end() ? word.substr(0, 1) : value->second;
    word.remove_prefix(value == values.end() ? 1 : value->first.size());
  }
  return filled;
}

}  // namespace

SortedOptions sort_options(const CommandWords& options) {
  SortedOptions sorted;
  for (size_t i = 0; i < options.size(); ++i) {
    CommandWords& kind = is_opencl_option(options[i]) ? sorted.opencl : sorted.own;
    kind.push_back(options[i]);
    if (takes_a_value(options[i]) && i + 1 < options.size()) kind.push_back(options[++i]);
  }
  return sorted;
}

bool mentions(const CommandWords& command, std::string_view placeholder) {
  return std::ranges::any_of(
      command, [&](const std::string& word) { return word.find(placeholder) != std::string::npos; });
}

CommandWords expand_command(const CommandWords& command, const CommandWords& options,
                            const CommandWords& includes) {
  CommandWords passed;
  for (const std::string& folder : includes) passed.insert(passed.end(), {"-I", folder});
  for (const std::string& option : sort_options(options).opencl) {
    // A value is joined to its -D or -U: alone, one that starts with @ would name a file of further options.
    if (!passed.empty() && takes_a_value(passed.back())) {
      passed.back() += option;
    } else if (!is_foreign(option, command.front())) {
      passed.push_back(option);
    }
  }
  if (!passed.empty() && takes_a_value(passed.back())) passed.pop_back();
  const std::string joined = fmt::to_string(fmt::join(passed, " "));
  CommandWords words;
  for (const std::string& word : command) {
    if (word == options_placeholder) {
      words.insert(words.end(), passed.begin(), passed.end());
    } else {
      words.push_back(fill(word, joined));
    }
  }
  return words;
}

std::string shell_line(const CommandWords& words) {
  CommandWords quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return fmt::to_string(fmt::join(quoted, " "));
}

}  // namespace clobber
