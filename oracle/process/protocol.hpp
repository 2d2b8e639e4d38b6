#pragma once

// What an Analyser asks of its helper process. Each request names the type of its reply.

#include <variant>

#include "corpus/kernel_signature.hpp"
#include "oracle/evaluation.hpp"

namespace clobber::analysis {

struct Evaluate {
  using Reply = Evaluation;
  Case test_case;
  EvaluationOptions options;
};

struct ListKernels {
  using Reply = std::optional<std::vector<KernelSignature>>;
  Case test_case;
  DeviceProfile device;
};

using Request = std::variant<Evaluate, ListKernels>;

}  // namespace clobber::analysis
