#include <fmt/format.h>

#include "corpus/earlier_builds.hpp"
#include "runner/offline_command.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/export.hpp"
#include "tools/report/template.hpp"

namespace clobber {
namespace {

std::string block_if_any(const std::string& text) { return text.empty() ? "" : markdown_block(text); }

Fields::List value_rows(const Dossier& dossier) {
  Fields::List rows;
  for (const Difference& difference : differing_values(dossier)) {
    rows.emplace_back()
        .set("place", difference.place())
        .set("expected", markdown_text(difference.expected))
        .set("actual", markdown_text(difference.actual));
  }
  return rows;
}

/// Only as many as a report has room for.
std::string earlier_sources(const Case& test_case) {
  constexpr size_t room = 16'000;
  std::string text;
  for (const Case& build : earlier_builds(test_case)) {
    if (text.size() + build.source.size() > room) return text + "The rest are too long to show here.\n";
    text += markdown_block(build.source, "c") + "\n";
  }
  return text;
}

}  // namespace

std::string format_report(const Dossier& dossier, const Evaluation& evaluation) {
  // Trackers refuse a text much over 64 KB.
  constexpr size_t longest_source = 24'000;
  const Case& test_case = dossier.test_case;
  const std::string command = shell_line(command_of(dossier));
  Fields::List facts;
  for (const auto& [label, value] : key_facts(dossier)) {
    if (value != dossier.finding.detail && value != command)
      facts.emplace_back().set("label", label).set("value", markdown_text(value));
  }
  Fields::List workarounds;
  for (const std::string& advice : dossier.workarounds)
    workarounds.emplace_back().set("advice", markdown_text(advice));
  Fields::List sightings;
  for (const Sighting& sighting : dossier.sightings) {
    sightings.emplace_back()
        .set("driver", markdown_text(sighting.build.title))
        .set("result", sighting.describe());
  }
  Fields::List values = value_rows(dossier);
  Fields fields;
  fields.set("title", markdown_text(dossier.bug.title))
      .set("detail", markdown_text(dossier.finding.detail))
      .set(dossier.bug.outcome, true)
      .set(name_of(evaluation.defined() ? Verdict::Defined : evaluation.verdict), true)
      .set("problem", markdown_text(evaluation.problem.message))
      .set("source", test_case.source.size() > longest_source ? "" : markdown_block(test_case.source, "c"))
      .set("command", command.empty() ? "" : markdown_block(command, "sh"))
      .set("subject", command.empty() ? "driver" : "compiler")
      .set("earlier", earlier_sources(test_case))
      .set("launches", block_if_any(launches_text(dossier)))
      .set("values_any", !values.empty())
      .set("values", std::move(values))
      .set("stack", block_if_any(stack_text(dossier.run)))
      .set("log", block_if_any(log_text(dossier.run)))
      .set("facts", std::move(facts))
      .set("workarounds", std::move(workarounds))
      .set("sightings_any", sightings.size() > 1)
      .set("sightings", std::move(sightings));
  return Template("report.md").render(fields);
}

}  // namespace clobber
