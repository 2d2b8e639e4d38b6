#pragma once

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
  /// A pointer to `const` or `constant` memory, or a `read_only` image.
  bool read_only = false;
};

struct KernelSignature {
  std::string name;
  std::vector<Parameter> parameters;
  /// From `reqd_work_group_size`.
  std::optional<Size3> required_group_size;
};

}  // namespace clobber
