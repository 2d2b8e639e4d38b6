#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace clobber {

/// An enum gets names by declaring, beside it, `constexpr auto names_of(Enum)` that returns `names(...)` in
/// the order of its values.
template <class... Text>
constexpr auto names(Text... text) {
  return std::array<std::string_view, sizeof...(Text)>{text...};
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  constexpr auto all = names_of(Enum{});
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace clobber
