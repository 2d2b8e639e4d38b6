#include "corpus/case.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "corpus/text.hpp"

namespace clobber {

std::optional<std::string> Case::note(std::string_view key) const {
  for (const auto& [note_key, value] : notes) {
    if (note_key == key) return value;
  }
  return std::nullopt;
}

unsigned Case::file_line(unsigned source_line) const {
  return source_line > origin.header_line ? source_line + origin.header_height : source_line;
}

BuildOptions split_build_options(const Case& test_case) {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::absolute(test_case.origin.path.empty() ? "case" : test_case.origin.path).parent_path();
  BuildOptions options;
  if (!test_case.origin.path.empty() && test_case.source.find("include") != std::string::npos) {
    options.include_folders.push_back(folder);
  }
  std::istringstream text(test_case.build_options);
  for (std::string word; text >> word;) {
    if (!word.starts_with("-I")) {
      options.words.push_back(word);
      continue;
    }
    text.clear();
    text.seekg(2 - static_cast<int>(word.size()), std::ios::cur);
    if (text >> std::quoted(word)) options.include_folders.push_back((folder / word).lexically_normal());
  }
  return options;
}

bool states_expectations(const Case& test_case) {
  return std::ranges::any_of(test_case.launches, [](const Launch& launch) {
    return std::ranges::any_of(launch.arguments,
                               [](const Argument& argument) { return !argument.expected.empty(); });
  });
}

std::optional<unsigned> requested_version(const Case& test_case) {
  constexpr std::string_view prefix = "-cl-std=cl";
  std::optional<unsigned> version;
  const std::string options = to_lower(test_case.build_options);
  for (const auto word : split_words(options)) {
    if (!word.starts_with(prefix)) continue;
    const auto parts = split_words(word.substr(prefix.size()), ".");
    if (parts.size() != 2) continue;
    version = 100 * parse_unsigned(parts[0]).value_or(0) + 10 * parse_unsigned(parts[1]).value_or(0);
  }
  return version;
}

}  // namespace clobber
