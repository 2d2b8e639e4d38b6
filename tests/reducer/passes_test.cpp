#include <gmock/gmock.h>

#include <algorithm>

#include "reducer/gate.hpp"
#include "reducer/move.hpp"
#include "reducer/requirements.hpp"
#include "tests/reducer/support.hpp"

namespace clobber::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// What each edit of one pass makes of the case.
std::vector<Case> outcomes(std::string_view pass_name, const Case& test_case, Clues clues = {}) {
  Gate gate(analyser(), {}, Standard::Anything);
  const Specimen specimen = gate.adopt({test_case, {}}, std::move(clues));
  const auto pass = std::ranges::find(all_passes(), pass_name, &Pass::name);
  std::vector<Case> cases;
  for (const Move& move : find_moves(specimen, {pass, 1})) {
    const Edit* edit = &move.edit;
    cases.push_back(specimen.apply({&edit, 1}).test_case);
  }
  return cases;
}

std::vector<std::string> sources(const std::vector<Case>& cases) {
  std::vector<std::string> texts(cases.size());
  std::ranges::transform(cases, texts.begin(), [](const Case& c) { return words(c.source); });
  return texts;
}

/// In an example, `K{` opens the kernel.
std::string program(std::string text) {
  if (const size_t at = text.find("K{"); at != std::string::npos)
    text.replace(at, 1, "kernel void k(global int *o)");
  return text;
}

struct Example {
  const char* pass;
  const char* before;
  const char* after;
};

// clang-format off
const std::vector<Example> examples = {
    {"dead code", "int f(int a) { return a; } K{ int a = f(1), b = 2; if (a) a++; *o = b; }", "K{ int b = 2; *o = b; }"},
    {"dead code", "typedef struct { int a; } S; void g(S s); K{ int a = 0; for (int i = 0; i < 2; i++) { a += i; *o = 1; } }",
     "K{ for (int i = 0; i < 2; i++) { *o = 1; } }"},
    {"dead code", "K{ int a = 1, b = 2, *p = &a; a = 3; b = 4; *o = *p; }", "K{ int a = 1, *p = &a; a = 3; *o = *p; }"},
    {"dead code", "kernel void other() {} K{ *o = 1; }", "K{ *o = 1; }"},
    {"unexecuted code", "K{ if (o[9]) { o[1] = 2; } else o[get_global_id(0)] = 3; while (o[9]) o[2]++; }",
     "K{ if (o[9]) {} else o[get_global_id(0)] = 3; }"},
    {"statements", "K{ if (*o) *o = 1; else *o = 2; }", "K{ if (*o) *o = 1; }"},
    {"statements", "K{ o[0] = 1; int a = 1; o[1] = a; do o[2] = 1; while (0); }", "K{ o[0] = 1; int a = 1; o[1] = a; }"},
    {"statements", "int f() { return 1; } K{ int a = f(); o[0] = 1; o[1] = a; o[2] = 1; }", "K{ }"},
    {"statements", "K{ int4 v; v = (int4)(1); *o = 1; }", "K{ int4 v; *o = 1; }"},
    {"statements", "K{\n#pragma unroll\nfor (int i = 0; i < 2; i++) o[i] = 1;\n*o = 1; }", "K{ *o = 1; }"},
    {"unused declarations", "K{ int a = atomic_inc(o), *b = 0; }", "K{ int *b = 0; }"},
    {"effects", "K{ local int a; event_t e = async_work_group_copy(&a, o, 1, 0); wait_group_events(1, &e); o[9] = 1; }",
     "K{ o[9] = 1; }"},
    {"effects", "K{ atomic_add(o + 1, o[2] * 3); }", "K{ *(o + 1) = o[2] * 3; }"},
    {"control flow", "K{ if (*o) *o = 1; else *o = 2; }", "K{ *o = 2; }"},
    {"control flow", "K{ for (int i = 0; i < 2; i++) o[i] = 1; }", "K{ { int i = 0; o[i] = 1; } }"},
    {"control flow", "K{ switch (*o) { case 1: *o = 5; break; default: *o = 2; } }", "K{ *o = 5; }"},
    {"control flow", "K{ here: *o = 1; }", "K{ *o = 1; }"},
    {"operands", "K{ *o = 2 * min(o[1] + 1, 3); }", "K{ *o = 2 * (o[1] + 1); }"},
    {"operands", "K{ *o = as_int(as_float(o[1])) - INT_MAX; }", "K{ *o = as_int(as_float(o[1])); }"},
    {"operands", "K{ *o = ({ int a = o[1]; a + 1; }); }", "K{ *o = o[1]; }"},
    {"constants", "K{ int a = 20; o[get_global_id(0)] = a * 2 + 2; }", "K{ o[get_global_id(0)] = 42; }"},
    {"initialisers", "K{ int a[3] = {1, 2, 3}; *o = a[0]; }", "K{ int a[3] = {1}; *o = a[0]; }"},
    {"variables", "K{ int a = o[1] + 1; *o = a * 2; }", "K{ *o = (o[1] + 1) * 2; }"},
    {"assignments", "K{ int a = 1; a += o[1]; *o = a; }", "K{ int a = 1; *o = a + o[1]; }"},
    {"merge variables", "K{ int a = o[1], b = o[2]; *o = a + b; }", "K{ int a = o[1]; *o = a + a; }"},
    {"inline calls", "int f(int a) { int b = a + 1; b++; return b + 2; } K{ int b = 3; *o = 2 * f(b); }",
     "K{ int b = 3; int b_ = b + 1; b_++; *o = 2 * (b_ + 2); }"},
    {"parameters", "int f(int a, int b); int f(int a, int b) { return b; } K{ *o = f(1, 2); }",
     "int f(int b); int f(int b) { return b; } K{ *o = f(2); }"},
    {"parameters", "int f(global int *p) { *p = 1; return 0; } K{ f(o); }", "void f(global int *p) { *p = 1; } K{ f(o); }"},
    {"fields", "struct S { int a, b; char c; }; K{ struct S s = {1, 2, 3}; *o = s.b; }",
     "struct S { int b; }; K{ struct S s = {2}; *o = s.b; }"},
    {"flatten", "typedef struct { int a; } S; K{ S s = {1}; S *p = &s; *o = s.a + p->a; }",
     "K{ int s = 1; int *p = &s; *o = s + p[0]; }"},
    {"flatten", "K{ int a[2][3] = {{1}, {2}}; *o = a[1][0]; }", "K{ int a[3] = {1}; *o = a[0]; }"},
    {"types", "K{ int4 v = (int4)(o[1], 2, 3, 4); *o = v.w; }", "K{ int v = (int)(o[1]); *o = v; }"},
    {"types", "typedef uint T; K{ *o = (T)1; }", "K{ *o = (uint)1; }"},
    {"formats", R"(K{ printf("%d%%%-4x\n", 1, 2); })", R"(K{ printf("%%%-4x\n", 2); })"},
    {"formats", R"(K{ printf("%d%%%-4x\n", 1, 2); })", R"(K{ printf("%d%-4x\n", 1, 2); })"},
    {"formats", R"(K{ printf("%d%%%-4x\n", 1, 2); })", R"(K{ printf("%d%%%x\n", 1, 2); })"},
    {"formats", R"(K{ printf("secret %d of %s\n", 1, ""); })", R"(K{ printf("%d%s\n", 1, ""); })"},
    {"qualifiers", "__attribute__((noinline)) void f() {} K{ f(); }", "void f() {} K{ f(); }"},
    {"punctuation", "K{ *o = (o[1] * 2) + (o[2] + 1); }", "K{ *o = o[1] * 2 + (o[2] + 1); }"},
    {"punctuation", "K{ o[0] = 1; }", "K{ *o = 1; }"},
    {"lines", "void f() { a b; c d; } void g(", "void f() { c d; } void g("},
    {"brackets", "a (b c) d", "a b c d"},
    {"tokens", "a b c d", "a d"},
};
// clang-format on

TEST(Passes, ProposeWhatTheirExamplesShow) {
  for (const auto& [pass, before, after] : examples) {
    EXPECT_THAT(sources(outcomes(pass, with_launch(program(before)))), Contains(words(program(after))))
        << pass << ": " << before;
  }
}

TEST(Passes, DeadCodeKeepsEffectsAndTheControlFlowAroundThem) {
  const std::string source = program(
      "int f(global int *p) { return (*p)++; } K{ int n = 2, a = f(o); while (1) { if (n-- == 0) break; "
      "barrier(CLK_LOCAL_MEM_FENCE); } }");
  EXPECT_THAT(outcomes("dead code", with_launch(source)), IsEmpty());
}

TEST(Passes, NamedFlagsAreNotMadeNumbers) {
  const Case test_case = with_launch(program("K{ barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }"));
  EXPECT_THAT(outcomes("constants", test_case), IsEmpty());
}

TEST(Passes, SliceDropsOnlyStoresThatTheWrongElementDoesNotNeed) {
  const Case test_case =
      with_launch(program("K{ int g = get_global_id(0); o[g] = 5; o[8 + g] = 6; o[16 + g] = o[g]; }"));
  const auto results = sources(outcomes("slice", test_case, {.difference = Difference{.index = 17}}));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_THAT(results, Each(AllOf(HasSubstr("= 5"), Not(HasSubstr("= 6")))));
}

TEST(Passes, TheLastWorkItemsInputCanBecomeTheFirsts) {
  Case test_case = with_launch(program("K{ o[get_global_id(0)]++; }"));
  test_case.launches[0].global = {4, 1, 1};
  test_case.launches[0].arguments[0].input[3 * sizeof(int)] = 7;
  EXPECT_TRUE(std::ranges::any_of(outcomes("shapes", test_case), [](const Case& result) {
    const Launch& launch = result.launches[0];
    return launch.global[0] == 2 && launch.arguments[0].input[sizeof(int)] == 7;
  }));
}

TEST(Requirements, StayOnlyWhileTheyAreUsed) {
  const auto left = [](const std::string& body, const std::string& options = "") {
    Case test_case = with_launch(program(body));
    test_case.build_options = options;
    test_case.requirements = {.extensions = {"cl_khr_fp64", "cl_khr_subgroups"}, .images = true};
    return with_only_needed_requirements(analyser(), test_case, generic_device()).requirements;
  };
  EXPECT_EQ(left("K{ *o = 1; }"), Requirements());
  EXPECT_EQ(left("K{ *o = 1; }", "-cl-std=CL3.0"), Requirements());
  EXPECT_EQ(left("K{ *o = o[1] * 0.1; }"), Requirements{.extensions = {"cl_khr_fp64"}});
  EXPECT_EQ(left("K{ *o = get_sub_group_id(); }", "-cl-std=CL3.0"),
            Requirements{.extensions = {"cl_khr_subgroups"}});
  EXPECT_EQ(left("void f(image2d_t a) {} K{}"), Requirements{.images = true});
  EXPECT_EQ(left("not OpenCL").extensions.size(), 2U);
}

TEST(Passes, AKernelParameterGoesWithItsArgument) {
  Case test_case = with_launch("kernel void k(global int *a, global int *b) { *b = 1; }", 2);
  test_case.launches[0].arguments[1].input[0] = 7;
  const auto results = outcomes("parameters", test_case);
  ASSERT_EQ(results.size(), 1U);
  ASSERT_EQ(results[0].launches[0].arguments.size(), 1U);
  EXPECT_EQ(results[0].launches[0].arguments[0].input[0], 7);
}

}  // namespace
}  // namespace clobber::testing
