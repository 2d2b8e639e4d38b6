#include "oracle/analyser.hpp"

#include <fmt/format.h>

#include <csignal>

#include "corpus/files.hpp"
#include "corpus/text.hpp"
#include "corpus/wire.hpp"
#include "oracle/process/protocol.hpp"
#include "runner/child.hpp"

namespace clobber {

class Analyser::Process {
 public:
  /// Unset if the helper died, and `failure` then says how.
  template <class Request>
  std::optional<typename Request::Reply> ask(Request request) {
    if (!child_) child_.emplace(ChildCommand{.program = sibling_program("clobber-analyser")});
    child_->send(wire::encode(analysis::Request(std::move(request))));
    Received received;
    do {
      received = child_->receive(std::chrono::steady_clock::now() + std::chrono::milliseconds(50));
    } while (received.reception == Reception::TimedOut && !(interrupted && interrupted()));
    if (received.reception == Reception::Message)
      return wire::decode<typename Request::Reply>(received.message);
    failure = received.reception == Reception::TimedOut
                  ? Problem{ProblemKind::StepBudget, "the evaluation was interrupted"}
                  : cause_of_death();
    child_->stop();
    spent_ += child_->cpu();
    child_.reset();
    return std::nullopt;
  }

  std::chrono::microseconds cpu() const { return child_ ? spent_ + child_->cpu() : spent_; }

  Problem failure;
  std::function<bool()> interrupted;

 private:
  Problem cause_of_death() {
    const ChildEnd end = child_->stop();
    const std::string output = child_->take_output();
    if (end.kind == ChildEnd::Kind::Exited && end.code == analysis::over_limit_status) {
      const size_t space = output.find(' ');
      const auto line = static_cast<unsigned>(parse_unsigned(output.substr(0, space)).value_or(0));
      return {ProblemKind::MemoryBudget, output.substr(space + 1), {Site{.line = line}}};
    }
    if (end.kind == ChildEnd::Kind::Exited) {
      throw std::runtime_error(
          fmt::format("clobber-analyser ended with status {}: {}", end.code, trim(output)));
    }
    if (end.code == SIGXCPU) return {ProblemKind::FrontEndHang, "Clang did not finish reading the source"};
    if (end.code == SIGKILL || output.find("out of memory") != std::string::npos ||
        output.find("bad_alloc") != std::string::npos) {
      return {ProblemKind::MemoryBudget, "the evaluator ran out of memory"};
    }
    return {ProblemKind::FrontEndCrash,
            fmt::format("the evaluator's Clang died of SIG{}", sigabbrev_np(end.code))};
  }

  std::optional<Child> child_;
  /// By helpers that have ended.
  std::chrono::microseconds spent_{};
};

Analyser::Analyser() : process_(std::make_unique<Process>()) {}
Analyser::~Analyser() = default;
Analyser::Analyser(Analyser&&) noexcept = default;
Analyser& Analyser::operator=(Analyser&&) noexcept = default;

std::chrono::microseconds Analyser::cpu() const { return process_->cpu(); }

void Analyser::interrupt_when(std::function<bool()> condition) {
  process_->interrupted = std::move(condition);
}

Evaluation Analyser::evaluate(const Case& test_case, const EvaluationOptions& options) {
  auto evaluation = process_->ask(analysis::Evaluate{test_case, options});
  return evaluation ? std::move(*evaluation)
                    : Evaluation{.verdict = Verdict::Unsupported, .problem = process_->failure};
}

std::optional<std::vector<KernelSignature>> Analyser::kernels(const Case& test_case,
                                                              const DeviceProfile& device) {
  return process_->ask(analysis::ListKernels{test_case, device}).value_or(std::nullopt);
}

std::optional<SyntaxTree> Analyser::syntax(const Case& test_case, const DeviceProfile& device) {
  return process_->ask(analysis::ReadSyntax{test_case, device}).value_or(std::nullopt);
}

std::optional<std::string> Analyser::preprocess(const Case& test_case, const DeviceProfile& device) {
  return process_->ask(analysis::Preprocess{test_case, device}).value_or(std::nullopt);
}

std::string Analyser::format(const std::string& source) {
  return process_->ask(analysis::Format{{.source = source}}).value_or(source);
}

}  // namespace clobber
