#pragma once

#include <functional>
#include <string>
#include <vector>

#include "oracle/evaluation.hpp"

namespace clobber {

/// Replaces one or more whole tokens.
struct Splice {
  SourceSpan span;
  std::string text;
};

/// One way to make a case smaller. It need not leave the case valid: the search checks that.
struct Edit {
  /// The code that it is about. Edits with one subject are alternatives and are never combined.
  SourceSpan subject;
  std::vector<Splice> splices;
  /// Scales the pass's chance of losing the failure, where the pass knows more about this edit.
  double risk = 1;
  /// Changes the rest of the case. So that edits can be combined, it drops a launch by clearing its `kernel`
  /// and an argument by setting its `count` to 0.
  std::function<void(Case&)> change;
  /// For an edit with no splices, in place of `subject`; `choice` tells its alternatives apart.
  std::string topic;
  uint64_t choice = 0;
};

using Edits = std::vector<Edit>;

}  // namespace clobber
