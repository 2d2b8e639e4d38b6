#pragma once

#include <string>

#include "oracle/evaluation.hpp"

namespace clobber {

/// The C definitions that describe launch number `index` to repro.c: its arrays, then `launch<index>`.
/// Results are checked against `reference`, if there is one.
std::string launch_definitions(size_t index, const Launch& launch, const ReferenceOutput* reference,
                               uint32_t sub_group_size);

}  // namespace clobber
