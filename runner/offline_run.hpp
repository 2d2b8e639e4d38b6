#pragma once

#include "runner/worker.hpp"

namespace clobber {

/// Compiles the case with an offline target's command, which takes a new worker's place in its sandbox. The
/// result has no launches. A failure status is Refused, unless a signal or the log shows a crash; what a back
/// end says it does not support, or has no room for, is OutOfResources.
RunResult compile_offline(const Target& target, const Case& test_case, const RunOptions& options,
                          const std::shared_ptr<Unwinder>& unwinder);

/// Runs the target's command as it stands, and returns the file `answer` that it writes, up to any NUL; empty
/// if none.
std::string ask_offline(const Target& target, const std::string& answer, const RunOptions& options);

}  // namespace clobber
