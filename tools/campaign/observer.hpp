#pragma once

#include <string>

#include "db/bugs.hpp"
#include "db/findings.hpp"
#include "tools/campaign/planner.hpp"

namespace clobber {

/// Is told what a campaign does, from any of its threads.
class CampaignObserver {
 public:
  virtual ~CampaignObserver() = default;

  /// The bug is in the database by now.
  virtual void found(const db::Bug& bug) = 0;
  virtual void reduced(const db::Bug& bug, const db::FindingCase& texts) = 0;
  /// Something else that the user should know, in one line.
  virtual void notice(const std::string& text) = 0;
  /// Several times a second.
  virtual void progress(const Snapshot& snapshot, Seconds elapsed) = 0;
};

}  // namespace clobber
