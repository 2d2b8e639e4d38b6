#pragma once

#include <filesystem>

#include "db/database.hpp"

namespace clobber {

/// Writes index.html, a page and a case for each bug, and the style and script that they use. It reads one
/// snapshot and replaces each file in one step, so a campaign and a browser may both be at work. Returns
/// the number of bugs. Throws InputError.
size_t write_site(db::Database& database, const std::filesystem::path& folder);

}  // namespace clobber
