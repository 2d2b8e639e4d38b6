#include <algorithm>
#include <cmath>

#include "corpus/earlier_builds.hpp"
#include "oracle/judge.hpp"
#include "runner/worker.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/export.hpp"
#include "tools/report/repro_data.hpp"
#include "tools/report/template.hpp"

namespace clobber {
namespace {

/// Empty if nothing can be said of the results.
std::vector<ReferenceOutput> reference_for(const Dossier& dossier, const Evaluation& evaluation) {
  std::vector<ReferenceOutput> reference;
  const auto shows_the_bug = [&](const std::vector<ReferenceOutput>& outputs) {
    return compare(dossier.test_case, outputs, dossier.run.launches).has_value();
  };
  const std::vector<ReferenceOutput> stated = stated_reference(dossier.test_case);
  // The generic device may have more latitude than the target claims.
  if (evaluation.verdict == Verdict::Defined &&
      (shows_the_bug(evaluation.launches) || !shows_the_bug(stated))) {
    reference = evaluation.launches;
  } else if (dossier.bug.outcome == name_of(Outcome::Wrong)) {
    // The stored values were worked out for the target itself, or given by the case's author.
    reference = stated;
  }
  if (dossier.test_case.source.find("printf") == std::string::npos) {
    for (ReferenceOutput& output : reference) output.printed.reset();
  }
  return reference;
}

/// The limit that the hang outlasted, and never less than a correct driver may need on a busy machine.
int64_t time_limit(const RunResult& run) {
  const size_t number = std::min(run.detail.find_first_of("0123456789"), run.detail.size());
  const double outlasted = std::strtod(run.detail.c_str() + number, nullptr);
  const auto usual = std::chrono::ceil<std::chrono::seconds>(StageLimits().launch).count();
  return static_cast<int64_t>(std::ceil(std::clamp<double>(outlasted > 0 ? outlasted : usual, 10, 1e6)));
}

bool damaged_a_guard(const RunResult& run) {
  return std::ranges::any_of(run.launches, [](const LaunchOutput& launch) {
    return std::ranges::any_of(launch.arguments,
                               [](const auto& output) { return output.guard_damage.has_value(); });
  });
}

/// The program holds only the code that this case needs.
void choose_parts(Fields& fields, const std::vector<Launch>& launches,
                  const std::vector<ReferenceOutput>& reference) {
  bool images = false;
  bool samplers = false;
  for (const Launch& launch : launches) {
    images |= std::ranges::count(launch.arguments, ArgumentKind::Image, &Argument::kind) != 0;
    samplers |= std::ranges::count(launch.arguments, ArgumentKind::Sampler, &Argument::kind) != 0;
  }
  bool prints = false;
  bool ranges = false;
  bool spans = false;
  for (const ReferenceOutput& output : reference) {
    prints |= output.printed.has_value();
    for (const ReferenceBuffer& buffer : output.arguments) {
      ranges |= !buffer.latitudes.empty();
      spans |= std::ranges::any_of(buffer.unspecified, [](uint8_t flag) { return flag != 0; });
    }
  }
  fields.set("images", images).set("samplers", samplers).set("prints", prints);
  fields.set("ranges", ranges).set("spans", spans).set("compares", !reference.empty());
}

/// Adds their launches to `all`, whose order numbers them.
Fields::List earlier_programs(const Case& test_case, std::vector<Launch>& all) {
  Fields::List programs;
  for (const Case& build : earlier_builds(test_case)) {
    Fields::List launches;
    for (const Launch& launch : build.launches) {
      launches.emplace_back()
          .set("index", all.size())
          .set("definitions", launch_definitions(all.size(), launch, nullptr, 0));
      all.push_back(launch);
    }
    programs.emplace_back()
        .set("earlier_source", c_string(build.source, "      "))
        .set("earlier_options", c_string(build.build_options))
        .set("earlier_launches", std::move(launches));
  }
  return programs;
}

}  // namespace

Evaluation evaluate_dossier(Analyser& analyser, const Dossier& dossier) {
  return analyser.evaluate(dossier.test_case, {.sub_group_sizes = dossier.run.sub_group_sizes});
}

std::string format_repro(const Dossier& dossier, const Evaluation& evaluation) {
  const Case& test_case = dossier.test_case;
  const auto reference = reference_for(dossier, evaluation);
  std::vector<uint32_t> sub_group_sizes;
  if (evaluation.uses_sub_groups && !reference.empty()) sub_group_sizes = dossier.run.sub_group_sizes;
  sub_group_sizes.resize(test_case.launches.size());

  Fields::List launches;
  for (size_t i = 0; i < test_case.launches.size(); ++i) {
    launches.emplace_back()
        .set("index", i)
        .set("definitions",
             launch_definitions(i, test_case.launches[i], reference.empty() ? nullptr : &reference[i],
                                sub_group_sizes[i]));
  }
  std::vector<Launch> all_launches = test_case.launches;
  Fields::List earlier = earlier_programs(test_case, all_launches);
  Fields::List variables;
  for (const auto& [name, value] : dossier.environment) {
    variables.emplace_back().set("name", c_string(name)).set("value", c_string(value));
  }
  Fields::List extensions;
  for (const std::string& name : test_case.requirements.extensions) {
    if (name.starts_with("cl_")) extensions.emplace_back().set("name", c_string(name));
  }
  const db::Build& build = dossier.build;
  const auto outcome = from_name<Outcome>(dossier.bug.outcome);
  Fields fields;
  fields.set("title", c_comment(dossier.bug.title))
      .set("detail", c_comment(dossier.finding.detail))
      .set("flaky", dossier.finding.flaky())
      .set("platform", c_string(build.platform))
      .set("device", c_string(build.device))
      .set("driver", c_string(build.driver))
      .set("source", c_string(test_case.source.empty() ? "\n" : test_case.source, "    "))
      .set("options", c_string(test_case.build_options))
      .set("extensions_any", !extensions.empty())
      .set("extensions", std::move(extensions))
      .set("variables", std::move(variables))
      .set("earlier_any", !earlier.empty())
      .set("earlier", std::move(earlier))
      .set("launches_any", !all_launches.empty())
      .set("launches", std::move(launches))
      .set("hangs", outcome == Outcome::Hang)
      .set("time_limit", time_limit(dossier.run))
      .set("rejected", outcome == Outcome::Rejected)
      .set("faulted", dossier.run.ending == Ending::Faulted)
      .set("exits", dossier.run.ending == Ending::Exited)
      .set("may_refuse", outcome != Outcome::Rejected &&
                             (evaluation.verdict == Verdict::Invalid || !evaluation.nonstandard.empty()))
      .set("guards", damaged_a_guard(dossier.run))
      .set("sub_groups", std::ranges::any_of(sub_group_sizes, [](uint32_t size) { return size != 0; }));
  if (!build.command.empty()) return format_offline_repro(dossier, std::move(fields));
  choose_parts(fields, all_launches, reference);
  return Template("repro.c").render(fields);
}

}  // namespace clobber
