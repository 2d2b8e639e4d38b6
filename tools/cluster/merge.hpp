#pragma once

#include "db/combine.hpp"

namespace clobber {

/// Adds another database to ours, wholly or not at all, and files its new bugs by the rules that a campaign
/// uses. `file` is not changed. Throws InputError.
db::Combined merge_database(db::Database& ours, const std::filesystem::path& file);

}  // namespace clobber
