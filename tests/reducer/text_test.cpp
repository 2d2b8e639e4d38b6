#include <gmock/gmock.h>

#include <algorithm>

#include "reducer/publish.hpp"
#include "tests/reducer/support.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Tokens, SplitAsThePreprocessorDoes) {
  EXPECT_EQ(words("a+++=1.5e-3f/*x*/>>=\"s\\\"//\"// y\n->'a'"), " a ++ += 1.5e-3f >>= \"s\\\"//\" -> 'a' ");
  EXPECT_EQ(words(" #define A \\\n 1 // c\nA # \"open"), " #define A \\\n 1 A # \" open ");
  EXPECT_EQ(count_tokens("#define A 1\nA /* never closed"), 5U);
}

std::vector<std::string> spans_of(NodeKind kind, const std::string& source) {
  std::vector<std::string> texts;
  const SyntaxTree tree = analyser().syntax({.source = source}).value();
  for (const Node& node : tree.nodes) {
    if (node.kind == kind) texts.emplace_back(slice(source, node.span));
  }
  return texts;
}

TEST(Syntax, SpansCoverWholeConstructs) {
  const std::string source =
      "typedef struct { int x, *y; } S;\n"
      "__attribute__((noinline)) int f(int);\n"
      "kernel void k(global int4 *o) { int *p, a = INT_MIN; if (a) *o = *o + (int4)(a); else return; }";
  EXPECT_THAT(spans_of(NodeKind::Declaration, source),
              ElementsAre("typedef struct { int x, *y; } S;", "int x, *y;", "int *p, a = INT_MIN;"));
  EXPECT_THAT(spans_of(NodeKind::Variable, source), ElementsAre("*p", "a = INT_MIN"));
  EXPECT_EQ(spans_of(NodeKind::Function, source).at(0), "__attribute__((noinline)) int f(int);");
  EXPECT_THAT(spans_of(NodeKind::Literal, source), ElementsAre("INT_MIN"));
  EXPECT_THAT(spans_of(NodeKind::Binary, source), ElementsAre("*o + (int4)(a)"));
  EXPECT_THAT(spans_of(NodeKind::If, source), ElementsAre("if (a) *o = *o + (int4)(a); else return;"));
}

TEST(Syntax, NodesKnowTheirTypesAndReferents) {
  const auto nodes =
      analyser()
          .syntax({.source = "typedef uint4 V; void f(global const V *p) { V v; v.x = p->y; }"})
          .value()
          .nodes;
  const auto name = [&](const std::string& text) {
    return *std::ranges::find_if(nodes,
                                 [&](const Node& n) { return n.kind == NodeKind::Name && n.text == text; });
  };
  EXPECT_EQ(name("p").type, "global const uint4 *");
  EXPECT_EQ(nodes.at(name("p").referent.value()).kind, NodeKind::Parameter);
  EXPECT_TRUE(name("v").is_written);
  EXPECT_FALSE(name("p").is_written);
  EXPECT_FALSE(analyser().syntax({.source = "int f( {"}));
}

TEST(Publish, ExpandsTheUsersMacrosAndIncludesButNotOpenCLs) {
  const TemporaryFolder folder;
  folder.write(
      "secret.h",
      "#pragma once\n#define TWICE(x) (x + x)\n#define FENCE CLK_LOCAL_MEM_FENCE\n#define JOIN(a, b) a##b\n");
  Case test_case = with_launch(
      "#include \"secret.h\"\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#if INT_MAX > 5\n"
      "kernel void k(global int *o) { barrier(FENCE); // note\n _Pragma(\"unroll\") for (;;) *o = "
      "TWICE(INT_MIN) + JOIN(as_, int)(FLT_MAX) + N; }\n#endif\n");
  test_case.build_options = "-D N=3 -cl-mad-enable -I " + folder.path().string();
  const Case whole = self_contained(analyser(), test_case, generic_device());
  EXPECT_EQ(words(whole.source),
            words("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void k(global int *o) { "
                  "barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "#pragma unroll\nfor (;;) *o = (INT_MIN + INT_MIN) + as_int(FLT_MAX) + 3; }"));
  EXPECT_EQ(whole.build_options, "-cl-mad-enable");
}

TEST(Publish, RenamesAllThatTheUserNamedAndNothingElse) {
  Case test_case = with_launch(
      "typedef struct acme_tag { int x, acme_field; } acme_t; enum { ACME_ONE = 1 };\n"
      "kernel void acme_kernel(global int *acme_out) { acme_t acme_s = {.acme_field = ACME_ONE}; int2 acme_v "
      "= 2;\n"
      "{ int min = 0; } acme_label: acme_out[get_global_id(0)] = min(acme_s.x, acme_v.x); } // acme");
  test_case.name = test_case.launches[0].name = "acme";
  test_case.launches[0].kernel = "acme_kernel";
  test_case.notes = {{"seed", "1"}, {"env", "A=b"}};
  const Case renamed = anonymous(analyser(), test_case, generic_device());
  EXPECT_THAT(renamed.source + renamed.name + renamed.launches[0].name,
              Not(::testing::ContainsRegex("acme|ACME")));
  EXPECT_EQ(renamed.notes.size(), 1U);
  EXPECT_EQ(analyser().evaluate(renamed).verdict, Verdict::Defined) << renamed.source;
}

TEST(Publish, RenamesSourceThatDoesNotCompile) {
  const Case broken{.source = "void acme(int acme_a) { acme_a = min(acme_b, 1) @ ; }"};
  EXPECT_EQ(words(anonymous(analyser(), broken, generic_device()).source),
            words("void a(int b) { b = min(c, 1) @ ; }"));
}

TEST(Publish, FormatsWithoutComments) {
  const Case messy{
      .source = "kernel void k ( global int * o ) { /* c */ if ( * o )\n\n o [ 1 ] = ( int ) - 1.f ; }"};
  EXPECT_THAT(formatted(analyser(), messy).source,
              HasSubstr("kernel void k(global int *o) {\n  if (*o) o[1] = (int)-1.f;\n}\n"));
}

}  // namespace
}  // namespace clobber::testing
