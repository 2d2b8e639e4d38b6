#include "runner/offline_command.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/export.hpp"
#include "tools/report/template.hpp"

namespace clobber {
namespace {

template <class Texts>
Fields::List literals(const Texts& texts) {
  Fields::List list;
  for (const auto& text : texts) list.emplace_back().set("text", c_string(text));
  return list;
}

}  // namespace

std::string format_offline_repro(const Dossier& dossier, Fields fields) {
  fields.set("file", c_string(offline_source_name))
      .set("command", literals(command_of(dossier)))
      .set("crash_lines", literals(crash_line_starts));
  return Template("offline_repro.c").render(fields);
}

}  // namespace clobber
