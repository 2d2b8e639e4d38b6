#pragma once

#include "tools/triage/investigate.hpp"

namespace clobber {

/// For a failure that did not repeat by itself: replays the builds that came before it, `run.history`, in
/// fresh workers, and keeps only those that it needs. The failure that is returned has them in its case
/// (corpus/earlier_builds.hpp), and has then repeated every time. Unset if the builds do not bring it back,
/// or if such searches have had their share of the lab's time.
std::optional<Confirmation> confirm_after_history(Lab& lab, const Target& target, const Failure& failure);

}  // namespace clobber
