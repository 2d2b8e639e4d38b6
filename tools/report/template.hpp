#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace clobber {

/// The values that fill a template. A section is left out for false, for empty text and for an empty list.
class Fields {
 public:
  using List = std::vector<Fields>;

  Fields& set(std::string_view name, std::string_view text);
  Fields& set(std::string_view name, List list);
  template <std::integral Number>
  Fields& set(std::string_view name, Number number) {
    if constexpr (std::same_as<Number, bool>) return set(name, number ? "true" : "");
    return set(name, std::to_string(number));
  }

 private:
  friend class Template;
  std::vector<std::pair<std::string, std::variant<std::string, List>>> members_;
};

/// A file of tools/report/templates/, as it was when the program was built.
std::string_view embedded_file(std::string_view name);

/// A Mustache template. `{{name}}` is escaped with `escape_markup`; `{{&name}}` is written as it is.
class Template {
 public:
  /// Reads the embedded file `name`.mustache.
  explicit Template(std::string_view name);
  ~Template();

  std::string render(const Fields& fields) const;

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clobber
