// The generator's table says which outcomes are forbidden, and the evaluator's model judges that
// independently.

#include <gmock/gmock.h>

#include <algorithm>

#include "generator/generator.hpp"
#include "generator/litmus/shapes.hpp"
#include "oracle/analyser.hpp"
#include "oracle/judge.hpp"

namespace clobber {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

/// A test of this shape, with one launch, and one group if that holds whole instances.
Case litmus(const gen::LitmusShape& shape, std::vector<std::string> with,
            const std::vector<std::string>& without = {}) {
  with.emplace_back(gen::feature_table.at(shape.family.index).name);
  for (uint64_t seed = 0;; ++seed) {
    Case made =
        generate({.seed = seed, .device = generic_device(), .with = with, .without = without}).test_case;
    made.launches.resize(1);
    if (Launch& launch = made.launches[0]; !made.note("env")) {
      launch.global = *launch.local;
      Argument& verdicts = launch.arguments.back();
      verdicts.count = launch.global[0];
      verdicts.input.resize(verdicts.size());
    }
    if (made.source.find("test " + std::string(shape.name) + ":") != std::string::npos) return made;
  }
}

Case replaced(Case test_case, std::string_view old, std::string_view with) {
  for (size_t at = 0; (at = test_case.source.find(old, at)) != std::string::npos; at += with.size())
    test_case.source.replace(at, old.size(), with);
  return test_case;
}

class Litmus : public ::testing::Test {
 protected:
  std::string_view fault_of(const Case& test_case) {
    return name_of(analyser_.evaluate(test_case).problem.kind);
  }

  void expect_nothing_forbidden(const Case& test_case) {
    const Evaluation evaluation = analyser_.evaluate(test_case);
    ASSERT_EQ(name_of(evaluation.verdict), "defined") << evaluation.problem.message << "\n"
                                                      << test_case.source;
    EXPECT_EQ(evaluation.caveat, "") << test_case.source;
    EXPECT_THAT(evaluation.launches[0].arguments.back().bytes, Each(0)) << test_case.source;
  }

  Analyser analyser_;
};

TEST_F(Litmus, NoAllowedExecutionShowsAForbiddenOutcome) {
  for (const gen::LitmusShape& shape : gen::litmus_shapes) {
    expect_nothing_forbidden(litmus(shape, {"litmus-across-groups"}, {"litmus-fences"}));
    const bool fenced =
        shape.ordering == gen::Ordering::ReleaseAcquire || shape.ordering == gen::Ordering::Sequential;
    expect_nothing_forbidden(litmus(shape, {"litmus-local", fenced ? "litmus-fences" : "litmus-stress"}));
  }
}

TEST_F(Litmus, WithWeakerOrdersTheOutcomeIsAllowedAndReachesTheOutput) {
  for (const gen::LitmusShape& shape : gen::litmus_shapes) {
    if (shape.ordering == gen::Ordering::None) continue;
    Case weak = litmus(shape, {}, {"litmus-fences", "litmus-across-groups"});
    for (const char* order : {"order_release", "order_seq_cst"})
      weak = replaced(weak, order, "order_relaxed");
    EXPECT_EQ(fault_of(weak), "order-dependence") << weak.source;
  }
}

TEST_F(Litmus, AWorkItemThatSawAForbiddenOutcomeIsAWrongResult) {
  const Case test_case = litmus(gen::litmus_shapes[0], {});
  const Evaluation evaluation = analyser_.evaluate(test_case);
  RunResult run{.launches = {{}}};
  for (const ReferenceBuffer& buffer : evaluation.launches.at(0).arguments)
    run.launches[0].arguments.push_back({buffer.bytes});
  const Target target{.profile = generic_device()};
  EXPECT_EQ(judge(analyser_, test_case, evaluation, target, run).outcome, Outcome::Pass);
  run.launches[0].arguments.back().bytes[40] = 1;
  EXPECT_EQ(judge(analyser_, test_case, evaluation, target, run).outcome, Outcome::Wrong);
}

TEST_F(Litmus, KeepsToWhatTheDeviceClaimsAndAsksForThreads) {
  GenerationRequest request{.device = portable_device({"litmus"}), .with = {"litmus"}};
  for (; request.seed < 100; ++request.seed) {
    const GeneratedCase generated = generate(request);
    ASSERT_THAT(generated.test_case.source, Not(HasSubstr("seq_cst")));
    ASSERT_EQ(generated.test_case.note("env").has_value(),
              std::ranges::count(generated.features, "litmus-across-groups") != 0);
  }
}

}  // namespace
}  // namespace clobber
