#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corpus/kernel_signature.hpp"
#include "oracle/evaluation.hpp"
#include "oracle/syntax.hpp"

namespace clobber {

/// Everything that needs Clang. The work is done in a helper process that starts on first use and stays
/// warm, so source that crashes or hangs Clang costs an answer and never the caller. One thread at a time.
class Analyser {
 public:
  Analyser();
  ~Analyser();
  Analyser(Analyser&&) noexcept;
  Analyser& operator=(Analyser&&) noexcept;

  /// The CPU time that its helper processes have used so far.
  std::chrono::microseconds cpu() const;

  /// Polled during a long request. When it returns true the request is given up, as Unsupported or unset.
  void interrupt_when(std::function<bool()> condition);

  /// Runs every launch on the reference evaluator. A case with no launches is only compiled.
  Evaluation evaluate(const Case& test_case, const EvaluationOptions& options = {});

  /// The program's kernels in source order; unset if it does not compile.
  std::optional<std::vector<KernelSignature>> kernels(const Case& test_case,
                                                      const DeviceProfile& device = generic_device());

  /// Unset if the program does not compile.
  std::optional<SyntaxTree> syntax(const Case& test_case, const DeviceProfile& device = generic_device());

  /// The source with its includes, macros and conditions resolved as on the device, and no comments. OpenCL's
  /// own macros stay by name, and pragmas stay. Unset if the preprocessor fails.
  std::optional<std::string> preprocess(const Case& test_case,
                                        const DeviceProfile& device = generic_device());

  /// The source, valid or not, laid out by clang-format.
  std::string format(const std::string& source);

 private:
  class Process;
  std::unique_ptr<Process> process_;
};

}  // namespace clobber
