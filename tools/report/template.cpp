#include "tools/report/template.hpp"

#include <kainjow/mustache.hpp>
#include <map>
#include <stdexcept>

#include "tools/report/escape.hpp"

namespace clobber {

namespace mustache = kainjow::mustache;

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
    : engine_(new Engine{{std::string(embedded_file(std::string(name) + ".mustache"))}}) {
  if (!engine_->parsed.is_valid()) throw std::logic_error(engine_->parsed.error_message());
  engine_->parsed.set_custom_escape(escape_markup);
}

Template::~Template() = default;

std::string Template::render(const Fields& fields) const {
  return engine_->parsed.render(Engine::convert(fields));
}

}  // namespace clobber
