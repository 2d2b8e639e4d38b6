#pragma once

#include <functional>
#include <list>
#include <map>

#include "tools/campaign/shares.hpp"
#include "tools/triage/likeness.hpp"

namespace clobber {

/// A stored finding that waits for reduction.
struct Pending {
  db::Id finding = 0;
  Arm arm;
  /// Unset for a vague failure.
  std::optional<db::Id> bug;
  Outcome outcome = Outcome::Wrong;
  db::Names features;
  /// Bytes of source.
  size_t size = 0;
  /// Of a vague failure.
  std::string family;
  Constructs constructs;
  /// The known bugs that it may be.
  std::vector<Exemplar> suspects;
  /// Those that experiments have shown it is not, and whether the suspects have been put to them.
  std::vector<db::Id> cleared;
  bool probed = false;
  /// Kept where it saves a run.
  std::optional<Failure> failure;
  /// Of a vague failure: the builds that came before it, in case it does not repeat without them.
  BuildHistory history;
};

/// The findings that wait, ranked by how likely each is to be new.
class Backlog {
 public:
  /// For each target.
  static constexpr size_t most_vague = 30;

  /// Returns the finding that had to go to make room, if one did.
  std::optional<db::Id> add(Pending pending);
  /// Returns one that was taken.
  void put_back(Pending pending);
  /// Removes and returns the one with the highest positive score.
  std::optional<Pending> take(const std::function<double(const Pending&)>& score);
  /// Forgets the findings of bugs that need no reduction any more.
  void drop_bugs(const std::vector<db::Id>& bugs);

  /// Replaces what is known of the target's vague failures.
  void set_known(size_t target, std::vector<Exemplar> known);
  /// The known bugs that may explain it.
  std::vector<Exemplar> suspects_of(const Pending& pending) const;
  /// A reduction has ended in this known bug, so those that look like it are even less likely to be new.
  void note_duplicate(db::Id bug) { ++duplicates_[bug]; }

  /// 1 if no known bug may explain it, else at most a half.
  double novelty(const Pending& pending) const;
  const std::list<Pending>& items() const { return items_; }

 private:
  std::list<Pending> items_;
  std::map<size_t, std::vector<Exemplar>> known_;
  std::map<db::Id, unsigned> duplicates_;
};

}  // namespace clobber
