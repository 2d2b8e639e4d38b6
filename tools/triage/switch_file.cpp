// Reads the files of switches; apart because toml++ is slow to compile.

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "tools/triage/switches.hpp"

namespace clobber {
namespace {

constexpr std::string_view built_in_switches =
#include "switches.toml.inc"
    ;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view problem) {
  throw InputError(fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, problem));
}

using Fields = std::map<std::string_view, std::string*>;

void read_fields(const toml::table& table, const Fields& fields) {
  for (const auto& [key, value] : table) {
    const auto field = fields.find(key.str());
    if (field == fields.end()) {
      std::vector<std::string_view> keys;
      for (const auto& [name, unused] : fields) keys.push_back(name);
      refuse(key.source(), fmt::format("unknown key '{}'; use {}", key.str(), fmt::join(keys, ", ")));
    }
    const auto text = value.value_exact<std::string>();
    if (!text || text->find('\n') != std::string::npos) {
      refuse(value.source(), fmt::format("'{}' must be one line of text in quotes", key.str()));
    }
    *field->second = *text;
  }
}

void add_switch(SwitchBook& book, const toml::table& table) {
  Switch change;
  read_fields(table, {{"name", &change.name},
                      {"advice", &change.advice},
                      {"platform", &change.platform},
                      {"add_option", &change.add_option},
                      {"drop_option", &change.drop_option},
                      {"env", &change.env},
                      {"kernel_attribute", &change.kernel_attribute}});
  if (change.name.empty()) refuse(table.source(), "a switch needs a name");
  if (!change.env.empty() && (change.env.front() == '=' || change.env.find('=') == std::string::npos)) {
    refuse(table["env"].node()->source(), "write env as \"NAME=VALUE\"");
  }
  if (change.advice.empty()) change.advice = change.name;
  std::erase_if(book.switches, [&](const Switch& old) { return old.name == change.name; });
  book.switches.push_back(std::move(change));
}

void add_pass_search(SwitchBook& book, const toml::table& table) {
  PassSearch& search = book.pass_searches.emplace_back();
  read_fields(table, {{"platform", &search.platform}, {"variable", &search.variable}});
  if (search.variable.empty()) refuse(table.source(), "a pass search needs a variable");
}

void add_file(SwitchBook& book, std::string_view text, std::string_view path) try {
  for (const auto& [key, value] : toml::parse(text, path)) {
    if ((key != "switch" && key != "pass_search") || !value.is_array_of_tables()) {
      refuse(key.source(), "expected [[switch]] or [[pass_search]]");
    }
    for (const auto& entry : *value.as_array()) {
      (key == "switch" ? add_switch : add_pass_search)(book, *entry.as_table());
    }
  }
} catch (const toml::parse_error& error) {
  refuse(error.source(), error.description());
}

}  // namespace

SwitchBook load_switches(const std::filesystem::path& file) {
  SwitchBook book;
  add_file(book, built_in_switches, "switches.toml");
  const std::filesystem::path own = file.empty() ? "clobber-switches.toml" : file;
  if (!file.empty() || std::filesystem::exists(own)) add_file(book, read_text(own), own.string());
  return book;
}

}  // namespace clobber
