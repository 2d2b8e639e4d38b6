#include "tools/regress/subject.hpp"

#include <fmt/format.h>

#include "corpus/case_file.hpp"

namespace clobber {

Subject subject_of(db::Database& database, const db::Bug& bug) {
  if (!bug.finding) {
    throw InputError(fmt::format("bug {0} has no case of its own; see `clobber bugs show {0}`", bug.id));
  }
  return {.title = fmt::format("bug {}", bug.id),
          .name = "bug " + bug.key,
          .test_case = parse_case(db::get_case(database, *bug.finding).best()),
          .bug = bug,
          .platform = db::get_build(database, bug.build).platform,
          .flaky = db::get_finding(database, *bug.finding).flaky()};
}

Outcome standing(const Trial& trial, std::optional<Outcome> was) {
  const Outcome outcome = trial.judgement.outcome;
  const RunResult& run = trial.run;
  // With no result to look at, a launch that ran cannot be told from one that was never tried.
  const bool finished =
      run.ending == Ending::Finished && run.launches.size() == trial.test_case.launches.size();
  const bool refused = run.ending == Ending::Refused && run.stage == Stage::Build;
  const bool coped = (outcome == Outcome::Undefined && (finished || refused)) ||
                     (outcome == Outcome::Inconclusive && finished);
  return coped && (was == Outcome::Crash || was == Outcome::Hang) ? Outcome::Pass : outcome;
}

bool is_beyond(const Target& target, const Subject& subject, std::optional<Outcome> was) {
  const bool needs_run = subject.bug && from_name<Stage>(subject.bug->stage) > Stage::CreateKernel;
  return target.is_offline() && (needs_run || was == Outcome::Wrong);
}

std::optional<Trial> try_to_provoke(Lab& lab, const Target& target, const Subject& subject) {
  constexpr unsigned attempts = 12;
  if (!subject.flaky) return std::nullopt;
  const Evaluation evaluation = lab.evaluate(subject.test_case);
  for (unsigned i = 0; i < attempts; ++i) {
    lab.worker(target).restart();
    Trial trial = lab.run(target, subject.test_case, evaluation);
    if (is_failure(trial.judgement.outcome)) return trial;
  }
  return std::nullopt;
}

}  // namespace clobber
