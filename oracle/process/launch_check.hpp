#pragma once

#include "corpus/kernel_signature.hpp"
#include "oracle/evaluation.hpp"

namespace clobber {

/// What keeps a launch from being made at all, such as a missing argument; of kind None if nothing does.
Problem check_launches(const Case& test_case, const std::vector<KernelSignature>& kernels);

}  // namespace clobber
