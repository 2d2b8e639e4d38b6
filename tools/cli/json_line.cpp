#include "tools/cli/json_line.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>

namespace clobber {
namespace {

std::string dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonLine& JsonLine::add(std::string_view key, std::string_view text) { return add_raw(key, dump(text)); }

JsonLine& JsonLine::add(std::string_view key, const std::vector<std::string>& texts) {
  return add_raw(key, dump(texts));
}

JsonLine& JsonLine::add(std::string_view key, const std::vector<JsonLine>& objects) {
  std::string list;
  for (const auto& object : objects) list += (list.empty() ? "" : ",") + object.text();
  return add_raw(key, "[" + list + "]");
}

JsonLine& JsonLine::add_real(std::string_view key, double number) { return add_raw(key, dump(number)); }

JsonLine& JsonLine::add_raw(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}{}:{}", members_.empty() ? "" : ",", dump(key), json);
  return *this;
}

void JsonLine::print() const {
  fmt::print("{}\n", text());
  std::fflush(stdout);
}

}  // namespace clobber
