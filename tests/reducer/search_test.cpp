#include "reducer/search.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "corpus/case_file.hpp"
#include "tests/reducer/support.hpp"

namespace clobber::testing {
namespace {

using ::testing::HasSubstr;

/// Thousands of tokens in which one function calls `popcount` and another divides.
Case haystack() {
  std::string source;
  std::string calls;
  for (int f = 0; f < 20; ++f) {
    source += fmt::format("uint f{}(uint a, uint b) {{\n", f);
    for (int i = 0; i < 6; ++i)
      source += fmt::format("  if (a & {0}u) a += b * {1}u; else b ^= a >> {0};\n", i + 1, f);
    if (f == 7) source += "  a += popcount(b);\n";
    if (f == 15) source += "  uint d = b | 1u;\n  b = a / d;\n";
    source += "  return a ^ b;\n}\n";
    calls += fmt::format("  x = f{}(x, in[g]);\n", f);
  }
  return with_launch(
      source + "kernel void k(global int *out, global int *in) {\n  uint g = get_global_id(0), x = g;\n" +
          calls + "  out[g] = x;\n}\n",
      2);
}

/// A compiler that fails on any source with all of some tokens.
class FakeCompiler {
 public:
  explicit FakeCompiler(std::vector<std::string> needles) : needles_(std::move(needles)) {}

  SearchResult reduce(const Case& test_case, const SearchOptions& options = {}) {
    const auto test = [this](const Case& candidate, const Evaluation&, unsigned) -> std::optional<Clues> {
      const std::scoped_lock lock(mutex_);
      tested.push_back(candidate);
      const std::string text = words(candidate.source);
      const auto found = [&](const std::string& needle) {
        return text.find(words(needle)) != std::string::npos;
      };
      return std::ranges::all_of(needles_, found) ? std::optional(Clues{.in_compiler = true}) : std::nullopt;
    };
    return search(analyser(), test_case, {.in_compiler = true}, test, options);
  }

  std::vector<Case> tested;

 private:
  std::vector<std::string> needles_;
  std::mutex mutex_;
};

TEST(Search, FindsTheNeedlesInFewTestsOfDistinctDefinedCases) {
  FakeCompiler compiler({"popcount", "/"});
  const SearchResult result = compiler.reduce(haystack());
  EXPECT_TRUE(result.finished);
  EXPECT_THAT(result.best.source, HasSubstr("popcount"));
  EXPECT_LE(count_tokens(result.best.source), 40U) << result.best.source;
  EXPECT_LE(compiler.tested.size(), 90U);
  std::set<std::string> distinct;
  for (const Case& candidate : compiler.tested) {
    EXPECT_EQ(analyser().evaluate(candidate).verdict, Verdict::Defined) << format_case(candidate);
    EXPECT_TRUE(distinct.insert(format_case(candidate)).second) << "tested twice:\n"
                                                                << format_case(candidate);
  }
  ASSERT_EQ(result.best.launches.size(), 1U);
  EXPECT_LE(volume(result.best.launches[0].global), 2U);
}

TEST(Search, GivesTheSameResultWithAnyNumberOfJobs) {
  for (const std::optional<uint64_t> tests : {std::optional<uint64_t>(10), std::optional<uint64_t>()}) {
    const Case alone = FakeCompiler({"popcount", "/"}).reduce(haystack(), {.tests = tests}).best;
    const Case together =
        FakeCompiler({"popcount", "/"}).reduce(haystack(), {.jobs = 3, .tests = tests}).best;
    EXPECT_EQ(format_case(alone), format_case(together));
  }
}

TEST(Search, KeepsAnUndefinedCaseValid) {
  FakeCompiler compiler({"clz"});
  const Case racy =
      with_launch("kernel void k(global int *o) { int a, b = 2; if (b) *o = clz(a + b) * 3; o[99] = b; }");
  EXPECT_LE(count_tokens(compiler.reduce(racy).best.source), 20U);
  for (const Case& candidate : compiler.tested) {
    EXPECT_NE(analyser().evaluate(candidate).verdict, Verdict::Invalid) << candidate.source;
  }
}

TEST(Search, ReducesSourceThatDoesNotCompile) {
  Case broken{.source = haystack().source};
  broken.source.insert(broken.source.find("a += popcount"), "@ oops ] ' ");
  EXPECT_EQ(words(FakeCompiler({"@ oops", "/"}).reduce(broken).best.source), words("@ oops /"));
}

TEST(Search, StopsAtItsBudgetWithTheBestSoFar) {
  FakeCompiler compiler({"popcount"});
  const SearchResult result = compiler.reduce(haystack(), {.tests = 6});
  EXPECT_FALSE(result.finished);
  EXPECT_EQ(compiler.tested.size(), 6U);
  EXPECT_THAT(result.best.source, HasSubstr("popcount"));
  EXPECT_LT(count_tokens(result.best.source), count_tokens(haystack().source));
}

TEST(Search, StopsWhenProgressOrTheTokenSaysSo) {
  std::string reported;
  const auto until_improved = [&](const SearchStep& step) {
    reported = step.best.source;
    return !step.improved_by;
  };
  const SearchResult result = FakeCompiler({"popcount"}).reduce(haystack(), {.progress = until_improved});
  EXPECT_FALSE(result.finished);
  EXPECT_EQ(result.best.source, reported);

  std::stop_source stop;
  stop.request_stop();
  FakeCompiler idle({"popcount"});
  EXPECT_EQ(idle.reduce(haystack(), {.stop = stop.get_token()}).best.source, haystack().source);
  EXPECT_TRUE(idle.tested.empty());
}

TEST(Search, KeepsDeadCodeThatTheFailureNeeds) {
  const SearchResult result =
      FakeCompiler({"= &a"}).reduce(with_launch("constant int a = 1; constant int *constant p = &a; int f() "
                                                "{ return 1; } kernel void k(global int *o) { *o = 1; }"));
  EXPECT_EQ(words(result.best.source),
            words("constant int a = 1; constant int *constant p = &a; kernel void k() {}"));
}

}  // namespace
}  // namespace clobber::testing
