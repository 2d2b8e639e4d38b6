#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corpus/case.hpp"

namespace clobber {

struct Parameter {
  std::string name;
  /// As written: "global const uint *".
  std::string declared_type;
  /// What a launch must pass; never Null.
  ArgumentKind kind = ArgumentKind::Value;
  /// The value's or the pointee's type; uchar for a struct or void.
  ElementType type;
  /// Bytes in the value, or in one pointee.
  uint64_t size = 0;
  /// The value or the pointee is a struct or a union.
  bool aggregate = false;
};

struct KernelSignature {
  std::string name;
  std::vector<Parameter> parameters;
  /// From `reqd_work_group_size`.
  std::optional<Size3> required_group_size;
};

/// Gives a program's kernels in source order; unset if it does not compile.
using KernelLookup = std::function<std::optional<std::vector<KernelSignature>>(const Case&)>;

}  // namespace clobber
