#pragma once

#include <cstdint>
#include <vector>

namespace clobber::gen {

/// How a group may have used a shared array since the last barrier that covered it. Accesses in one and the
/// same mode cannot race.
struct Mode {
  enum class Kind : uint8_t {
    Fresh,   ///< Not at all.
    Owned,   ///< Each work-item uses only its own slot; `variant` says which slot that is.
    Read,    ///< Anyone reads any slot.
    Atomic,  ///< Anyone applies the commutative operation `variant` to any slot.
    Mixed,   ///< In ways that only a barrier can end.
  };
  Kind kind = Kind::Fresh;
  unsigned variant = 0;

  /// True if whatever is safe after `other` is safe after this.
  bool leads_to(const Mode& other) const {
    return kind == Kind::Fresh || *this == other || other.kind == Kind::Mixed;
  }
  bool operator==(const Mode&) const = default;
};

/// The mode that an access to a shared array needs.
struct Claim {
  size_t array = 0;
  Mode mode;
};

/// The mode of each of a kernel's shared arrays, at one point of the text.
using Phase = std::vector<Mode>;

/// Makes `phase` also cover a path on which `other` holds.
inline void merge(Phase& phase, const Phase& other) {
  for (size_t i = 0; i < phase.size() && i < other.size(); ++i) {
    if (other[i].leads_to(phase[i])) continue;
    phase[i] = phase[i].leads_to(other[i]) ? other[i] : Mode{Mode::Kind::Mixed};
  }
}

}  // namespace clobber::gen
