#pragma once

// The binary form in which Clobber's own processes exchange values. It covers numbers, enums, strings,
// vectors, arrays, optionals, pairs, variants, durations and aggregates of those, with no code per type.
// Both ends come from one build, so it has no version; it is never stored.

#include <boost/pfr/core.hpp>
#include <chrono>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "corpus/scalar.hpp"

namespace clobber::wire {

/// The bytes are not a whole value of the type asked for.
struct Malformed : std::runtime_error {
  Malformed() : std::runtime_error("malformed message") {}
};

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Parameters>
constexpr bool is_a<Template<Parameters...>, Template> = true;

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || is_a<T, std::chrono::duration>;
template <class T>
concept Sequence = is_a<T, std::vector> || is_a<T, std::basic_string>;

/// Calls `visit` on each part of an array, pair or aggregate.
template <class T, class Visit>
void for_each_part(T& value, Visit visit) {
  if constexpr (requires {
                  value.begin();
                  std::tuple_size<std::remove_const_t<T>>::value;
                }) {
    for (auto& element : value) visit(element);
  } else if constexpr (is_a<std::remove_const_t<T>, std::pair>) {
    visit(value.first);
    visit(value.second);
  } else {
    boost::pfr::for_each_field(value, [&](auto& field) { visit(field); });
  }
}

inline void append(Bytes& out, const void* data, size_t size) {
  const auto* first = static_cast<const uint8_t*>(data);
  out.insert(out.end(), first, first + size);
}

inline void take(std::span<const uint8_t>& in, void* data, size_t size) {
  if (size > in.size()) throw Malformed();
  if (size != 0) std::memcpy(data, in.data(), size);
  in = in.subspan(size);
}

template <class T>
void write(Bytes& out, const T& value) {
  if constexpr (Plain<T>) {
    append(out, &value, sizeof value);
  } else if constexpr (Sequence<T>) {
    write(out, uint64_t{value.size()});
    if constexpr (Plain<typename T::value_type>) {
      append(out, value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (const auto& element : value) write(out, element);
    }
  } else if constexpr (is_a<T, std::optional>) {
    write(out, value.has_value());
    if (value) write(out, *value);
  } else if constexpr (is_a<T, std::variant>) {
    write(out, static_cast<uint8_t>(value.index()));
    std::visit([&](const auto& held) { write(out, held); }, value);
  } else {
    for_each_part(value, [&](const auto& part) { write(out, part); });
  }
}

template <class T>
void read(std::span<const uint8_t>& in, T& value);

template <size_t Index = 0, class Variant>
void read_alternative(std::span<const uint8_t>& in, Variant& value, size_t index) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    throw Malformed();
  } else if (index == Index) {
    read(in, value.template emplace<Index>());
  } else {
    read_alternative<Index + 1>(in, value, index);
  }
}

template <class T>
T read_as(std::span<const uint8_t>& in) {
  T value{};
  read(in, value);
  return value;
}

template <class T>
void read(std::span<const uint8_t>& in, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    value = read_as<uint8_t>(in) != 0;
  } else if constexpr (Plain<T>) {
    take(in, &value, sizeof value);
    if constexpr (requires { names_of(value); }) {
      if (static_cast<size_t>(value) >= names_of(value).size()) throw Malformed();
    }
  } else if constexpr (Sequence<T>) {
    const auto count = read_as<uint64_t>(in);
    if (count > in.size()) throw Malformed();
    if constexpr (Plain<typename T::value_type>) {
      value.resize(count);
      take(in, value.data(), count * sizeof(typename T::value_type));
    } else {
      value.clear();
      for (uint64_t i = 0; i < count; ++i) read(in, value.emplace_back());
    }
  } else if constexpr (is_a<T, std::optional>) {
    value.reset();
    if (read_as<bool>(in)) read(in, value.emplace());
  } else if constexpr (is_a<T, std::variant>) {
    read_alternative(in, value, read_as<uint8_t>(in));
  } else {
    for_each_part(value, [&](auto& part) { read(in, part); });
  }
}

template <class T>
Bytes encode(const T& value) {
  Bytes out;
  write(out, value);
  return out;
}

/// Throws Malformed.
template <class T>
T decode(std::span<const uint8_t> in) {
  T value = read_as<T>(in);
  if (!in.empty()) throw Malformed();
  return value;
}

}  // namespace clobber::wire
