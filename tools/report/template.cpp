#include "tools/report/template.hpp"

#include <kainjow/mustache.hpp>
#include <map>
#include <stdexcept>

#include "corpus/text.hpp"
#include "tools/report/escape.hpp"

namespace clobber {

namespace {

namespace mustache = kainjow::mustache;

/// Mustache drops a line that holds only a section's tag. The library keeps it where the section is left out,
/// and drops blank lines beside a tag; so the former are dropped here, and the latter made a variable.
std::string without_tag_lines(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view tag = trim(line);
    const bool section = tag.starts_with("{{#") || tag.starts_with("{{^") || tag.starts_with("{{/");
    if (section && tag.find("}}") == tag.size() - 2) {
      result += tag;
    } else {
      result += line.empty() ? "{{&blank_line}}" : std::string(line) + '\n';
    }
  }
  return result;
}

}  // namespace

Fields& Fields::set(std::string_view name, std::string_view text) {
  members_.emplace_back(name, std::string(text));
  return *this;
}

Fields& Fields::set(std::string_view name, List list) {
  members_.emplace_back(name, std::move(list));
  return *this;
}

std::string_view embedded_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "templates.inc"
  };
  return files.at(name);
}

struct Template::Engine {
  mustache::mustache parsed;

  static mustache::data convert(const Fields& fields) {
    mustache::data object;
    for (const auto& [name, value] : fields.members_) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        object.set(name, text->empty() ? mustache::data(false) : mustache::data(*text));
        continue;
      }
      mustache::data list(mustache::data::type::list);
      for (const Fields& item : std::get<Fields::List>(value)) list.push_back(convert(item));
      object.set(name, list);
    }
    return object;
  }
};

Template::Template(std::string_view name)
    : engine_(new Engine{{without_tag_lines(embedded_file(std::string(name) + ".mustache"))}}) {
  if (!engine_->parsed.is_valid()) throw std::logic_error(engine_->parsed.error_message());
  engine_->parsed.set_custom_escape(escape_markup);
}

Template::~Template() = default;

std::string Template::render(const Fields& fields) const {
  mustache::data data = Engine::convert(fields);
  data.set("blank_line", "\n");
  return engine_->parsed.render(data);
}

}  // namespace clobber
