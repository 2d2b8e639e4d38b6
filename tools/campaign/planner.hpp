#pragma once

#include <mutex>
#include <variant>

#include "tools/campaign/backlog.hpp"
#include "tools/campaign/settings.hpp"
#include "tools/campaign/spending.hpp"
#include "tools/campaign/steering.hpp"
#include "tools/triage/resolve.hpp"

namespace clobber {

namespace task {

/// Make a test and run it. With Source::User it is the corpus case `corpus_index`.
struct Test {
  Arm arm;
  Bias bias;
  /// For each of building and launching.
  Seconds deadline{};
  /// What the arm has been charged ahead.
  Seconds advance{};
  size_t corpus_index = 0;
  /// Whether the planner would like the case's constructs.
  bool wants_constructs = false;
};
/// Run a case that met its first deadline under the full limit.
struct FollowUp {
  Arm arm;
  db::Names features;
  Failure failure;
};
/// Try to show that a vague failure is none of its suspects.
struct Probe {
  Pending pending;
};
struct Resolve {
  Pending pending;
  Seconds budget{};
};
/// See that the target computes a trivial kernel.
struct Checkup {
  size_t target = 0;
};
/// Nothing to do until another job has finished.
struct Wait {};
struct Quit {};

}  // namespace task

using Task = std::variant<task::Test, task::FollowUp, task::Probe, task::Resolve, task::Checkup, task::Wait,
                          task::Quit>;

/// What a task used.
struct Cost {
  Seconds cpu{};
  Seconds drivers{};
  uint64_t builds = 0;
};

struct TestReport {
  enum class Fate : uint8_t {
    Ran,
    Slow,       ///< It met its first deadline.
    Discarded,  ///< The generator made a case that is not defined.
    Void,       ///< There was no test to run, or the campaign stopped.
  };
  Fate fate = Fate::Void;
  Outcome outcome = Outcome::Inconclusive;
  db::Names features;
  std::optional<Constructs> constructs;
  /// The driver's time for it, if the worker was warm.
  std::optional<Seconds> warm_cpu;
  bool lost_device = false;
};

struct Snapshot {
  db::Tallies tallies;
  Spending spending;
  /// Findings that wait for reduction, and those of them that are probably known bugs.
  size_t waiting = 0;
  size_t probable_duplicates = 0;
  unsigned reducing = 0;
  /// Targets that failed their last checkup.
  size_t paused = 0;
};

/// Decides what each job does next, from what all have reported. It runs nothing and stores nothing. Every
/// task that it gives out must be finished with the `finish` for its kind. Safe for any thread.
class Planner {
 public:
  Planner(const CampaignSettings& settings, const std::vector<db::SteeringState>& steering);

  /// `has_parents` says whether mutants can be made for a target. `stay_on` asks for a test on that target.
  Task next(const std::function<bool(size_t)>& has_parents, std::optional<size_t> stay_on = {});

  void finish(const task::Test& test, const TestReport& report, const Cost& cost);
  void finish(const task::FollowUp& follow_up, Outcome outcome, const Cost& cost);
  void finish(task::Probe probe, const std::vector<db::Id>& cleared, const Cost& cost);
  void finish(const task::Resolve& resolve, const Resolution& resolution, const Cost& cost);
  /// True if the target has changed between healthy and paused.
  bool finish(const task::Checkup& checkup, bool healthy, const Cost& cost);

  /// A failure has been put in a bug.
  void note_filed(Arm arm, const db::Names& features, const Filed& filed);
  /// Queues a finding. Returns one that had to go to make room.
  std::optional<db::Id> note_waiting(Pending pending);
  /// The same for one that this campaign has just found.
  std::optional<db::Id> note_found(Pending pending);
  void note_slow(task::FollowUp follow_up);
  void set_known(size_t target, std::vector<Exemplar> known);
  /// These bugs have been reduced, merged or set aside.
  void drop_bugs(const std::vector<db::Id>& bugs);

  /// With `by_feature`, also the tallies of each feature on each target.
  Snapshot snapshot(bool by_feature) const;
  db::SteeringState steering(size_t target) const;

 private:
  using Clock = std::chrono::steady_clock;
  enum class Health : uint8_t { Unknown, Fine, Paused };

  struct Lane {
    Steering steering;
    Health health = Health::Unknown;
    /// When a checkup is due; unset if none is, or one is running.
    std::optional<Clock::time_point> checkup = Clock::time_point();
    /// When it last passed a checkup or a test; unset if it never has.
    std::optional<Clock::time_point> worked;
    unsigned failed_checkups = 0;
    unsigned troubles_in_a_row = 0;
    /// The driver's time for a test, and ours for a whole reduction.
    Seconds typical{0.2};
    std::optional<Seconds> reduction;
    unsigned vague_in_hand = 0;
    size_t corpus_done = 0;
    std::optional<task::FollowUp> slow;
    /// How often each signature of a first deadline has been followed up.
    std::map<std::string, unsigned> followed;

    /// Gives it no more work until it has had a checkup.
    void suspect();
  };

  std::optional<Task> next_checkup();
  std::optional<Task> next_new_finding();
  std::optional<Task> next_doubtful_finding();
  std::optional<Task> next_hang();
  std::optional<Task> next_test(const std::function<bool(Arm)>& is_open);
  task::Resolve hand_out(Pending pending);

  bool may_reduce(const Pending& pending) const;
  Seconds expected_cost(const Pending& pending) const;
  /// The CPU time that is left at the pace so far; unset if there is no limit.
  std::optional<Seconds> cpu_left() const;
  bool is_testing_over() const;
  /// True if a paused target worked so lately that it may well come back, as a GPU does after a reset.
  bool awaits_recovery() const;
  /// True when the time that is left is needed for what has been found.
  bool is_endgame() const;

  void credit(Arm arm, const db::Names& features, const Filed& filed);
  void count(size_t target, const db::Names& features, const db::Tally& tally);
  /// Also ends the task.
  void pay(size_t target, Activity activity, const Cost& cost, const db::Names& features = {});

  const CampaignSettings& settings_;
  const Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  std::vector<Lane> lanes_;
  Shares shares_;
  Backlog backlog_;
  ConstructOrigins origins_;
  Spending spending_;
  /// The part of Activity::Duplicates that went on probes.
  Seconds probing_{};
  /// The part of Activity::Hangs that went on reductions.
  Seconds reducing_hangs_{};
  db::Tallies tallies_;
  uint64_t tests_given_ = 0;
  unsigned tasks_out_ = 0;
  unsigned reducing_ = 0;
  bool hang_in_hand_ = false;
};

}  // namespace clobber
