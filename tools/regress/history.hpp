#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "oracle/judge.hpp"

namespace clobber {

/// A target under the name by which its results are remembered.
struct Slot {
  Target target;
  /// The target's name; or the `.icd` file that it was given as, which may name another version tomorrow.
  std::string label;
};

enum class Coverage : uint8_t {
  Chosen,      ///< The user named the targets, so others may still be in use.
  Everything,  ///< These are all the targets that there are.
};

/// For each case by name, the last outcome on each slot by label. Only passes and failures are kept.
using History = std::map<std::string, std::map<std::string, Outcome>>;

/// True if both are names of installed drivers, and the first is an earlier release: pocl-3.1, pocl-7.1.
bool is_earlier_release(const std::string& a, const std::string& b);

/// A driver's name changes when it is upgraded, so a slot with no past takes that of the release before.
std::optional<Outcome> last_outcome(const History& history, const std::string& name, const Slot& slot);

enum class Change : uint8_t {
  Pass,
  New,
  StillFailing,
  Fixed,
  Regressed,
  Untested,  ///< Neither a pass nor a failure, so what was known still stands.
};
constexpr auto names_of(Change) {
  return names("pass", "new", "still failing", "fixed", "regressed", "untested");
}
constexpr bool is_bad_news(Change change) { return change == Change::New || change == Change::Regressed; }

Change classify(std::optional<Outcome> before, Outcome now);

/// The name of a case in a history that is kept in `store`: its path from that file's folder.
std::string history_name(const std::filesystem::path& case_file, const std::filesystem::path& store);

/// A baseline is a history as text, a line for each result. Reading throws InputError.
History read_baseline(const std::filesystem::path& file);
std::string format_baseline(const History& history);

}  // namespace clobber
