#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clobber {

/// One object of `--json` output. Keys keep their order; text that is not UTF-8 is repaired.
class JsonLine {
 public:
  JsonLine& add(std::string_view key, std::string_view text);
  JsonLine& add(std::string_view key, const std::vector<std::string>& texts);
  JsonLine& add(std::string_view key, const JsonLine& object) { return add_raw(key, object.text()); }
  JsonLine& add(std::string_view key, const std::vector<JsonLine>& objects);
  JsonLine& add_null(std::string_view key) { return add_raw(key, "null"); }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  JsonLine& add(std::string_view key, Number number) {
    if constexpr (std::same_as<Number, bool>) return add_raw(key, number ? "true" : "false");
    if constexpr (std::floating_point<Number>) return add_real(key, number);
    return add_raw(key, std::to_string(number));
  }

  std::string text() const { return "{" + members_ + "}"; }
  /// Writes the line to standard output and flushes it.
  void print() const;

 private:
  JsonLine& add_real(std::string_view key, double number);
  JsonLine& add_raw(std::string_view key, std::string_view json);

  std::string members_;
};

}  // namespace clobber
