#include "db/builds.hpp"

namespace clobber::db {
namespace {

std::vector<Build> select_builds(Database& database, const std::string& clause, const Row& parameters) {
  std::vector<Build> builds;
  for (const Row& row :
       database.query("SELECT id, target, title, library, platform, device, driver, build_id, "
                      "host_cpu, environment, build_options, command FROM builds " +
                          clause,
                      parameters)) {
    Build& b = builds.emplace_back();
    unpack(row, b.id, b.target, b.title, b.library, b.platform, b.device, b.driver, b.build_id, b.host_cpu,
           b.environment, b.build_options, b.command);
  }
  return builds;
}

}  // namespace

Id add_build(Database& database, const Build& build) {
  const Build& b = build;
  const std::string key = stable_key({b.target, b.platform, b.device, b.driver, b.build_id, b.host_cpu,
                                      Value(b.environment).text(), b.build_options, Value(b.command).text()});
  return database
      .value(
          "INSERT INTO builds (key, target, title, library, platform, device, driver, build_id, host_cpu, "
          "environment, build_options, command) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
          "ON CONFLICT (key) DO UPDATE SET title = excluded.title, library = excluded.library RETURNING id",
          {key, b.target, b.title, b.library, b.platform, b.device, b.driver, b.build_id, b.host_cpu,
           b.environment, b.build_options, b.command})
      .integer();
}

Build get_build(Database& database, Id id) {
  auto found = select_builds(database, "WHERE id = ?", {id});
  if (found.empty()) throw InputError("the database has no driver build " + std::to_string(id));
  return std::move(found.front());
}

std::vector<Build> list_builds(Database& database) { return select_builds(database, "ORDER BY id", {}); }

}  // namespace clobber::db
