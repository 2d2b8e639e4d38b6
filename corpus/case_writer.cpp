#include <fmt/format.h>

#include <algorithm>

#include "corpus/argument_text.hpp"
#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/header.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// Text that cannot end its line or the comment that it stands in.
std::string contained(std::string_view text) {
  std::string safe;
  for (const char c : trim(text)) {
    if ((c == '/' && safe.ends_with('*')) || (c == '*' && safe.ends_with('/'))) safe += ' ';
    safe += c == '\n' || c == '\r' ? ' ' : c;
  }
  return safe;
}

/// A `key: value` line, or nothing for an empty value. What piglit would misread goes on a `#@` line.
std::string setting(std::string_view key, std::string_view value) {
  if (trim(value).empty()) return {};
  const bool plain = value.find('#') == std::string_view::npos && !trim(value).ends_with('\\');
  return fmt::format("{}{}: {}\n", plain ? "" : "#@ ", key, contained(value));
}

std::string name_setting(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '%'; }, '_');  // piglit refuses these.
  return setting("name", name);
}

std::string format_size(const Launch& launch, Size3 size) {
  std::fill(size.begin() + launch.dimensions, size.end(), 0);
  return fmt::format("{}", fmt::join(size, " "));
}

std::vector<std::string> shape_settings(const Launch& launch) {
  return {setting("kernel_name", launch.kernel), setting("dimensions", std::to_string(launch.dimensions)),
          setting("global_size", format_size(launch, launch.global)),
          setting("local_size", launch.local ? format_size(launch, *launch.local) : "NULL")};
}

std::string format_outputs(const Launch& launch) {
  std::string text;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    if (!launch.arguments[i].expected.empty())
      text += fmt::format("arg_out: {} {}\n", i, format_expected(launch.arguments[i]));
  }
  return text;
}

std::string format_inputs(const Launch& launch) {
  std::string text;
  std::vector<size_t> invented;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (argument.invented) invented.push_back(i);
    const bool no_contents = argument.is_memory() && argument.input.empty();
    if (no_contents && !argument.expected.empty()) continue;  // Its arg_out declares it.
    std::string value = format_input(argument);
    const bool extension =
        no_contents || argument.kind == ArgumentKind::Local || argument.kind == ArgumentKind::Struct;
    if (extension) value = fmt::format("{}", fmt::join(split_words(value, " \\\n"), " "));
    text += fmt::format("{}arg_in: {} {}\n", extension ? "#@ " : "", i, value);
  }
  if (!invented.empty()) text += fmt::format("#@ invented: {}\n", fmt::join(invented, " "));
  return text;
}

std::string format_config(const Case& test_case) {
  const Requirements& needs = test_case.requirements;
  const auto version = [](unsigned number) { return number == 0 ? "" : std::to_string(number / 10); };
  std::string text = "[config]\n" + name_setting(test_case.name);
  for (const auto& [key, value] : test_case.notes)
    text += fmt::format("#@ {}: {}\n", contained(key), contained(value));
  return text + setting("build_options", test_case.build_options) +
         setting("clc_version_min", version(needs.min_version)) +
         setting("clc_version_max", version(needs.max_version)) +
         setting("require_device_extensions", fmt::format("{}", fmt::join(needs.extensions, " "))) +
         setting("need_image_support", needs.images ? "true" : "") +
         setting("platform_regex", needs.platform_regex) + setting("device_regex", needs.device_regex);
}

std::string format_header(const Case& test_case) {
  std::string text = "/*!\n" + format_config(test_case);
  const auto shared =
      test_case.launches.empty() ? std::vector<std::string>() : shape_settings(test_case.launches[0]);
  for (const auto& line : shared) text += line;
  for (const Launch& launch : test_case.launches) {
    text += "\n[test]\n" + name_setting(launch.name);
    for (const auto& line : shape_settings(launch)) {
      if (std::ranges::count(shared, line) == 0) text += line;
    }
    if (launch.offset != Size3{}) text += setting("global_offset", format_size(launch, launch.offset));
    text += format_inputs(launch) + format_outputs(launch);
  }
  return text + "!*/\n";
}

/// True if the cases differ in nothing but the values of their `arg_out` lines.
bool differ_only_in_outputs(Case old_case, const Case& new_case) {
  if (old_case.launches.size() != new_case.launches.size()) return false;
  for (size_t i = 0; i < old_case.launches.size(); ++i) {
    auto& arguments = old_case.launches[i].arguments;
    if (arguments.size() != new_case.launches[i].arguments.size()) return false;
    for (size_t a = 0; a < arguments.size(); ++a) {
      const Argument& updated = new_case.launches[i].arguments[a];
      if (updated.expected.empty() && updated.input.empty() && !arguments[a].expected.empty()) return false;
      arguments[a].expected = updated.expected;
      arguments[a].tolerance = updated.tolerance;
      arguments[a].margin = updated.margin;
      // A null buffer that the kernel takes as `local` memory is the same argument.
      if (arguments[a].kind == ArgumentKind::Null && updated.kind == ArgumentKind::Local)
        arguments[a].kind = updated.kind;
    }
  }
  return old_case == new_case;
}

/// The header's contents, with each test's `arg_out` lines replaced by new ones after its last setting.
std::string replace_outputs(const HeaderPlace& header, const Case& test_case) {
  std::vector<std::string> lines;
  for (const auto line : split_lines(header.contents)) lines.push_back(std::string(line) + "\n");
  std::vector<unsigned> test_ends;
  for (const auto& entry : split_header(header, test_case.origin.path)) {
    const bool section = entry.kind == HeaderEntry::Kind::Section;
    if (section && entry.key == "test") test_ends.emplace_back();
    if (test_ends.empty() || (section && entry.key != "test")) continue;
    test_ends.back() = entry.last_line - header.line;
    for (unsigned line = entry.first_line; entry.key == "arg_out" && line <= entry.last_line; ++line) {
      lines[line - header.line].clear();
    }
  }
  for (size_t i = 0; i < test_ends.size(); ++i) lines[test_ends[i]] += format_outputs(test_case.launches[i]);
  return fmt::format("{}", fmt::join(lines, ""));
}

}  // namespace

std::string format_case(const Case& test_case) { return format_header(test_case) + test_case.source; }

void update_case_file(const std::filesystem::path& file, const Case& test_case) {
  const std::string extension = to_lower(file.extension().string());
  const std::string text = read_text(file);
  const bool in_place = extension != ".sim" && differ_only_in_outputs(read_case(file), test_case);
  if (extension == ".program_test" && in_place)
    return write_file(file, replace_outputs({.contents = text}, test_case));
  if (extension == ".sim" || extension == ".program_test") {
    throw InputError(
        fmt::format("{}: this file cannot hold the case; write it to a .cl file with -o", file.string()));
  }
  const auto header = find_header(text, file);
  if (!header) return write_file(file, format_case(test_case));
  const std::string updated =
      in_place ? "/*!" + replace_outputs(*header, test_case) + "!*/\n" : format_header(test_case);
  write_file(file, text.substr(0, header->begin) + updated + text.substr(header->end));
}

}  // namespace clobber
