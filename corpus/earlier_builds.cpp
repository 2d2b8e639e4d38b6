#include "corpus/earlier_builds.hpp"

#include <fmt/format.h>

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"

namespace clobber {
namespace {

/// One line that neither opens nor closes a comment.
std::string escaped(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool marks_comment = (c == '/' && line.ends_with('*')) || (c == '*' && line.ends_with('/'));
    if (c == '\n' || c == '\\' || marks_comment) line += '\\';
    if (c != '\r') line += c == '\n' ? 'n' : c;
  }
  return line;
}

std::string unescaped(std::string_view line) {
  std::string text;
  for (size_t i = 0; i < line.size(); ++i) {
    const bool is_escape = line[i] == '\\' && i + 1 < line.size();
    if (is_escape) ++i;
    text += is_escape && line[i] == 'n' ? '\n' : line[i];
  }
  return text;
}

Case bare(Case build) {
  build.name.clear();
  build.notes.clear();
  // A note's last blanks are not kept.
  if (!build.source.ends_with('\n')) build.source += '\n';
  for (Launch& launch : build.launches) {
    launch.name.clear();
    for (Argument& argument : launch.arguments) argument.expected.clear();
  }
  return build;
}

}  // namespace

std::vector<Case> earlier_builds(const Case& test_case) {
  std::vector<Case> builds;
  for (const auto& [key, value] : test_case.notes) {
    if (key != earlier_build_key) continue;
    try {
      builds.push_back(parse_case(unescaped(value)));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: its `after` line number {} does not hold a case: {}",
                                   test_case.origin.path.empty() ? "a case" : test_case.origin.path,
                                   builds.size() + 1, error.what()));
    }
  }
  return builds;
}

void set_earlier_builds(Case& test_case, std::span<const Case> builds) {
  std::erase_if(test_case.notes, [](const auto& note) { return note.first == earlier_build_key; });
  for (const Case& build : builds)
    test_case.notes.emplace_back(earlier_build_key, escaped(format_case(bare(build))));
}

}  // namespace clobber
