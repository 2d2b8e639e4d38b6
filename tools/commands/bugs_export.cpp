#include <fmt/format.h>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "corpus/printable.hpp"
#include "db/snapshot.hpp"
#include "runner/offline_command.hpp"
#include "tools/commands/bugs.hpp"
#include "tools/report/export.hpp"
#include "tools/report/output_folder.hpp"

namespace clobber {
namespace {

struct ExportOptions {
  const TrackerOptions* tracker = nullptr;
  std::string id;
  std::string folder;
};

Dossier load_public_dossier(const ExportOptions& options) {
  db::Database database(options.tracker->file, db::Access::Read);
  const db::Snapshot snapshot(database);
  const db::Bug bug = db::get_bug(database, parse_id(options.id));
  if (!bug.finding) {
    throw InputError(fmt::format("bug {} has no case of its own; export bug {} instead", bug.id,
                                 bug.duplicate_of.value_or(bug.id)));
  }
  return scrubbed(load_dossier(database, bug), Scrubber());
}

ExitStatus export_bug(const ExportOptions& options) {
  const Dossier dossier = load_public_dossier(options);
  Analyser analyser;
  const Evaluation evaluation = evaluate_dossier(analyser, dossier);
  const std::filesystem::path folder =
      options.folder.empty() ? fmt::format("bug-{}", dossier.bug.id) : options.folder;
  make_output_folder(folder);
  write_file(folder / "case.cl", format_case(dossier.test_case));
  write_file(folder / "repro.c", format_repro(dossier, evaluation));
  write_file(folder / "report.md", format_report(dossier, evaluation));
  if (options.tracker->json) {
    bug_json(dossier.bug).add("folder", folder.string()).print();
  } else {
    fmt::print("Wrote case.cl, repro.c and report.md to {}. To try it there:\n", folder.string());
    const std::string library = printable(shell_line({dossier.build.library}));
    if (dossier.build.command.empty()) {
      fmt::print("  cc repro.c -lOpenCL -lm && OCL_ICD_VENDORS={} ./a.out\n", library);
    } else {
      fmt::print("  cc repro.c && ./a.out {}\n", library);
    }
  }
  return ExitStatus::Fine;
}

}  // namespace

void add_bugs_export(const TrackerCommand& parent) {
  auto [command, options] =
      parent.add("export", "Write a bug's case.cl, a standalone repro.c and a report.md to send", export_bug);
  command.required("ID", &options.id, "The bug")
      .option("-o,--output", &options.folder, "The folder, which is made if need be (default: bug-ID)",
              "DIR");
}

}  // namespace clobber
