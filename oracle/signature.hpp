#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/result.hpp"

namespace clobber {

/// Raised whenever the same evidence may give another signature, so that stored buckets can be rebuilt.
constexpr unsigned signature_rules_version = 5;

/// Where a crash or hang happened. Compilation is lazy, so the stage alone does not say.
enum class Culprit : uint8_t {
  Compiler,  ///< On evidence: a bug whatever the source means.
  Kernel,    ///< In the kernel's own code.
  Unknown,   ///< In the driver's run time, or no stack tells. The kernel may have caused it.
};
constexpr auto names_of(Culprit) { return names("compiler", "kernel", "unknown"); }

struct FailureSignature {
  /// The same for one cause on one driver build, whatever the kernel's names and the load addresses.
  std::string signature;
  /// One line for a person, to follow "PoCL 3.1: ". Printable ASCII, as is the signature.
  std::string title;
  Culprit culprit = Culprit::Unknown;
  /// Unrelated bugs share this signature, so like wrong results they must be told apart after reduction.
  /// Every failure in a kernel's own code is vague, and so is rusticl's panic on any error in SPIR-V.
  bool vague = false;
};

/// For a run that ended as Signalled, Exited, Faulted, TimedOut or Refused; any other gives empty texts.
FailureSignature failure_signature(const RunResult& run);

/// A run as text, for storing and for people: all that `failure_signature` reads, and the launches' results.
/// Buffers over 16 KiB, or past 256 KiB in all, are left empty, and printed text is cut at 16 KiB.
std::string format_evidence(const RunResult& run);
/// A run with the same signature as the one that was formatted; unset if the text is not evidence.
std::optional<RunResult> parse_evidence(std::string_view text);

}  // namespace clobber
