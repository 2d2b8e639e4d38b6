#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/device.hpp"

namespace clobber {

enum class Verdict : uint8_t {
  Defined,
  Undefined,    ///< Also: differs between conforming devices.
  Mismatch,     ///< Defined, but the file expects other values.
  Invalid,      ///< Does not compile, or its launches do not fit its kernels.
  Unsupported,  ///< The evaluator cannot tell.
};
constexpr auto names_of(Verdict) {
  return names("defined", "undefined", "mismatch", "invalid", "unsupported");
}

enum class ProblemKind : uint8_t {
  None,
  // With Verdict::Undefined.
  Race,
  BarrierDivergence,
  OrderDependence,
  WaitsOnOtherGroup,
  OutOfBounds,
  NullPointer,
  DanglingPointer,
  MisalignedPointer,
  PointerMisuse,
  Uninitialised,
  SignedOverflow,
  DivisionByZero,
  Unsequenced,
  Domain,
  Sampler,
  PointerInArgument,
  FloatLatitude,
  ImplementationDefined,
  MissingReturn,
  Unreachable,
  Recursion,
  ReadOnly,
  // With Verdict::Mismatch.
  WrongExpectation,
  // With Verdict::Invalid.
  CompileError,
  BadLaunch,
  // With Verdict::Unsupported.
  NotModelled,
  StepBudget,
  MemoryBudget,
  FrontEndCrash,
  FrontEndHang,
};
constexpr auto names_of(ProblemKind) {
  return names("", "race", "barrier-divergence", "order-dependence", "waits-on-other-group", "out-of-bounds",
               "null-pointer", "dangling-pointer", "misaligned-pointer", "pointer-misuse", "uninitialised",
               "signed-overflow", "division-by-zero", "unsequenced", "domain", "sampler",
               "pointer-in-argument", "float-latitude", "implementation-defined", "missing-return",
               "unreachable", "recursion", "read-only", "wrong-expectation", "compile-error", "bad-launch",
               "not-modelled", "step-budget", "memory-budget", "front-end-crash", "front-end-hang");
}

/// A place in the source that has a part in a problem.
struct Site {
  /// What happened there: "write by work-item (3,0,0) of group (0,0,0)".
  std::string label;
  std::string file;
  /// In the file, header included; from 1.
  unsigned line = 0;
  unsigned column = 0;
  std::string excerpt;
};

struct Problem {
  ProblemKind kind = ProblemKind::None;
  std::string message;
  /// The main site first.
  std::vector<Site> sites;
  /// The launch that met it.
  std::optional<unsigned> launch;
  /// The kernel argument whose memory it concerns.
  std::optional<unsigned> argument;
};

/// A result that conforming devices may give differently: floating point, or within a file's tolerance.
struct Latitude {
  /// In bytes from the buffer's start.
  uint64_t offset = 0;
  Scalar scalar = Scalar::Float;
  /// Any value from `low` to `high`; none if `low > high`.
  double low = 0;
  double high = 0;
  /// Or any NaN.
  bool nan = false;
};

/// What a buffer or image must hold after a launch.
struct ReferenceBuffer {
  /// Empty for an argument that is not a buffer or an image.
  Bytes bytes;
  /// Empty, or one for each byte: non-zero where any value is right (padding, or memory never written).
  Bytes unspecified;
  /// By rising offset. These replace the comparison with `bytes`.
  std::vector<Latitude> latitudes;
};

struct ReferenceOutput {
  /// One for each argument.
  std::vector<ReferenceBuffer> arguments;
  /// What printf writes, in one of the allowed orders; unset if devices may differ in more than order.
  std::optional<std::string> printed;
};

/// Byte offsets into `Case::source`; `end` is one past the last byte.
struct SourceSpan {
  uint32_t begin = 0;
  uint32_t end = 0;
  auto operator<=>(const SourceSpan&) const = default;
};

/// What the launches did, for code of the case's own file. Code from a macro has the span of the macro's use.
struct Trace {
  struct Statement {
    /// Clang's range, which leaves out the `;` of an expression statement or a jump.
    SourceSpan span;
    /// Over all work-items and launches.
    uint64_t executions = 0;
  };
  struct Value {
    SourceSpan span;
    /// The first value that it had, as an OpenCL C expression of the same type.
    std::string literal;
    /// True if it never had another.
    bool constant = false;
  };
  /// Every statement of every function that a launched kernel may call.
  std::vector<Statement> statements;
  /// Scalar and vector expressions that were evaluated, reads of variables included.
  std::vector<Value> values;
};

struct EvaluationOptions {
  DeviceProfile device = generic_device();
  /// For each launch; where missing or 0, a default is used.
  std::vector<uint32_t> sub_group_sizes;
  /// Machine instructions for each launch, over all its work-items.
  uint64_t step_budget = 4'000'000'000;
  bool trace = false;
};

struct Evaluation {
  Verdict verdict = Verdict::Defined;
  Problem problem;
  /// One for each launch if the verdict is Defined or Mismatch.
  std::vector<ReferenceOutput> launches;
  /// Clang's warnings, a line each.
  std::vector<std::string> warnings;
  /// Machine instructions run, over all launches: a measure of how long a device may take.
  uint64_t steps = 0;
  /// The most `local` and `constant` memory that a launch needs, and `private` memory for one work-item.
  uint64_t local_memory = 0;
  uint64_t constant_memory = 0;
  uint64_t private_memory = 0;
  /// True if the results hold only at the sub-group sizes that were assumed.
  bool uses_sub_groups = false;
  /// The first thing in the source that Clang allows and the standard does not, so that a driver may refuse
  /// it.
  std::string nonstandard;
  /// Why a correct driver might compute something else, although no check failed; normally empty.
  std::string caveat;
  /// Filled if it was asked for, as far as the launches got.
  Trace trace;

  /// True if the kernel is well-defined, whatever the file expects.
  bool defined() const { return verdict == Verdict::Defined || verdict == Verdict::Mismatch; }
};

}  // namespace clobber
