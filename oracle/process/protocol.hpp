#pragma once

// What an Analyser asks of its helper process. Each request names the type of its reply.

#include <variant>

#include "corpus/kernel_signature.hpp"
#include "oracle/evaluation.hpp"
#include "oracle/syntax.hpp"

namespace clobber::analysis {

/// The helper ends with this status when source is past a limit. It has then printed the line and a message.
constexpr int over_limit_status = 4;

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

struct ReadSyntax {
  using Reply = std::optional<SyntaxTree>;
  Case test_case;
  DeviceProfile device;
};

struct Preprocess {
  using Reply = std::optional<std::string>;
  Case test_case;
  DeviceProfile device;
};

struct Format {
  using Reply = std::string;
  Case test_case;
};

using Request = std::variant<Evaluate, ListKernels, ReadSyntax, Preprocess, Format>;

}  // namespace clobber::analysis
