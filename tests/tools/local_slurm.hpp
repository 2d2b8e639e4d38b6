#pragma once

#include <functional>
#include <list>

#include "runner/child.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {

/// Asks again and again. False if it has not come true in two minutes.
bool eventually(const std::function<bool()>& condition);

/// A Slurm of one node with two CPUs, on loopback and with its own state, under our user. Its partitions are
/// `usual`, the default, and `spare`.
class LocalSlurm {
 public:
  /// Throws if it does not come up.
  LocalSlurm();
  /// Cancels the jobs, and ends the daemons.
  ~LocalSlurm();

  /// What points Slurm's commands at it.
  std::vector<std::string> environment() const { return {"SLURM_CONF=" + path("slurm.conf")}; }
  CommandResult run(const std::vector<std::string>& command) const;
  /// Waits until no job is left.
  bool cancel_all() const;

 private:
  std::string path(const char* name) const { return folder_.path() / name; }
  void start(const std::string& daemon, const std::vector<std::string>& arguments,
             const std::function<bool()>& is_ready);

  TemporaryFolder folder_;
  std::list<Child> daemons_;
};

}  // namespace clobber::testing
