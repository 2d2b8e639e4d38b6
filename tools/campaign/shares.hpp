#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "db/findings.hpp"
#include "tools/triage/lab.hpp"

namespace clobber {

/// One source of tests on one target.
struct Arm {
  /// An index into the campaign's targets.
  size_t target = 0;
  db::Source source = db::Source::Generated;
  bool operator==(const Arm&) const = default;
};

/// Divides CPU time among arms by the new bugs that each has lately given for it. None is ever starved.
class Shares {
 public:
  /// `prior` scales the arm's share.
  void add(Arm arm, double prior);

  /// Of the arms that `is_open`, the one that is furthest behind its share.
  std::optional<Arm> pick(const std::function<bool(Arm)>& is_open) const;
  /// Time may be charged ahead and corrected later, by a negative amount if need be.
  void charge(Arm arm, Seconds cpu);
  void reward(Arm arm);

 private:
  struct Account {
    Arm arm;
    double prior = 1;
    /// Both fade as the arm is used.
    double bugs = 0;
    double seconds = 0;
    /// Its CPU time, each second divided by its weight at the time.
    double clock = 0;

    double yield() const;
  };
  Account* find(Arm arm);

  std::vector<Account> accounts_;
};

}  // namespace clobber
