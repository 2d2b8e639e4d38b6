#pragma once

#include "tools/triage/filing.hpp"

namespace clobber {

/// What one thread triages with.
struct Desk {
  db::Database& database;
  Lab& lab;
  /// Where else each bug is looked for; it may hold the failing target.
  std::span<const Target> targets;
  const SwitchBook& switches;
};

/// Records a failure that has just happened. A new signature is first confirmed in a fresh worker, if need be
/// after the builds that came before it, and a rejection put to the other targets. Unset if the lab was
/// stopped first, or the target is not healthy.
std::optional<Filed> admit_failure(const Desk& desk, const Target& target, const Failure& failure,
                                   const Provenance& provenance);

struct ResolveOptions {
  /// With false, the case is filed as it stands.
  bool reduce = true;
  /// The drivers' CPU time after which a reduction makes do with what it has.
  std::optional<Seconds> budget;
  /// Known bugs that it may well be. The reduction ends as soon as the case looks like one of them.
  std::vector<Exemplar> suspects;
  /// The finding's failure, where it is at hand; this saves running it again.
  std::optional<Failure> failure;
  /// Otherwise, the builds that came before it, which are not stored.
  BuildHistory history;
};

struct Resolution {
  /// Still Waiting if the lab was stopped or the target is not healthy; the progress is stored.
  Filed filed;
  /// What is left of the case.
  Constructs constructs;
  /// Other failures that were met on the way, not yet recorded.
  std::vector<TargetTrial> leads;
};

/// Takes a waiting finding through confirmation, reduction and investigation, and files it. The caller should
/// have claimed it (claim.hpp).
Resolution resolve_finding(const Desk& desk, const Target& target, db::Id finding,
                           const ResolveOptions& options = {});

/// The suspects' bugs that the waiting finding cannot be, at the cost of a few builds: their cures do not
/// cure it, or another version of the driver has them and not it.
std::vector<db::Id> rule_out(const Desk& desk, const Target& target, db::Id finding,
                             std::span<const Exemplar> suspects);

/// Admits and resolves, for a user's own failure. Unset as for `admit_failure`.
std::optional<Filed> track_failure(const Desk& desk, const Target& target, const Failure& failure,
                                   const ResolveOptions& options = {});

}  // namespace clobber
