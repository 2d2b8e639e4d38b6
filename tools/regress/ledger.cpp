#include "tools/regress/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "db/replays.hpp"
#include "tools/triage/filing.hpp"

namespace clobber {
namespace {

using db::Status;

bool has_bug(const db::Check& check) {
  return check.status == Status::Open || check.status == Status::Regressed;
}

/// Unset if the check decided nothing.
std::optional<Outcome> outcome_of(const db::Check& check) {
  if (check.status == Status::Fixed) return Outcome::Pass;
  const auto outcome = from_name<Outcome>(check.outcome);
  return outcome && classify({}, *outcome) != Change::Untested ? outcome : std::nullopt;
}

/// The last check that decided something, on each target by name.
std::map<std::string, db::Check> latest_checks(db::Database& database, const db::Bug& bug) {
  // A bug that was split off starts with no checks.
  std::map<std::string, db::Check> latest{
      {bug.target, {bug.build, bug.first_seen, bug.outcome, bug.signature, Status::Open}}};
  for (const db::Check& check : db::list_checks(database, bug.id)) {
    if (outcome_of(check)) latest.insert_or_assign(db::get_build(database, check.build).target, check);
  }
  return latest;
}

bool fails_as_bug(const Replayed& result) {
  return result.on_own_driver() && name_of(result.judgement.outcome) == result.subject->bug->outcome;
}

/// Brings the checks and the status of one bug up to date.
class BugUpdate {
 public:
  BugUpdate(db::Database& database, std::span<const Replayed> results, Coverage coverage)
      : database_(database),
        results_(results),
        coverage_(coverage),
        bug_(db::get_bug(database, results.front().subject->bug->id)),
        latest_(latest_checks(database, bug_)) {}

  void apply() && {
    for (const Replayed& result : results_) {
      if (result.change != Change::Untested) add_check(result);
    }
    const bool still_there = std::ranges::any_of(
        latest_, [&](const auto& entry) { return has_bug(entry.second) && !is_replaced(entry.first); });
    if (regressed_on_ && bug_.status == Status::Fixed) {
      set_status(Status::Regressed, *regressed_on_, "its case fails again");
    } else if (fixed_on_ && !still_there && bug_.status != Status::Fixed) {
      set_status(Status::Fixed, *fixed_on_, "its case passes on every target that had it");
    }
  }

 private:
  void add_check(const Replayed& result) {
    const Target& target = result.slot->target;
    db::Check& check = latest_[target.name];
    check = {.build = db::add_build(database_, build_of(target)),
             .outcome = std::string(name_of(result.judgement.outcome)),
             .signature = result.judgement.signature,
             .status = status_after(result, check)};
    db::set_check(database_, bug_.id, check);
    if (!check.status || (result.change != Change::Fixed && result.change != Change::Regressed)) return;
    (result.change == Change::Fixed ? fixed_on_ : regressed_on_) = check.build;
    db::add_event(database_, bug_.id,
                  {.author = db::Author::Clobber,
                   .build = check.build,
                   .text = fmt::format("{} on {}", name_of(result.change), target.title)});
  }

  static std::optional<Status> status_after(const Replayed& result, const db::Check& old) {
    if (result.judgement.outcome == Outcome::Pass) {
      const bool had_it = old.status || (result.change == Change::Fixed && result.on_own_driver());
      return had_it ? std::optional(Status::Fixed) : std::nullopt;
    }
    if (!fails_as_bug(result) && !old.status) return std::nullopt;
    if (result.change == Change::Regressed) return Status::Regressed;
    return has_bug(old) ? old.status : Status::Open;
  }

  bool is_replaced(const std::string& name) const {
    const auto is_run = [&](const Replayed& r) { return r.slot != nullptr && r.slot->target.name == name; };
    const auto replaces = [&](const Replayed& r) {
      if (r.change != Change::Fixed || !r.on_own_driver()) return false;
      const bool by_file = r.slot->label != r.slot->target.name;
      return by_file || (coverage_ == Coverage::Everything && is_earlier_release(name, r.slot->target.name));
    };
    return std::ranges::none_of(results_, is_run) && std::ranges::any_of(results_, replaces);
  }

  void set_status(Status status, db::Id build, const char* reason) {
    db::add_event(database_, bug_.id,
                  {.author = db::Author::Clobber, .status = status, .build = build, .text = reason});
  }

  db::Database& database_;
  std::span<const Replayed> results_;
  Coverage coverage_;
  db::Bug bug_;
  std::map<std::string, db::Check> latest_;
  std::optional<db::Id> fixed_on_;
  std::optional<db::Id> regressed_on_;
};

}  // namespace

std::vector<Subject> bugs_to_replay(db::Database& database) {
  std::vector<Subject> subjects;
  for (const db::Bug& bug : db::list_bugs(database)) {
    if (bug.finding && bug.status != Status::Ignored && bug.status != Status::Duplicate) {
      subjects.push_back(subject_of(database, bug));
    }
  }
  return subjects;
}

History load_history(db::Database& database, std::span<const Subject> subjects) {
  History history;
  std::map<std::pair<std::string, std::string>, db::Time> times;
  for (const db::Replay& replay : db::list_replays(database)) {
    if (const auto outcome = from_name<Outcome>(replay.outcome))
      history[replay.name][replay.target] = *outcome;
    times[{replay.name, replay.target}] = replay.time;
  }
  for (const Subject& subject : subjects) {
    if (!subject.bug) continue;
    for (const auto& [target, check] : latest_checks(database, *subject.bug)) {
      const db::Time replayed = times[{subject.name, target}];
      const bool set_by_hand = check.status == Status::Fixed && check.outcome != name_of(Outcome::Pass);
      if (check.time > replayed || (set_by_hand && check.time == replayed)) {
        history[subject.name][target] = *outcome_of(check);
      }
    }
  }
  return history;
}

Change weigh_against_bug(const Replayed& result) {
  if (!fails_as_bug(result)) return result.change;
  if (result.subject->bug->status == Status::Fixed) return Change::Regressed;
  return result.change == Change::New ? Change::StillFailing : result.change;
}

void record(db::Database& database, std::span<const Replayed> results, Coverage coverage) {
  db::Transaction transaction(database);
  if (results.front().subject->bug) BugUpdate(database, results, coverage).apply();
  for (const Replayed& result : results) {
    if (result.change == Change::Untested) continue;
    db::set_replay(database,
                   {result.subject->name, result.label, std::string(name_of(result.judgement.outcome))});
  }
  transaction.commit();
}

}  // namespace clobber
