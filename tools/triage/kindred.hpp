#pragma once

#include "db/bugs.hpp"
#include "oracle/analyser.hpp"

namespace clobber {

/// A pass that leaves broken code behind makes later passes crash in many places. This marks a reduced crash
/// as the duplicate of an earlier one whose case is nearly the same, and is cured by the same switches.
/// Returns whether it did.
bool join_kindred_crash(db::Database& database, Analyser& analyser, db::Id bug);

}  // namespace clobber
