// Any log, and any stored evidence, gets a printable signature that storing it again does not change.

#include <algorithm>
#include <csignal>

#include "oracle/signature.hpp"
#include "tests/fuzz/harness.hpp"

namespace {

void check(const clobber::RunResult& run) {
  using namespace clobber;
  const FailureSignature found = failure_signature(run);
  testing::require(
      std::ranges::all_of(found.signature + found.title, [](char c) { return c >= ' ' && c <= '~'; }),
      "signatures and titles are printable");
  const auto stored = parse_evidence(format_evidence(run));
  testing::require(stored && failure_signature(*stored).signature == found.signature,
                   "stored evidence has the same signature");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clobber;
  const std::string text(testing::as_text(data, size));
  if (const auto run = parse_evidence(text)) check(*run);
  check({.ending = Ending::Signalled, .stage = Stage::Launch, .code = SIGABRT, .log = text});
  check({.ending = Ending::Refused, .stage = Stage::Build, .build_log = text});
  return 0;
}
