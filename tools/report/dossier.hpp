#pragma once

#include "db/builds.hpp"
#include "db/life_cycle.hpp"
#include "oracle/compare.hpp"
#include "runner/target.hpp"
#include "tools/report/privacy.hpp"

namespace clobber {

/// How the bug's case fared on one driver build.
struct Sighting {
  db::Build build;
  db::Check check;

  /// "wrong", "pass (fixed)", "crash (another failure)".
  std::string describe() const;
};

/// All that is known of a bug, as `bugs show`, exports and the site present it.
struct Dossier {
  db::Bug bug;
  /// Where the case failed.
  db::Build build;
  /// This and the next five are empty for a bug whose findings were all moved.
  db::Finding finding;
  /// It stands alone: the target's variables are among its notes, and the target's options among its own.
  Case test_case;
  Environment environment;
  RunResult run;
  uint64_t tokens_before = 0;
  uint64_t tokens_after = 0;
  std::vector<std::string> workarounds;
  std::vector<Sighting> sightings;
  std::vector<db::Event> events;
};

/// Throws InputError if the stored case cannot be read.
Dossier load_dossier(db::Database& database, const db::Bug& bug);
/// The dossier as it may be published.
Dossier scrubbed(Dossier dossier, const Scrubber& scrubber);

/// The command that compiles `case.cl` as it failed; empty unless the target is an offline compiler.
std::vector<std::string> command_of(const Dossier& dossier);
/// Labelled lines about the failure and where it happens; none is empty.
std::vector<std::pair<std::string, std::string>> key_facts(const Dossier& dossier);
/// The first launches and the one that went wrong, with their shapes and the start of each argument. Empty
/// for an offline compiler.
std::string launches_text(const Dossier& dossier);
/// The first few scalars whose stored results are not those that the case expects.
std::vector<Difference> differing_values(const Dossier& dossier);
/// The innermost frames of the first stack, a line each.
std::string stack_text(const RunResult& run);
/// The build log and what the driver printed, with the middle of a long text left out.
std::string log_text(const RunResult& run);
/// "reported: https://…", or the text of a note.
std::string describe_event(const db::Event& event);
/// "2026-03-01 14:05", in UTC.
std::string format_time(db::Time time);

}  // namespace clobber
