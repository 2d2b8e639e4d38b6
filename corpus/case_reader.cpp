#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "corpus/argument_text.hpp"
#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/header.hpp"
#include "corpus/importers.hpp"
#include "corpus/launch_shape.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

unsigned number_of(const HeaderEntry& entry) {
  const auto number = parse_unsigned(entry.value);
  if (!number || *number > 1000)
    throw InputError(fmt::format("{} must be a small whole number, not '{}'", entry.key, entry.value));
  return *number;
}

bool truth_of(const HeaderEntry& entry) {
  const auto truth = parse_scalar(Scalar::UChar, to_lower(entry.value));
  if (!truth) throw InputError(fmt::format("{} must be true or false, not '{}'", entry.key, entry.value));
  return *truth != 0;
}

/// A `[test]` as it is being read, or the defaults that `[config]` gives to all of them.
struct Test {
  Launch launch{.local = Size3{1, 1, 1}};  // piglit's default
  std::map<uint64_t, Argument> inputs;
  std::map<uint64_t, Argument> outputs;
  std::vector<uint64_t> invented;
  bool expect_failure = false;
  unsigned line = 0;
};

/// Gives a header's entries their meaning.
class HeaderReader {
 public:
  HeaderReader(Case& test_case, std::string path) : case_(test_case), path_(std::move(path)) {}

  void read(const HeaderPlace& header) {
    for (const auto& entry : split_header(header, path_)) at(entry.first_line, [&] { read_entry(entry); });
    if (!config_seen_) fail_at(path_, header.line, "there is no [config] section; add one");
    for (auto& test : tests_) at(test.line, [&] { case_.launches.push_back(finish(test)); });
    // piglit compiles at the device's own version, which a case that needs 2.0 relies on.
    const unsigned needed = case_.requirements.min_version;
    if (needed >= 200 && !requested_version(case_)) {
      case_.build_options =
          trim(fmt::format("{} -cl-std=CL{}.{}", case_.build_options, needed / 100, needed / 10 % 10));
    }
  }

 private:
  template <class Action>
  void at(unsigned line, Action action) {
    try {
      action();
    } catch (const InputError& error) {
      fail_at(path_, line, error.what());
    }
  }

  void read_entry(const HeaderEntry& entry) {
    if (entry.kind == HeaderEntry::Kind::Section) return open_section(entry);
    if (!config_seen_) throw InputError("settings must follow a [config] line");
    const bool known = tests_.empty() ? read_config(entry) || read_shape(entry, defaults_)
                                      : read_test(entry, tests_.back()) || read_shape(entry, tests_.back());
    if (known) return;
    if (entry.kind == HeaderEntry::Kind::Setting) {
      throw InputError(fmt::format("'{}' is not a key of [{}]; the manual's case-format.md lists the keys",
                                   entry.key, tests_.empty() ? "config" : "test"));
    }
    case_.notes.emplace_back(entry.key, entry.value);
  }

  void open_section(const HeaderEntry& entry) {
    if (entry.key == "config" && !config_seen_) {
      config_seen_ = true;
    } else if (entry.key == "test" && config_seen_) {
      if (tests_.size() == limits::launches)
        throw InputError(
            fmt::format("the case is over the limit of {} launches; split it", limits::launches));
      tests_.push_back(defaults_);
      tests_.back().line = entry.first_line;
    } else if (entry.key == "program source") {
      case_.source = entry.value;
      case_.origin.header_height = entry.first_line;
    } else {
      throw InputError(fmt::format(
          "[{}] cannot stand here; write one [config] section, then a [test] for each launch", entry.key));
    }
  }

  bool read_config(const HeaderEntry& entry) {
    const auto& key = entry.key;
    auto& needs = case_.requirements;
    if (key == "name")
      case_.name = entry.value;
    else if (key == "build_options")
      case_.build_options = entry.value;
    else if (key == "clc_version_min")
      needs.min_version = 10 * number_of(entry);
    else if (key == "clc_version_max")
      needs.max_version = 10 * number_of(entry);
    else if (key == "platform_regex")
      needs.platform_regex = entry.value;
    else if (key == "device_regex")
      needs.device_regex = entry.value;
    else if (key == "need_image_support")
      needs.images = truth_of(entry);
    else if (key == "expect_build_fail")
      truth_of(entry);  // Clang tells us whether the source is valid.
    else if (key == "require_device_extensions" || key == "require_platform_extensions" ||
             key == "require_device_features") {
      for (const auto word : split_words(entry.value)) needs.extensions.emplace_back(word);
    } else if (key == "program_source_file") {
      case_.origin = {.path = std::filesystem::path(path_).parent_path() / entry.value};
      case_.source = read_text(case_.origin.path);
    } else
      return false;
    return true;
  }

  static bool read_shape(const HeaderEntry& entry, Test& test) {
    const auto& key = entry.key;
    Launch& launch = test.launch;
    const bool null = to_lower(entry.value) == "null";
    if (key == "kernel_name")
      launch.kernel = null ? "" : entry.value;
    else if (key == "expect_test_fail")
      test.expect_failure = truth_of(entry);
    else if (key == "dimensions")
      launch.dimensions = number_of(entry);
    else if (key == "global_size")
      launch.global = to_size3(parse_sizes(entry.value));
    else if (key == "local_size")
      launch.local = null ? std::nullopt : std::optional(to_size3(parse_sizes(entry.value)));
    else if (key == "global_offset")
      launch.offset = null ? Size3{} : to_size3(parse_sizes(entry.value), 0);
    else
      return false;
    return true;
  }

  bool read_test(const HeaderEntry& entry, Test& test) {
    if (entry.key == "name")
      test.launch.name = entry.value;
    else if (entry.key == "arg_in")
      read_argument(entry, test.inputs);
    else if (entry.key == "arg_out")
      read_argument(entry, test.outputs);
    else if (entry.key == "invented") {
      for (const auto word : split_words(entry.value)) test.invented.push_back(index_of(word));
    } else
      return false;
    return true;
  }

  static uint64_t index_of(std::string_view word) {
    const auto index = parse_unsigned(word);
    if (!index || *index >= limits::arguments)
      throw InputError(fmt::format("'{:.40}' is not an argument's index; the first argument is 0", word));
    return *index;
  }

  void read_argument(const HeaderEntry& entry, std::map<uint64_t, Argument>& arguments) {
    const std::string_view text = entry.value;
    const size_t space = std::min(text.find_first_of(" \t"), text.size());
    const uint64_t index = index_of(text.substr(0, space));
    Argument argument = parse_argument(text.substr(space));
    if (entry.key == "arg_out" && !argument.is_memory())
      throw InputError("arg_out must be a buffer or an image, with values");
    count_bytes(bytes_, argument.size());
    if (!arguments.emplace(index, std::move(argument)).second) {
      throw InputError(
          fmt::format("this test already has an {} for argument {}; remove one", entry.key, index));
    }
  }

  static void add_output(Test& test, uint64_t index, Argument output) {
    output.expected = test.expect_failure ? Bytes() : std::move(output.input);
    output.input.clear();
    if (const auto input = test.inputs.find(index); input != test.inputs.end()) {
      if (input->second.kind != output.kind || input->second.size() != output.size()) {
        throw InputError(
            fmt::format("arg_in and arg_out of argument {} differ in kind or size; make them agree", index));
      }
      output.input = std::move(input->second.input);
    }
    test.inputs[index] = std::move(output);
  }

  static Launch finish(Test& test) {
    Launch& launch = test.launch;
    if (launch.kernel.empty())
      throw InputError("this test names no kernel; add a kernel_name here or in [config]");
    settle_shape(launch);
    for (auto& [index, output] : test.outputs) add_output(test, index, std::move(output));
    for (auto& [index, argument] : test.inputs) {
      if (index != launch.arguments.size())
        throw InputError(
            fmt::format("this test has no argument {}; add an arg_in for it", launch.arguments.size()));
      argument.invented = std::ranges::count(test.invented, index) != 0;
      launch.arguments.push_back(std::move(argument));
    }
    return std::move(launch);
  }

  Case& case_;
  std::string path_;
  Test defaults_;
  std::vector<Test> tests_;
  bool config_seen_ = false;
  uint64_t bytes_ = 0;
};

Case named_after(const std::string& path) {
  return {.name = std::filesystem::path(path).stem(), .origin = {.path = path}};
}

Case parse_program_test(std::string_view text, const std::string& path) {
  Case test_case = named_after(path);
  HeaderReader(test_case, path).read({.end = text.size(), .contents = text});
  if (test_case.source.empty())
    fail_at(path, 1, "there is no program; add a program_source_file or a [program source] section");
  return test_case;
}

}  // namespace

Case parse_case(std::string_view text, const std::string& path) {
  Case test_case = named_after(path);
  if (const auto header = find_header(text, path)) {
    test_case.source.append(text.substr(0, header->begin)).append(text.substr(header->end));
    test_case.origin.header_line = header->line - 1;
    test_case.origin.header_height =
        std::ranges::count(text.substr(header->begin, header->end - header->begin), '\n');
    HeaderReader(test_case, path).read(*header);
  } else {
    test_case.source = text;
    if (auto launch = clsmith_launch(test_case)) test_case.launches.push_back(std::move(*launch));
  }
  return test_case;
}

Case read_case(const std::filesystem::path& file, const KernelLookup& lookup) {
  const std::string extension = to_lower(file.extension().string());
  if (extension == ".sim" && !lookup)
    throw InputError(fmt::format("{}: a .sim file cannot be used here; give a .cl file", file.string()));
  Case test_case = extension == ".sim"            ? parse_oclgrind_sim(read_text(file), file, lookup)
                   : extension == ".program_test" ? parse_program_test(read_text(file), file)
                                                  : parse_case(read_text(file), file);
  if (test_case.source.size() > limits::source_size) {
    throw InputError(fmt::format("{}: the source is over the limit of {} MiB; split it", file.string(),
                                 limits::source_size >> 20));
  }
  return test_case;
}

}  // namespace clobber
