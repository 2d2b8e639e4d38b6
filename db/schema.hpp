#pragma once

#include <cstdint>
#include <span>

namespace clobber::db {

/// "Clob", in the file's header.
constexpr int32_t application_id = 0x436c6f62;

/// Step N is the SQL that takes a database from version N to N + 1. A released step never changes.
std::span<const char* const> migrations();

}  // namespace clobber::db
