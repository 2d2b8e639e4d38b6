#pragma once

#include "db/copies.hpp"

namespace clobber {

/// Replaces `file`, which may be on a network file system, by a copy of the database, in one step. Returns
/// the time that the file then has. Throws InputError.
std::filesystem::file_time_type publish_copy(db::Database& database, const std::filesystem::path& file,
                                             const std::optional<db::ShardMark>& mark = {});

/// Removes what publishing leaves beside `file` when it is killed.
void remove_drafts(const std::filesystem::path& file);

}  // namespace clobber
