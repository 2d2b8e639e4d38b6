// Each check, on kernels that must fail it and on their nearest well-defined neighbours.

#include <gmock/gmock.h>

#include "tests/oracle/snippet.hpp"

namespace clobber::testing {
namespace {

using ::testing::HasSubstr;
using Texts = std::initializer_list<const char*>;
using enum ProblemKind;

Evaluation in_two_groups(const char* text) {
  return analyser().evaluate(snippet(text, 8, 4), {.sub_group_sizes = {2}});
}

/// The line to be named is the one that the first `@` starts; with no `@`, none is.
void expect_faults(ProblemKind kind, Texts texts) {
  for (const char* text : texts) {
    const Evaluation evaluation = in_two_groups(text);
    const bool placed = std::string_view(text).find('@') != std::string_view::npos;
    EXPECT_EQ(outcome(evaluation), std::string(name_of(kind)) + (placed ? ", line 2" : ""))
        << text << "\n"
        << evaluation.problem.message;
  }
}

void expect_defined(Texts texts) {
  for (const char* text : texts) {
    const Evaluation evaluation = in_two_groups(text);
    EXPECT_EQ(outcome(evaluation), "defined") << text << "\n" << evaluation.problem.message;
    EXPECT_EQ(evaluation.caveat, "") << text;
  }
}

// clang-format off
TEST(EvaluatorChecks, CastsToAnotherAddressSpaceMayOrMayNotFail) {
  expect_faults(ImplementationDefined, {
    "int *p = in; @if (to_private(p)) out[i] = 1;",
    "int a; @out[i] = to_global(&a) == 0;",
  });
  expect_defined({"int *p = in; if (to_global(p)) out[i] = 1;"});
}

TEST(EvaluatorChecks, Races) {
  expect_faults(Race, {
    "@out[0] = 1;",
    "@out[l] = i;",
    "local int t[4]; @t[l] = i; out[i] = t[3 - l];",
    "local int t[4]; t[l] = i; barrier(CLK_GLOBAL_MEM_FENCE); @out[i] = t[3 - l];",
    "out[i] = i; barrier(CLK_LOCAL_MEM_FENCE); @in[i] = out[i ^ 1];",
    "if (i == 0) out[0] = 1; barrier(CLK_GLOBAL_MEM_FENCE); @in[i] = out[0];",
    "if (i == 0) in[0] = 1; @if (i == 1) ((global char *)in)[3] = 1;",
    "if (i == 0) ((global int2 *)in)->x = 1; @if (i == 1) ((global int2 *)in)->y = 1;",
    "if (i == 0) atomic_inc(in); @if (i == 1) out[0] = in[0];",
    "@if (i < 4) ((global int4 *)in)[0][i] = 1;",
    "global int n; $ @n = i;",
    "@atomic_fetch_add_explicit((global atomic_int *)in, 1, memory_order_relaxed, memory_scope_work_group);",
  });
  expect_defined({
    "out[i] = in[0];",
    "((global char *)in)[i] = i;",
    "local int t[4]; t[l] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[3 - l];",
    "out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); in[i] = out[i ^ 1];",
    "atomic_fetch_add_explicit((global atomic_int *)in + i / 4, 1, memory_order_relaxed, memory_scope_work_group);",
  });
}

TEST(EvaluatorChecks, RacesAroundSubGroupBarriers) {
  expect_faults(Race, {
    "local int t[4]; t[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); @out[i] = t[l ^ 2];",
    "local int t[4]; t[l] = i; sub_group_barrier(CLK_GLOBAL_MEM_FENCE); @out[i] = t[l ^ 1];",
  });
  expect_defined({"local int t[4]; t[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[l ^ 1];"});
  // Two ordered readers must not hide a third, unordered one.
  const Case hidden = snippet(
    "if (l < 2) out[l] = in[0]; sub_group_barrier(CLK_GLOBAL_MEM_FENCE); if (l == 2) out[2] = in[0]; @if (l == 3) in[0] = 1;", 4, 4);
  EXPECT_EQ(outcome(analyser().evaluate(hidden, {.sub_group_sizes = {4}})), "race, line 2");
}

TEST(EvaluatorChecks, AsynchronousCopies) {
  expect_faults(Race, {
    "local int t[4]; event_t e = async_work_group_copy(t, in, 4, 0); @out[i] = t[l]; @wait_group_events(1, &e);",
    "local int t[4]; t[l] = i; @event_t e = async_work_group_copy(in + i - l, t, 4, 0); @wait_group_events(1, &e);",
    "local int t; if (l == 0) t = 1; barrier(CLK_LOCAL_MEM_FENCE); out[i] = t;"
    "event_t e = async_work_group_copy(in + i - l, &t, 1, 0); barrier(CLK_LOCAL_MEM_FENCE); @if (l == 0) t = 2; @wait_group_events(1, &e);",
  });
  expect_faults(Domain, {
    "local int t[4]; @async_work_group_copy(t, in, 4, 0);",
    "local int t[4]; @event_t e = async_work_group_copy(t, in, l, 0); @wait_group_events(1, &e);",
  });
}

TEST(EvaluatorChecks, ARaceShowsBothAccessesAndTheirWorkItems) {
  const Problem problem = in_two_groups("@if (i == 1) in[2] = 1; @if (i == 6) out[0] = in[2];").problem;
  ASSERT_EQ(problem.sites.size(), 2U);
  EXPECT_EQ(problem.sites[0].label, "read by work-item (2) of group (1)");
  EXPECT_EQ(problem.sites[1].label, "earlier write by work-item (1) of group (0)");
  EXPECT_EQ(problem.sites[1].line, 2U);
  EXPECT_THAT(problem.sites[1].excerpt, HasSubstr("in[2] = 1"));
  EXPECT_EQ(problem.argument, 2U);
}

TEST(EvaluatorChecks, BarrierDivergence) {
  expect_faults(BarrierDivergence, {
    "if (l == 0) @barrier(0);",
    "if (l == 3) return; @barrier(0);",
    "if (l < 2) @barrier(0); @else barrier(0);",
    "for (int n = 0; n < 4; ++n) if (n == l) @barrier(0);",
    "void f(void) { @barrier(0); @} $ if (l < 2) f(); else f();",
    "int n = 0; again: if (n == l) @barrier(0); @if (++n < 4) goto again;",
    "if (l != 1) @out[i] = work_group_reduce_add(1);",
    "if (l != 1) @sub_group_barrier(0);",
  });
  expect_defined({
    "if (i < 4) barrier(0);",
    "for (int n = 0; n < l; ++n) out[i]++; barrier(0);",
    "int n = 0; again: barrier(0); if (++n < 4) goto again;",
"int n = 0; again: if (one == 0) barrier(0); if (++n < l) goto again; barrier(0);",
    "if (l < 2) sub_group_barrier(0);",
  });
}

TEST(EvaluatorChecks, OrderOfAtomicsAndGroups) {
  expect_faults(OrderDependence, {
    "@out[i] = atomic_inc(in);",
    "@atomic_xchg(in, i);",
    "if (l == 0) @atomic_cmpxchg(in, 0, i + 1);",
    "@if (i == 0) atomic_add(in, 5); if (i == 1) atomic_max(in, 3);",
    "@if (i == 0) atomic_xor(in, 1); if (i < 2) atomic_add(in, 1);",
    "@if (i == 0) atomic_xor(in, 1); barrier(CLK_GLOBAL_MEM_FENCE); if (l == 0) atomic_add(in, 1);",
    "int e = i; @out[i] = atomic_compare_exchange_weak((global atomic_int *)in + i, &e, i);",
  });
  expect_defined({
    "atomic_add(in, i); atomic_dec(in); atomic_max(in + 1, i);",
    "out[atomic_inc(in)] = 7;",
    "if (atomic_inc(in) == 7) out[0] = 1;",
    "int e = 99; atomic_compare_exchange_weak((global atomic_int *)in + i, &e, 1); out[i] = e;",
    "global atomic_int *a = (global atomic_int *)in; int e = atomic_load(a); while (!atomic_compare_exchange_weak(a, &e, e + 2));",
  });
}

TEST(EvaluatorChecks, WaitingOnAnotherGroup) {
  expect_faults(WaitsOnOtherGroup, {
    "if (i == 7) atomic_inc(in); if (i == 0) @while (atomic_or(in, 0) == 0);",
    "if (i == 0) atomic_inc(in); if (i == 7) @while (atomic_or(in, 0) == 0);",
    "if (l == 0) { atomic_inc(in); @while (atomic_add(in, 0) < 2); }",
  });
  expect_defined({"if (i == 0) while (atomic_inc(in) < 100);"});
}

TEST(EvaluatorChecks, Bounds) {
  expect_faults(OutOfBounds, {
    "@out[i + 1] = 1;",
    "@out[i] = in[i - 1];",
    "int a[2][2] = {0}; @out[i] = a[0][2 * one];",
    "struct { int a[2], b; } s = {0}; int *p = s.a; @out[i] = p[2];",
    "local int t[3]; @t[l] = 1;",
    "constant int c[] = {1, 2}; $ @out[i] = c[l];",
    "int x = 1, *p = &x + 2; @out[i] = p[-2];",
    "@out[i] = vload3(5, in).x;",
    "int4 v = 1; @out[i] = v[i];",
    "@int unused[] = {1, in[16]};",
  });
  expect_defined({
    "int a[2] = {1, 2}; for (int *p = a; p != &a[2]; ++p) out[i] += *p;",
    "out[i] = vload3(4, in + 1).z + (in + 16)[-1];",
  });
}

TEST(EvaluatorChecks, Pointers) {
  expect_faults(DanglingPointer, {
    "int *f(void) { int x = 1; return &x; } $ @out[i] = *f();",
    "int *p; { int x = 1; p = &x; } @out[i] = *p;",
    "int *p = 0; for (int n = 0; n < 2; ++n) { int x = n; @if (p) out[i] = *p; @p = &x; }",
    "int *p; { int x = 1; p = &x; goto away; } away: @out[i] = *p;",
    "int *p; { p = (int[]){1, 2}; } @out[i] = *p;",
    "@out[i] = *({ int x = 1; &x; });",
  });
  expect_faults(MisalignedPointer, {
    "@out[i] = *(global int *)((global char *)in + 2);",
    "@out[i] = ((global int4 *)(in + 1))->x;",
    "char c[8] = {0}; @out[i] = *(int *)c;",
    "struct __attribute__((packed)) { char c; int n; } s = {1, 2}; int *p = &s.n; @out[i] = *p;",
  });
  expect_faults(NullPointer, {"int *p = 0; @*p = 1;", "struct { int a, b; } *p = 0; @out[i] = p->b;"});
  expect_faults(PointerMisuse, {"int a, b; @out[i] = &a < &b;", "int *p = in; @out[i] = *(local int *)p;"});
  expect_faults(ImplementationDefined, {"int a; @out[i] = (size_t)&a >> 4;", "int a, b; @out[i] = &a + 1 == &b;"});
  expect_defined({
    "int *p = (int[]){1, 2}; { int x = 1; *p = x; } out[i] = *p;",
    "char c[8] __attribute__((aligned(8))) = {0}; out[i] = (*(char8 *)c).s7;",
    "void f(int *restrict a, int *b) { *a = *b; } $ int m, n = 1; f(&m, &n);",
    "ushort h = 0; real[i] = vload_half(0, (half *)&h);",
    "int a, b; out[i] = &a == &b || (size_t)&a % 4;",
  });
}

TEST(EvaluatorChecks, UninitialisedValues) {
  expect_faults(Uninitialised, {
    "int x; @out[i] = x;",
    "int x; if (i < 7) x = 1; @if (x) out[i] = 1;",
    "int a[2]; a[0] = 1; @out[i] = in[a[1]];",
    "local int t[4]; @out[i] = t[l];",
    "int2 v; v.x = 1; @out[i] = (v + v).y;",
    "union { char c; int n; } u = {1}; @in[i] = u.n + 1;",
    "constant union { char c; int n; } u = {1}; $ @in[i] = u.n + 1;",
    "for (int n = 0; n < 2; ++n) { int x; if (n == 0) x = 1; @out[i] = x; }",
    "goto past; int x = 1; past: @out[i] = x;",
    "switch (one) { int x = 1; case 1: @out[i] = x; }",
    "int f(int x) { return 1; } $ int x; @out[i] = f(x);",
    "int x; @out[i] = select(x, 1, one);",
    "int a[2] = {1, @a[1] + 1};",
    "union { uchar c; bool b; } u = {2}; @out[i] = u.b;",
  });
  expect_defined({
    "int x, y = x; y = 1; out[i] = y;",
    "struct S { int a, b; } s, t; s.a = 1; t = s; out[i] = t.a;",
    "int2 v; v.x = 1; out[i] = (v + v).x;",
    "struct { char c; int n[3]; } s = {1}; out[i] = s.n[2];",
  });
}

TEST(EvaluatorChecks, IntegerArithmetic) {
  expect_faults(SignedOverflow, {
    "@out[i] = INT_MAX + one;", "@out[i] = INT_MAX + 1;", "@out[i] = -(INT_MIN * one);", "@out[i] = LONG_MIN / -one;",
    "@out[i] = INT_MIN % -one;", "ushort s = 65535; @out[i] = s * s;", "int n = INT_MAX; @n++;",
    "int2 v = INT_MAX; @v += 1; @out[i] = v.x;", "@out[i] = work_group_reduce_add(INT_MAX);",
  });
  expect_faults(DivisionByZero, {"@out[i] = 1 / zero;", "@out[i] = 1u % 0;", "@int2 v = 1 / (int2)(1, zero); @out[i] = v.y;"});
  expect_defined({
    "out[i] = UINT_MAX + one + (one << 31) + (one << 40);",
    "char c = 127; c++; c += 127; out[i] = c;",
    "out[i] = zero ? 1 / 0 : zero && INT_MAX + 1;",
    "int2 v = (int2)(INT_MAX, 1); out[i] = (v < INT_MAX ? v + 1 : v).x;",
  });
}

TEST(EvaluatorChecks, UnsequencedChanges) {
  expect_faults(Unsequenced, {
    "int n = 1; @n = n++;",
    "int n = 1; @out[i] = n++ + n;",
    "int f(int *p) { return ++*p; } $ int n = 1; @out[i] = f(&n) + n;",
    "int f(int *p) { return ++*p; } $ int n = 1; @n += f(&n); @out[i] = n;",
    "int n = 1; @int a[] = {n++, n++}; @out[i] = a[0];",
    "int2 v = 1; @out[i] = v.x++ + v.x;",
    "struct { int a; } s = {1}; @out[i] = s.a + s.a++;",
    "int a[1] = {1}; @out[i] = a[0] + (a[0] = 5);",
    "int n = 1; @out[i] = n + ({ n = 5; 1; });",
  });
  expect_defined({
    "int n = 1; out[i] = (n++, n) && n++ ? n++ : n;",
    "int2 v = 1; out[i] = v.x++ + v.y++;",
    "int f(int *p) { return ++*p; } $ int n = 1; out[i] = f(&n) + f(&n);",
  });
}

TEST(EvaluatorChecks, BuiltInsOutsideTheirDomain) {
  expect_faults(Domain, {
    "@out[i] = clamp(i, 2, one);", "@real[i] = clamp(1.0f, 2.0f, 1.0f);", "@real[i] = clamp(1.0f, sqrt(4.0f), 2.0f);",
    "@out[i] = mul24(1 << 23, one);", "@out[i] = (int)(3e9f * one);", "@out[i] = convert_uint(-1.0f);",
    "@real[i] = mix(0.0f, 1.0f, 2.0f);", "@real[i] = smoothstep(1.0f, 1.0f, 0.0f);", "@real[i] = max(NAN, 1.0f);",
    "@out[i] = work_group_broadcast(i, 4);", "@barrier(l);", "@printf(\"%d\", 1.0f);", "@printf(\"%d\");",
  });
  expect_defined({
    "out[i] = clamp(i, 1, one) + mul24(-(1 << 23), one) + convert_int_sat(3e9f) + convert_uint(-0.5f);",
    "real[i] = mix(0.0f, 1.0f, 1.0f) + fmax(NAN, 1.0f);",
  });
}

TEST(EvaluatorChecks, AVoteIsOnlyTrueOrFalse) {
  expect_faults(ImplementationDefined, {
    "@out[i] = work_group_any(l);", "@int v = sub_group_all(1); @out[i] = v == 1;", "@out[i] = (char)work_group_all(1) != 0;",
    "@out[i] = (work_group_all(1) & 1) != 0;",
  });
  expect_defined({
    "out[i] = work_group_all(l);",
    "long v[] = {work_group_any(l)}; if (v[0]) out[i] = !v[0] + (bool)v[0] + (v[0] != 0);",
    "out[i] = select(1, 2, work_group_all(sub_group_any(1)));",
  });
}

TEST(EvaluatorChecks, FloatLatitude) {
  expect_faults(FloatLatitude, {
    "@if (sqrt(4.0f * one) == 2) out[i] = 1;",
    "@out[i] = in[(int)(6.0f / (3 * one))];",
    "@out[i] = as_int(sin(1.0f));",
    "@out[i] = as_int(0.0f * INFINITY);",
    "float x = 0.1f * one; @out[i] = x * x - 0.010000001f == 0;",
    "@out[i] = FLT_MIN * (0.5f * one) > 0;",
    "@out[i] = native_exp(0.0f) < 100;",
    "@out[i] = half_sin(1e6f) < 100;",
    "@out[i] = fmax(as_float(0x7f800001), 1.0f) == 1;",
    "@out[i] = signbit(fmax(0.0f, -0.0f));",
    "@out[i] = signbit(fmin(0.0f, fmin(0.0f, -0.0f))) + signbit(fmin(fmin(-0.0f, 0.0f), 0.0f));",
  });
  expect_defined({
    "real[i] = sin(1.0f); out[i] = sqrt(4.0f * one) < 2.1f;",
    "out[i] = in[(int)(7.0f / (3 * one))] + (int)(6.0 / (3 * one));",
    "real[i] = as_float(as_int(sin(1.0f)));",
  });
}

TEST(EvaluatorChecks, ControlFlow) {
  expect_faults(MissingReturn, {"int f(int x) { if (x) return 1; } $ @out[i] = f(i);"});
  expect_faults(Unreachable, {"if (i == 7) @__builtin_unreachable();", "@__builtin_assume(i < 7);"});
  expect_faults(Recursion, {"int f(int x) { @return x ? f(x - 1) : 0; @} $ f(0);"});
  expect_faults(CompileError, {"@undeclared = 1;", "int f(void); $ @f();"});
  expect_defined({"int f(int x) { if (x) return 1; } $ f(i); __builtin_assume(i < 8);"});
}

TEST(EvaluatorChecks, WhatIsNotModelledMattersOnlyIfItRuns) {
  expect_faults(NotModelled, {
    "@out[i] = ^{ return 1; }();", "@long long wide = i;", "@out[i] = __builtin_constant_p(one);",
  });
  expect_defined({
    "if (zero) out[i] = ^{ return 1; }();",
    "if (one || ^{ return 1; }()) out[i] = zero && ^{ return 1; }();",
  });
}

TEST(EvaluatorChecks, ARestrictArgumentIsEachWorkItemsOwn) {
  const auto caveat = [](const char* text) {
    Case test_case = snippet(text, 8, 4);
    test_case.source.insert(test_case.source.find("*out") + 1, "restrict ");
    return analyser().evaluate(test_case).caveat;
  };
  EXPECT_THAT(caveat("out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); in[i] = out[i ^ 1];"), HasSubstr("restrict"));
  EXPECT_THAT(caveat("in[i] = out[i ^ 1]; barrier(CLK_GLOBAL_MEM_FENCE); out[i] = i;"), HasSubstr("restrict"));
  EXPECT_EQ(caveat("out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); in[i] = out[i];"), "");
  EXPECT_EQ(caveat("in[i] = out[0];"), "");
  EXPECT_EQ(caveat("atom_inc(out);"), "");
}

TEST(EvaluatorChecks, CaveatsAndExtensions) {
  for (const char* text : {
    "int n = 1; real[i] = *(float *)&n;",
    "int n = 1; real[i] = *(float *)(void *)&n;",
    "const int n = 1; *(int *)&n = 2; out[i] = n;",
    "int f(int2 v) { return v.x; } $ int2 v; v.x = 1; out[i] = f(v);",
    "out[i] = (1 / (int2)(1, zero)).x;",
    "float sum = 0;\n#pragma clang loop vectorize_width(4)\nfor (int n = 0; n < 8; n++) sum += n; real[i] = sum;",
    "\n#pragma clang loop vectorize(assume_safety)\nfor (int n = 0; n < 8; n++) out[i] += n;",
    "{\n#pragma clang fp reassociate(on)\nreal[i] = real[i] + 1 + 2; }",
    "\n#pragma clang fp reassociate(on)\n$ real[i] = real[i] + 1 + 2;",
    "void f(int *restrict a, int *b) { *a = *b; } $ int n = 1; f(&n, &n);",
    "void f(global int *restrict a, int i) { a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); a[i ^ 1] = 2; } $ f(in, i);",
    "void f(local int *restrict a) { barrier(CLK_LOCAL_MEM_FENCE); } $ local int t[4]; f(t);",
    "__attribute__((const)) int f(int *p) { return *p; } $ out[i] = f(in);",
    "kernel void other(void) { local int t; } $ other();",
    "barrier(CLK_IMAGE_MEM_FENCE);",
    "work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);",
    "@#ifdef __clang__@#endif@",
  }) {
    const Evaluation evaluation = in_two_groups(text);
    EXPECT_TRUE(evaluation.defined() && !evaluation.caveat.empty()) << text;
  }
  for (const char* text : {"out[i] = ({ 1; });", "out[i] = i ?: 1;", "int2 v = 1; out[i] = v[one];",
                           "out[i] = __builtin_popcount(i);", "inline void f(void) {} $ f();"})
    EXPECT_NE(in_two_groups(text).nonstandard, "") << text;
  EXPECT_EQ(in_two_groups("real[i] = i ? NAN : INFINITY;").nonstandard, "");
}
// clang-format on

}  // namespace
}  // namespace clobber::testing
