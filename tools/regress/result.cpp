#include "tools/regress/result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/report/privacy.hpp"
#include "tools/report/template.hpp"

namespace clobber {
namespace {

bool is_skip(Change change) { return change == Change::StillFailing || change == Change::Untested; }

Fields test_case_of(const Replayed& result, const Scrubber& scrubber) {
  Fields fields;
  fields.set("name", result.subject->title)
      .set("time", fmt::format("{:.3f}", result.cpu.count()))
      .set("failure", is_bad_news(result.change))
      .set("skipped", is_skip(result.change))
      .set("fixed", result.change == Change::Fixed)
      .set("outcome", name_of(result.judgement.outcome))
      .set("message", scrubber.text(fmt::format("{}: {}", name_of(result.change), result.describe())))
      .set("evidence", scrubber.text(result.evidence));
  return fields;
}

}  // namespace

bool Replayed::on_own_driver() const {
  if (slot == nullptr || !subject->bug) return false;
  return slot->target.name == subject->bug->target || slot->target.fingerprint.platform == subject->platform;
}

std::string Replayed::describe() const {
  std::string text(name_of(judgement.outcome));
  if (before && *before != judgement.outcome) text += fmt::format(" (was {})", name_of(*before));
  // Another driver's failure on a bug's case is not that bug.
  const std::string& about =
      change != Change::Untested && on_own_driver() ? subject->bug->title : judgement.detail;
  return about.empty() ? text : text + ": " + about;
}

std::string format_junit(std::span<const Replayed> results) {
  const Scrubber scrubber;
  std::map<std::string, std::vector<const Replayed*>> by_target;
  for (const Replayed& result : results) by_target[result.label].push_back(&result);
  Fields::List suites;
  for (const auto& [target, members] : by_target) {
    Fields::List cases;
    for (const Replayed* result : members) cases.push_back(test_case_of(*result, scrubber));
    suites.emplace_back()
        .set("target", target)
        .set("tests", members.size())
        .set("failures", std::ranges::count_if(members, is_bad_news, &Replayed::change))
        .set("skips", std::ranges::count_if(members, is_skip, &Replayed::change))
        .set("cases", std::move(cases));
  }
  Fields fields;
  fields.set("tests", results.size())
      .set("failures", std::ranges::count_if(results, is_bad_news, &Replayed::change))
      .set("suites", std::move(suites));
  return Template("junit.xml").render(fields);
}

}  // namespace clobber
