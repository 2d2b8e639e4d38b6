#include "runner/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "runner/offline_command.hpp"
#include "runner/presets.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

/// Empty if the settings go together.
std::string contradiction(const ConfiguredTarget& target) {
  const bool own = !target.command.empty();
  if (!own && target.base.empty())
    return R"(the target has no driver; add base = "NAME" or "FILE.icd", or a command)";
  if (own && !(target.base.empty() && target.program.empty() && target.preload.empty()))
    return "a command stands alone; leave out base, program and preload";
  if (!own && !(target.language_versions.empty() && target.features.empty()))
    return "opencl_c and features describe a command; leave them out, as a base is asked for its own";
  if (!target.program.empty() && preset_named(target.base) == nullptr)
    return fmt::format("with a program, the base is one of {}", fmt::join(preset_names(), ", "));
  return {};
}

class ConfigReader {
 public:
  explicit ConfigReader(fs::path file) : file_(std::move(file)) {}

  std::vector<ConfiguredTarget> read() const {
    std::vector<ConfiguredTarget> targets;
    for (const auto& [key, node] : parse()) {
      if (key != "target")
        fail(key.source(), fmt::format("unknown key `{}`; write [target.NAME]", key.str()));
      for (const auto& [name, settings] : table(node, "write each target as [target.NAME]")) {
        targets.push_back(read_target(name, table(settings, "write each target as [target.NAME]")));
      }
    }
    return targets;
  }

 private:
  toml::table parse() const {
    try {
      return toml::parse(read_text(file_));
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
  }

  ConfiguredTarget read_target(const toml::key& name, const toml::table& settings) const {
    ConfiguredTarget target{.name = std::string(name.str()), .place = place(name.source())};
    const auto is_plain = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    };
    if (name.empty() || !std::ranges::all_of(target.name, is_plain) || std::isalnum(target.name[0]) == 0 ||
        target.name.ends_with(".icd")) {
      fail(name.source(), "name the target with a letter or digit, then letters, digits, `-`, `_` and `.`");
    }
    for (const auto& [key, node] : settings) read_setting(key, node, target);
    if (const std::string problem = contradiction(target); !problem.empty()) fail(name.source(), problem);
    if (target.base.ends_with(".icd")) target.base = beside_file(target.base);
    return target;
  }

  void read_setting(const toml::key& key, const toml::node& node, ConfiguredTarget& target) const {
    if (key == "base") {
      target.base = text(node);
    } else if (key == "options") {
      target.build_options = text(node);
    } else if (key == "launches") {
      const int64_t count = node.value_exact<int64_t>().value_or(-1);
      if (count < 0 || count > 1024)
        fail(node.source(), "write how many may run at once, from 1 to 1024, or 0 for no limit");
      target.launches_at_once = count;
    } else if (key == "env") {
      for (const auto& [variable, value] : table(node, "write env = { NAME = \"value\" }")) {
        if (variable.empty() || variable.str().find('=') != std::string_view::npos) {
          fail(variable.source(), "this is not a variable's name; write env = { NAME = \"value\" }");
        }
        target.environment.emplace_back(variable.str(), text(value));
      }
    } else if (key == "preload") {
      for (const std::string& library : texts(node, R"(preload = ["LIBRARY"])"))
        target.preload.push_back(name_or_path(library));
    } else if (key == "program") {
      target.program = name_or_path(text(node));
    } else if (key == "command") {
      target.command = command(node);
    } else if (key == "opencl_c") {
      target.language_versions = language_versions(node);
    } else if (key == "features") {
      target.features = texts(node, R"(features = ["cl_khr_fp64"])");
    } else {
      fail(key.source(),
           fmt::format("unknown key `{}`; a target has base, env, options, preload, launches, program, "
                       "command, opencl_c and features, and a name with a dot in it needs quotes",
                       key.str()));
    }
  }

  std::vector<std::string> command(const toml::node& node) const {
    constexpr std::string_view form = R"(command = ["PROGRAM", "{options}", "{source}"])";
    std::vector<std::string> words = texts(node, form);
    if (words.size() < 2 || !mentions({words.begin() + 1, words.end()}, source_placeholder))
      fail(node.source(), fmt::format("the command must take the source file; write {}", form));
    if (std::ranges::count(words, "") != 0 || mentions(words, "\n"))
      fail(node.source(),
           "a word of the command is empty or has a line break; put such a command in a script");
    words.front() = name_or_path(words.front());
    return words;
  }

  std::vector<unsigned> language_versions(const toml::node& node) const {
    constexpr auto known = names("1.0", "1.1", "1.2", "2.0", "3.0");
    std::vector<unsigned> versions;
    for (const std::string& version : texts(node, R"(opencl_c = ["1.2", "3.0"])")) {
      if (std::ranges::count(known, version) == 0)
        fail(node.source(),
             fmt::format("OpenCL C has no version `{}`; use {}", version, fmt::join(known, ", ")));
      versions.push_back(100 * (version[0] - '0') + 10 * (version[2] - '0'));
    }
    return versions;
  }

  std::vector<std::string> texts(const toml::node& node, std::string_view form) const {
    if (!node.is_array()) fail(node.source(), fmt::format("write {}", form));
    std::vector<std::string> list;
    for (const auto& element : *node.as_array()) list.push_back(text(element));
    return list;
  }

  /// A bare name is left for the system to look up.
  std::string name_or_path(const fs::path& file) const {
    return file.has_parent_path() ? beside_file(file) : file;
  }

  const toml::table& table(const toml::node& node, std::string_view mend) const {
    if (!node.is_table()) fail(node.source(), fmt::format("this is not a table; {}", mend));
    return *node.as_table();
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) fail(node.source(), "this is not a string; put it in quotes");
    return node.as_string()->get();
  }

  fs::path beside_file(const fs::path& path) const { return fs::absolute(file_.parent_path() / path); }

  std::string place(const toml::source_region& where) const {
    return fmt::format("{}:{}", file_.string(), where.begin.line);
  }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view message) const {
    throw InputError(fmt::format("{}: {}", place(where), message));
  }

  fs::path file_;
};

}  // namespace

std::vector<ConfiguredTarget> read_config(const fs::path& file) {
  if (!file.empty()) return ConfigReader(file).read();
  std::error_code ignored;
  return fs::exists("clobber.toml", ignored) ? ConfigReader("clobber.toml").read()
                                             : std::vector<ConfiguredTarget>{};
}

}  // namespace clobber
