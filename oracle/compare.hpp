#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/evaluation.hpp"
#include "runner/result.hpp"

namespace clobber {

/// The first place where a run's output is not what it should be.
struct Difference {
  enum class Where : uint8_t { Element, Guard, Printed };
  Where where = Where::Element;
  unsigned launch = 0;
  unsigned argument = 0;
  /// In elements of the argument's type; for a guard, in bytes from the buffer's start.
  int64_t index = 0;
  unsigned lane = 0;
  std::string expected;
  std::string actual;
  /// How many scalars of this argument differ.
  uint64_t count = 0;

  /// "launch 0, argument 1, element 7".
  std::string place() const;
  /// "launch 0, argument 1, element 7: expected 0x2, got 0x3 (and 5 more)".
  std::string describe() const;
};

/// Compares whole buffers, guards and printed text with the reference, within its latitude.
std::optional<Difference> compare(const Case& test_case, const std::vector<ReferenceOutput>& reference,
                                  const std::vector<LaunchOutput>& actual);

/// The first place where no one output satisfies both references; `expected` is the first one's value.
std::optional<Difference> contradiction(const Case& test_case, const std::vector<ReferenceOutput>& first,
                                        const std::vector<ReferenceOutput>& second);

/// A run's output as a reference, for comparing it with another's: any NaN stands for any other.
std::vector<ReferenceOutput> as_reference(const std::vector<LaunchOutput>& outputs);

/// The file's own expected values and tolerances, as a reference that leaves everything else unspecified.
std::vector<ReferenceOutput> stated_reference(const Case& test_case);

/// Sets each writable argument's expected values and tolerance from an evaluation that is `defined()`.
void set_expected(Case& test_case, const Evaluation& evaluation);

}  // namespace clobber
