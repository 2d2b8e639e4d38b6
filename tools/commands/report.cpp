#include <fmt/format.h>

#include "tools/cli/command.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/report/site.hpp"

namespace clobber {
namespace {

struct ReportOptions {
  std::string database = "clobber.db";
  std::string folder = "report";
  bool json = false;
};

ExitStatus write_report(const ReportOptions& options) {
  db::Database database(options.database, db::Access::Read);
  const size_t bugs = write_site(database, options.folder);
  const std::string index = std::filesystem::path(options.folder) / "index.html";
  if (options.json) {
    JsonLine().add("index", index).add("bugs", bugs).print();
  } else {
    fmt::print("Wrote {} ({} bug{}).\n", index, bugs, bugs == 1 ? "" : "s");
  }
  return ExitStatus::Fine;
}

}  // namespace

void add_report(Command& root) {
  Command command = root.subcommand("report", "Write the bugs and the campaigns' figures as a static site");
  auto& options = command.runs(write_report);
  command.option("-o,--output", &options.folder, "The folder, which is made if need be", "DIR")
      .option("--db", &options.database, "The database", "FILE")
      .option("--json", &options.json, "Print the result as JSON")
      .footer("The site needs no server and no network. It may be written again while a campaign runs.");
}

}  // namespace clobber
