#pragma once

#include "db/database.hpp"

namespace clobber::db {

/// A target as it was when a result was made: its name and its fingerprint.
struct Build {
  Id id = 0;
  /// What `--target` takes.
  std::string target;
  /// As a person names it: "PoCL 3.1".
  std::string title;
  /// A path of the machine that ran it, so no part of the build's identity and not for reports.
  std::string library;
  std::string platform;
  std::string device;
  std::string driver;
  std::string build_id;
  std::string host_cpu;
  /// The target's own variables, as NAME=VALUE.
  Names environment;
  std::string build_options;
  /// The words of an offline compiler's command; empty for a driver.
  Names command;
};

/// The id of this build, which is stored if it is new.
Id add_build(Database& database, const Build& build);
/// Throws InputError if there is none.
Build get_build(Database& database, Id id);
std::vector<Build> list_builds(Database& database);

}  // namespace clobber::db
