#pragma once

// Puts failures in the database and in bugs. Each function is one transaction, so that threads and processes
// with connections of their own may call them at once.

#include "db/builds.hpp"
#include "db/life_cycle.hpp"
#include "tools/triage/investigate.hpp"
#include "tools/triage/likeness.hpp"

namespace clobber {

db::Build build_of(const Target& target);

/// Sets the fields of a finding that say how it failed.
void describe(db::Finding& finding, const Judgement& judgement);

/// The bug itself, or the one that it is a duplicate of.
db::Id original_of(db::Database& database, db::Id bug);

/// Merges two bugs, unless they are one already or a person has had a say about `duplicate`. True if it did.
bool merge_automatically(db::Database& database, db::Id duplicate, db::Id original);

/// Where a failing case came from.
struct Provenance {
  std::optional<db::Id> campaign;
  db::Source source = db::Source::User;
  db::Names features;
};

struct Filed {
  /// 0 if the failure was only counted.
  db::Id finding = 0;
  /// Never a duplicate of another. Unset for a vague failure that waits, and for what is held to be no bug.
  std::optional<db::Id> bug;
  bool is_new = false;
  db::FindingState state = db::FindingState::Waiting;
};

/// The bug that has the failure's signature on this target. A vague failure has none.
std::optional<db::Id> known_bug(db::Database& database, const Target& target, const Failure& failure);

/// Records a failure that is not reduced. One of a known bug is counted, and the first few are kept. Any
/// other waits for `resolve_finding`: in a new bug, unless it is a vague failure.
Filed file_failure(db::Database& database, const Target& target, const Failure& failure,
                   const Provenance& provenance, Repeats repeats = {});

/// Records a failure that is held to be no bug: `state` is Unrepeated or Doubted.
Filed file_stray(db::Database& database, const Target& target, const Failure& failure,
                 const Provenance& provenance, Repeats repeats, db::FindingState state);

/// Ends the work on a finding that is in no bug, leaving it in `state`. Only the latest of those are kept.
void shelve(db::Database& database, db::Finding finding, db::FindingState state);

/// Stores a finding that has been reduced and investigated. A vague failure joins the bug that it is most
/// like, or starts one. Where the case fails alike on another version of the driver, that is the same bug.
Filed file_reduced(db::Database& database, const Target& target, db::Finding finding, const Failure& reduced,
                   const Facts& facts);

/// Puts a finding in a known bug without more work on it.
Filed file_duplicate(db::Database& database, db::Finding finding, db::Id bug);

/// The reduced vague failures that this target is known to have: its own, and those of other versions of its
/// driver that affect it.
std::vector<Exemplar> known_exemplars(db::Database& database, const db::Build& build);

/// The failure as far as it is stored: the best case, its evidence, the outcome and the signature.
Failure stored_failure(const db::Finding& finding, const db::FindingCase& texts);

/// A reduced finding of a vague failure on the named target.
Exemplar exemplar_of(const db::Finding& finding, const std::string& target);

/// A bug for the finding, which must be stored; `failure` is what it shows. The bug is not stored.
db::Bug bug_for(const db::Build& build, const db::Finding& finding, const Failure& failure);

}  // namespace clobber
