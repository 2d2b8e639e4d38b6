#pragma once

#include <span>

#include "db/findings.hpp"
#include "tools/triage/constructs.hpp"

namespace clobber {

/// A reduced vague failure, as its bug's other findings are compared with it.
struct Exemplar {
  db::Id bug = 0;
  /// The targets that have it: its own, and the other versions of its driver that it was seen to affect.
  db::Names targets;
  Constructs constructs;
  db::Names cures;
  /// See `family_of`.
  std::string family;
  /// The signature, if the driver refused the case with an error code.
  std::string refusal;
};

/// Failures of different families never share a bug. Whatever a kernel does wrong as it runs is one family,
/// since one miscompilation may give a wrong result, a crash or a hang; any other signature is a family of
/// its own.
std::string family_of(const db::Finding& finding);

/// Whether some switches cure both, and the same ones, and they affect the same targets.
bool cured_alike(const Exemplar& a, const Exemplar& b);

/// The share of `part`, by weight, that `whole` has too.
double coverage(const Constructs& part, const Constructs& whole);

/// From 0 to 1: how much two reduced vague failures look like one cause. Reduction ends in different places,
/// so this forgives constructs that say little, and one case holding the other's with some more.
double likeness(const Exemplar& a, const Exemplar& b);

/// Whether two crashes with different signatures are so alike in all else that they have one cause.
bool are_kindred(const Exemplar& a, const Exemplar& b);

/// Adds, for each bug with several, one with only the constructs that they all have: what the bug really
/// needs.
std::vector<Exemplar> with_essences(std::vector<Exemplar> known);

/// The one of `known` that is most like `found`, if it is like enough to share its bug.
const Exemplar* closest(std::span<const Exemplar> known, const Exemplar& found);

/// The ones that might explain the failure of a case that is not reduced: it has what they need.
std::vector<Exemplar> possible_causes(std::span<const Exemplar> known, const std::string& family,
                                      const Constructs& constructs);

}  // namespace clobber
