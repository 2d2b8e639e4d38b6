#pragma once

#include <csignal>

#include "oracle/signature.hpp"
#include "tools/triage/lab.hpp"

namespace clobber::testing {

/// A compiler's failed assertion, on an empty kernel.
inline Failure abort_with(const std::string& condition) {
  const RunResult run{.ending = Ending::Signalled,
                      .stage = Stage::Build,
                      .code = SIGABRT,
                      .log = "worker: pass.cc:10: void run(): Assertion `" + condition + "' failed.\n"};
  return {{.source = "kernel void k() {}\n"},
          {.outcome = Outcome::Crash, .stage = run.stage, .signature = failure_signature(run).signature},
          run};
}

}  // namespace clobber::testing
