#include "tools/triage/rebucket.hpp"

#include <algorithm>
#include <map>

#include "oracle/signature.hpp"
#include "tools/triage/filing.hpp"
#include "tools/triage/kindred.hpp"

namespace clobber {
namespace {

class Rebucketer {
 public:
  Rebucketer(db::Database& database, Analyser& analyser) : database_(database), analyser_(analyser) {}

  RebucketSummary run() {
    // Each bug's best finding goes first, so that it is the one that keeps the id.
    const std::vector<db::Bug> bugs = db::list_bugs(database_);
    for (const db::Bug& bug : bugs) {
      if (bug.finding) place_best(bug, refresh(db::get_finding(database_, *bug.finding)));
    }
    for (const db::Bug& bug : bugs) {
      db::FindingFilter filter{.bug = bug.id};
      for (auto page = db::list_findings(database_, filter); !page.empty();
           page = db::list_findings(database_, filter)) {
        for (const db::Finding& finding : page) {
          if (finding.id != bug.finding) place_other(bug, refresh(finding));
        }
        filter.after = page.back().id;
      }
    }
    return summary_;
  }

 private:
  struct Evidence {
    db::Finding finding;
    db::Build build;
    Failure failure;
    bool vague = false;
    /// False if there is nothing to go by: unreadable evidence, or a vague failure that was never reduced.
    bool telling = false;
  };

  Evidence refresh(db::Finding finding) {
    ++summary_.findings;
    const db::FindingCase texts = db::get_case(database_, finding.id);
    const auto run = parse_evidence(texts.best_evidence());
    const auto outcome = from_name<Outcome>(finding.outcome);
    finding.rules = signature_rules_version;
    Evidence evidence{.build = db::get_build(database_, finding.build)};
    if (run && outcome) {
      evidence.failure = stored_failure(finding, texts);
      evidence.vague = is_vague(*outcome, *run);
      evidence.telling = !evidence.vague || finding.state == db::FindingState::Reduced;
      if (outcome != Outcome::Wrong) finding.signature = failure_signature(*run).signature;
      if (!evidence.vague) {
        finding.constructs.clear();
      } else if (evidence.telling) {
        // A case that compiles only with its own target's extensions keeps the constructs that it had.
        Constructs constructs = find_constructs(evidence.failure.test_case, analyser_);
        if (!constructs.empty()) finding.constructs = std::move(constructs);
      }
    }
    db::update_finding(database_, finding);
    evidence.finding = std::move(finding);
    return evidence;
  }

  /// The bug, of those placed so far, that the evidence belongs to.
  std::optional<db::Id> home_of(const Evidence& evidence) {
    const std::string& target = evidence.build.target;
    if (evidence.vague) {
      std::vector<Exemplar> known;
      std::ranges::copy_if(exemplars_[evidence.build.platform], std::back_inserter(known),
                           [&](const Exemplar& e) { return std::ranges::count(e.targets, target); });
      const Exemplar* like = closest(known, exemplar_of(evidence.finding, target));
      return like ? std::optional(like->bug) : std::nullopt;
    }
    const auto found = signatures_.find({target, evidence.finding.signature});
    return found == signatures_.end() ? std::nullopt : std::optional(found->second);
  }

  void remember(const Evidence& evidence, db::Id bug) {
    const std::string& target = evidence.build.target;
    if (evidence.vague) {
      exemplars_[evidence.build.platform].emplace_back(exemplar_of(evidence.finding, target)).bug = bug;
    } else if (signatures_.try_emplace({target, evidence.finding.signature}, bug).second) {
      db::set_signature(database_, target, evidence.finding.signature, bug);
    }
  }

  void place_best(db::Bug bug, const Evidence& evidence) {
    if (!evidence.telling) return;
    const db::Bug fresh = bug_for(evidence.build, evidence.finding, evidence.failure);
    bug.signature = fresh.signature;
    bug.title = fresh.title;
    db::update_bug(database_, bug);
    const auto home = home_of(evidence);
    if (home ? !evidence.finding.pinned && merge_automatically(database_, bug.id, *home)
             : join_kindred_crash(database_, analyser_, bug.id))
      ++summary_.merged_bugs;
    remember(evidence, bug.id);
  }

  void place_other(const db::Bug& bug, const Evidence& evidence) {
    if (!evidence.telling || evidence.finding.pinned) return;
    // A finding on another version of the driver joined through a run, which no rule can undo.
    const bool visitor = evidence.build.target != bug.target;
    db::Id home = home_of(evidence).value_or(visitor ? bug.id : 0);
    if (home == 0) {
      db::Bug fresh = bug_for(evidence.build, evidence.finding, evidence.failure);
      if (db::find_bug(database_, fresh.key)) fresh.key = db::random_key();
      home = db::add_bug(database_, fresh);
      ++summary_.new_bugs;
      queue_reduction(evidence.finding);
    }
    remember(evidence, home);
    if (original_of(database_, home) == original_of(database_, bug.id)) return;
    db::move_finding(database_, evidence.finding.id, home, db::Author::Clobber);
    ++summary_.moved;
  }

  /// A duplicate that starts a bug of its own has its reduction ahead of it.
  void queue_reduction(db::Finding finding) {
    if (finding.state != db::FindingState::Duplicate) return;
    finding.state = db::FindingState::Waiting;
    db::update_finding(database_, finding);
  }

  db::Database& database_;
  Analyser& analyser_;
  /// By target and signature.
  std::map<std::pair<std::string, std::string>, db::Id> signatures_;
  /// By platform.
  std::map<std::string, std::vector<Exemplar>> exemplars_;
  RebucketSummary summary_;
};

}  // namespace

RebucketSummary rebucket(db::Database& database, Analyser& analyser) {
  db::Transaction transaction(database);
  const RebucketSummary summary = Rebucketer(database, analyser).run();
  transaction.commit();
  return summary;
}

bool needs_rebucketing(db::Database& database) {
  return std::ranges::any_of(db::list_bugs(database), [&](const db::Bug& bug) {
    return bug.finding && db::get_finding(database, *bug.finding).rules != signature_rules_version;
  });
}

}  // namespace clobber
