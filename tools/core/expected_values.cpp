#include "tools/core/expected_values.hpp"

#include "tools/core/examiner.hpp"

namespace clobber {

void state_expected(Analyser& analyser, const DeviceProfile& device, Failure& failure) {
  EvaluationOptions options{.device = device, .sub_group_sizes = failure.run.sub_group_sizes};
  // A compiler's failure needs no values, so they are not worth a long wait.
  if (failure.judgement.in_compiler) options.step_budget = first_look_steps;
  const Evaluation evaluation = analyser.evaluate(failure.test_case, options);
  if (!evaluation.defined()) return;
  if (const auto& wrong = failure.judgement.difference; wrong && wrong->where == Difference::Where::Element) {
    failure.test_case.launches.at(wrong->launch).arguments.at(wrong->argument).expected =
        evaluation.launches.at(wrong->launch).arguments.at(wrong->argument).bytes;
  }
  set_expected(failure.test_case, evaluation);
}

}  // namespace clobber
