#pragma once

#include <mutex>

#include "tools/campaign/campaign.hpp"
#include "tools/cli/json_line.hpp"

namespace clobber {

/// The `--json` line that announces a bug.
JsonLine bug_json(std::string_view event, const db::Bug& bug);

/// Shows a campaign. Bugs and the summary go to standard output, as text or as JSON. Progress and notices go
/// to standard error: on a terminal as one line that is redrawn, elsewhere as a line now and then.
class Console : public CampaignObserver {
 public:
  enum class Format : uint8_t { Text, Json };

  Console(Format format, std::optional<Seconds> time);

  void found(const db::Bug& bug) override;
  void reduced(const db::Bug& bug, const db::FindingCase& texts) override;
  void notice(const std::string& text) override;
  void progress(const Snapshot& snapshot, Seconds elapsed) override;

  /// The table of features, for all targets together.
  void show_features(const CampaignResult& result);
  /// `database` is named in the advice on what to do next.
  void summarise(const CampaignResult& result, const std::string& database);

 private:
  /// Removes the live line, and keeps other threads from writing while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> take_screen();

  Format format_;
  std::optional<Seconds> time_;
  bool live_;
  std::mutex mutex_;
  bool line_shown_ = false;
  Seconds next_line_{10};
};

}  // namespace clobber
