// What the language and its built-ins compute. The expected values follow from the specification.

#include <cmath>

#include "tests/oracle/snippet.hpp"

namespace clobber::testing {
namespace {

struct Row {
  /// A snippet. `IS(a, b)` gives the values in order.
  std::string text;
  std::vector<int64_t> expected;
};

void expect_values(const std::vector<Row>& rows, uint64_t items = 1, const EvaluationOptions& options = {}) {
  for (Row row : rows) {
    Case test_case = snippet(row.text, items, items);
    test_case.source.insert(0,
                            "#define IS(...) { long all_[] = {__VA_ARGS__}; "
                            "for (int n = 0; n < sizeof all_ / 8; ++n) out[n] = all_[n]; }\n");
    row.expected.resize(8);
    EXPECT_EQ(results(test_case, options), row.expected) << row.text;
  }
}

// clang-format off
TEST(EvaluatorValues, IntegerOperatorsFoldedAndNot) {
  for (const std::string unit : {"const int u = 1;", "int u = one;"}) {
    expect_values({
      {unit + "IS(-7 * u / 2, -7 * u % 2, -7 * u >> 1, (uint)-u >> 28, u << 33, (long)u << 33, ~u, !u)", {-3, -1, -4, 15, 2, 1LL << 33, -2, 0}},
      {unit + "IS((char)(200 * u), (uchar)-u, -u < 1u, -u < 1L, 0u - u, (ulong)-u / 2, 6 & 3 * u, (6 | u) ^ 2)", {-56, 255, 0, 1, 0xffffffff, INT64_MAX, 2, 5}},
      {unit + "IS(u > 1, u >= 1, u <= 0, u != 1, u && 2, !u || 0, u ? 5 : 6, (u - 1) ?: 9)", {0, 1, 0, 0, 1, 0, 5, 9}},
    });
  }
}

TEST(EvaluatorValues, AssignmentsBoolsAndEnums) {
  expect_values({
    {"uchar c = 250; c += 10; short s = 1; s <<= 16; int n = 7; n /= 2.0; int m = n++; IS(c, s, m, n)", {4, 0, 3, 4}},
    {"int a, b; a = b = one + 1; int c = (a += 3, a * b); int d = a++ ?: 7; IS(a, b, c, d)", {6, 2, 10, 5}},
    {"bool a = 256 * one, b = 0.5f, c = in, d = 0; d--; a++; bool e[] = {2}; IS(a, b, c, d, e[0], ((int2)true).x)", {1, 1, 1, 1, 1, -1}},
    {"enum E { A = -2, B, C = 7 }; $ enum E e = B; e++; IS(A, e, C, sizeof(int3), vec_step(char3), 'a')", {-2, 0, 7, 16, 4, 97}},
  });
}

TEST(EvaluatorValues, ControlFlowAndCalls) {
  expect_values({
    {"for (int n = 0; n < 9; ++n) { if (n == 2) continue; if (n == 5) break; out[0] += n; } do out[1]++; while (zero);", {8, 1}},
    {"for (int n = 0; n < 5; ++n) switch (n) { case 0: out[n]++; default: out[n] += 10; break; case 2 ... 3: continue; }", {11, 10, 0, 0, 10}},
    {"int n = 0; goto inside; while (n < 3) { out[0] += 10; inside: out[0]++; n++; }", {23}},
    {"int n = 5; switch (n % 2) { case 0: do { out[0]++; case 1: out[1]++; } while ((n -= 2) > 0); }", {2, 3}},
    {"int f(int a, int b) { a -= b; return a; } $ int x = 9; IS(f(f(x, 1), f(3, 1)), x, f(x, 2) * f(x, 3))", {6, 9, 42}},
    {"typedef struct { int a[2]; } S; S f(S s, int n) { s.a[0] += n; return s; } $ S s = {{1, 2}}; IS(f(f(s, 1), 2).a[0], s.a[0])", {4, 1}},
    {"for (int n = 0; n < 2; ++n) { int a[3] = {5, n}; a[0] += a[2]++ + a[1]; out[n] = a[0]; }", {5, 6}},
    {"int a[2] = {({ int b[2] = {3, one}; b[0] + b[1]; }), 8}; IS(a[0], a[1])", {4, 8}},
  });
}

TEST(EvaluatorValues, Aggregates) {
  expect_values({
    {"union { uint n; uchar c[4]; float f; } u = {.f = 1}; IS(u.n, u.c[3], u.c[2])", {0x3f800000, 0x3f, 0x80}},
    {"struct __attribute__((packed)) { char c; int n; } s[2] = {{1, 2}, {3, 4}}; s[one].n++; IS(sizeof s, s[1].n, ((char *)s)[6])", {10, 5, 5}},
    {"struct { char c; int n __attribute__((aligned(16))); } s; IS(sizeof s, (char *)&s.n - &s.c)", {32, 16}},
    {"int a[2][3] = {[1] = {4, [2] = 6}}; char t[4] = \"ab\"; int (*row)[3] = a + 1; IS(a[0][2], (*row)[2], 0[a[1]], t[1], t[3])", {0, 6, 4, 98, 0}},
    {"int x = 1, *p = &x, **q = &p; **q += 2; int *r = (int[]){7, x}; IS(x, r[1], &in[9] - &in[2], in + 1 > in)", {3, 3, 7, 1}},
    {"struct S { int a; union { int b; uint c; }; } s = {1, {2}}, t = {3, {4}}; s = one ? t : s; IS(s.a, s.c)", {3, 4}},
  });
}

TEST(EvaluatorValues, ProgramScopeAndGenericPointers) {
  expect_values({
    {"global int a[3] = {1, 2}, z; global int *p = a + 1; $ static int s = 5; *p += s; IS(a[1], a[2], z)", {7, 0, 0}},
    {"constant int a = 3; constant int b = a + 1; $ IS(b, a)", {4, 3}},
    {"const int n = 6; constant int c = n; IS(c)", {6}},
    {"constant struct { char c; int2 v; constant char *s; } t[2] = {{1, (int2)(2, 3), \"xy\"}}; $ IS(t[0].v.y, t[0].s[1], t[1].c)", {3, 121, 0}},
    {"void set(int *p) { *p = 4; } $ local int a; int b; set(&a); set(&b); set(in); int *p = &a; IS(a, b, in[0], !to_local(p), *to_local(p))", {4, 4, 4, 0, 4}},
  });
}

TEST(EvaluatorValues, Vectors) {
  expect_values({
    {"int4 v = (int4)(1, 2, 3, 4); v = v.wzyx; v.xy = v.yx; v.odd += 10; IS(v.x, v.y, v.z, v.w)", {3, 14, 2, 11}},
    {"int2 v = (int2)(1, 2); v = (int2)(v.y, v.x); int2 w = v; w += w.x; IS(v.x, v.y, w.x, w.y)", {2, 1, 4, 3}},
    {"int16 v = vload16(0, in); IS(v.sF, v.hi.lo.y, v.even.s3, ((int8)(v.s01, 7, v.s345, 8, 9)).s5, ((int3)(v.s765)).hi.x)", {15, 9, 6, 5, 5}},
    {"global int4 *p = (global int4 *)in; p->zx = (int2)(8, 9); p[1].hi.x = 0; IS(in[0], in[1], in[2], in[6])", {9, 1, 8, 0}},
    {"char2 a = (char2)(1, 0); IS((a == a).x, (!a).y, (a && a).x, (a || a).y, (a << 9).x, ((uchar2)(200) + (uchar2)(100)).x)", {-1, -1, -1, 0, 2, 44}},
    {"int2 m = (int2)(1, -1), r = m ? (int2)(5) : (int2)(6); IS(r.x, r.y, ((double2)(1) < (double2)(2)).y)", {6, 5, -1}},
    {"IS(as_uchar4(0x01020304).x, as_long((int2)(1, 2)), as_int(-2.0f), as_short(1.0h))", {4, 0x200000001, -0x40000000, 0x3c00}},
    {"int4 v = vload4(1, in); int2 s = shuffle(v, (uint2)(3, 5)), t = shuffle2(v, -v, (uint2)(4, 9)); IS(s.x, s.y, t.x, t.y)", {7, 5, -4, 5}},
    {"vstore3((int3)(-1), 1, in); IS(in[2], in[3], in[5], in[6], vload3(2, in).x)", {2, -1, -1, 6, 6}},
  });
}

TEST(EvaluatorValues, Conversions) {
  expect_values({
    {"IS(convert_int(-2.5f), convert_int_rte(2.5f), convert_int_rte(3.5f), convert_int_rtp(2.1f), convert_int_rtn(-2.1f), (int)1.9)", {-2, 2, 4, 3, -3, 1}},
    {"IS(convert_char_sat(200), convert_uchar_sat(-1), convert_int_sat(NAN), convert_long_sat(ULONG_MAX), convert_short2_sat((float2)(-1e9f)).y)", {127, 0, 0, INT64_MAX, -32768}},
    {"int n = 16777217 * one; IS(convert_float(n), convert_float_rtp(n), convert_float_rtn(-n), convert_float_rtz(16777219.0), (half)2049)", {16777216, 16777218, -16777218, 16777218, 2048}},
    {"IS(as_long(convert_double_rtz(ULONG_MAX)), as_long(nextafter(1.0, 0.0)))", {0x43efffffffffffff, 0x3fefffffffffffff}},
    {"ushort h[4]; half *p = (half *)h; vstore_half(2049.0f, 0, p); vstore_half_rtp(2049.0f, 1, p); vstore_half_rtz(1e9f, 2, p);"
     "vstore_half(0x1p-24f, 3, p); IS(h[0], h[1], h[2], h[3], vload_half2(0, p).y)", {0x6800, 0x6801, 0x7bff, 1, 2050}},
  });
}

TEST(EvaluatorValues, IntegerAndRelationalFunctions) {
  expect_values({
    {"IS(abs(INT_MIN), abs_diff((char)-128, (char)127), add_sat(INT_MAX, 1), sub_sat(1u, 2u), hadd(INT_MAX, INT_MAX), rhadd(-2, 1), clamp(9, 1, 3))", {1LL << 31, 255, INT32_MAX, 0, INT32_MAX, 0, 3}},
    {"IS(clz((char)1), clz(0L), ctz(8), popcount((short)-1), rotate((uchar)0x81, (uchar)9), upsample((char)-1, (uchar)2), max(-1, 1), min(~0u, 1u))", {7, 64, 3, 16, 3, -254, 1, 1}},
    {"IS(mul_hi(-1, 1), mul_hi(ULONG_MAX, 4UL), mad_hi(1 << 30, 8, 1), mad_sat(LONG_MIN, 2L, 5L), mad_sat(ULONG_MAX, 2UL, 0UL), mad24(-3, 4, 5))", {-1, 3, 3, INT64_MIN, -1, -7}},
    {"IS(__builtin_clz(one), __builtin_ctzl(8L * one), __builtin_popcount(-one), __builtin_bswap16(one), __builtin_expect(one, 0))", {31, 3, 32, 256, 1}},
    {"IS(isless(1.0f, NAN), isnotequal(NAN, NAN), isunordered(1.0f, NAN), isinf((float2)(INFINITY)).x, signbit(-0.0), isnormal(0.0f))", {0, 1, 1, -1, 1, 0}},
    {"IS(any((int2)(1, -1)), all((int2)(1, -1)), any(1), select(4, 5, 2), select((int2)(4), (int2)(5), (int2)(2)).x, bitselect(0xf0, 0x0f, 0x3c))", {1, 0, 0, 5, 4, 0xcc}},
  });
}

TEST(EvaluatorValues, ExactFloatFunctions) {
  expect_values({
    {"IS(floor(-1.5f), ceil(1.1), round(2.5f), rint(2.5f), trunc(-1.9f), fmod(7.0f, -4.0f), remainder(7.0f, 4.0f), copysign(3.0f, -0.0f))", {-2, 2, 3, 2, -1, 3, -1, -3}},
    {"int e, q; float w, f; float m = frexp(24.0f, &e), r = remquo(7.0f, 2.0f, &q), p = modf(-2.25f, &w), t = fract(-2.25f, &f);"
     "IS(m * 4, e, r, q, p * 4, w, t * 4, f)", {3, 5, -1, 4, -1, -2, 3, -3}},
    {"IS(ldexp(3.0f, 4), ilogb(9.0f), as_int(nextafter(1.0f, 0.0f)), fma(4097.0f, 4097.0f, -16785408.0f), maxmag(-3.0f, 2.0f), fdim(5.0f, 3.0f), sqrt(9.0))", {48, 3, 0x3f7fffff, 1, -3, 2, 3}},
    {"float x = 0.1f * one; IS(as_int(x + 0.2f), as_int(x * 3), step(1.0f, 1.0f), sign(-4.0f), clamp(5.0f, 1.0f, 2.0f), 1.5h + 2.5h)", {0x3e99999a, 0x3e99999a, 1, -1, 2, 4}},
  });
}

TEST(EvaluatorValues, InexactFunctionsAllowWhatTheSpecificationDoesAndLittleMore) {
  struct Bound { const char* expression; double value; double allowed; double refused; };
  constexpr double ulp = 0x1p-23;
  for (const Bound& bound : std::initializer_list<Bound>{
    {"5.0f / (4 * one)", 1.25, 2.5 * ulp, 4 * ulp},
    {"sqrt(2.0f)", M_SQRT2, 3 * ulp, 5 * ulp},
    {"exp(0.5f)", std::exp(0.5), 3 * ulp, 5 * ulp},
    {"2 * sin(1.0f)", 2 * std::sin(1.0), 4 * ulp, 8 * ulp},
    {"pow(1.25f, 2.0f)", 1.5625, 16 * ulp, 18 * ulp},
    {"atan2pi(1.0f, -1.0f)", 0.75, 3 * ulp, 4 * ulp},
    {"half_recip(0.8f)", 1.25, 8191 * ulp, 8200 * ulp},
    {"mad(4097.0f, 4097.0f, -16785408.0f)", 0.5, 0.5, 4},
    {"degrees(0.03125f)", 5.625 / M_PI, 2 * ulp, 4 * ulp},
    {"mix(1.0f, 3.0f, 0.25f)", 1.5, 1e-3, 2e-3},
    {"smoothstep(0.0f, 2.0f, 1.0f)", 0.5, 1e-5, 2e-5},
    {"dot((float2)(1, 2), (float2)(3, 4))", 11, 48 * ulp, 1e-4},
    {"cross((float3)(1, 0, 0), (float3)(0, 1, 0)).z", 1, 3 * ulp, 1e-5},
    {"distance((float2)(4, 5), (float2)(1, 1))", 5, 24 * ulp, 1e-5},
    {"normalize((float2)(3, 4)).x", 0.6, 2 * ulp, 1e-6},
    {"work_group_reduce_add(exp(0.0f))", 1, 3 * ulp, 1e-5},
  }) {
    const Evaluation evaluation = analyser().evaluate(snippet(std::string("real[0] = ") + bound.expression + ";"));
    ASSERT_EQ(outcome(evaluation), "defined") << bound.expression;
    const Latitude latitude = evaluation.launches[0].arguments[1].latitudes.at(0);
    EXPECT_TRUE(latitude.low <= bound.value - bound.allowed && bound.value + bound.allowed <= latitude.high) << bound.expression;
    EXPECT_TRUE(bound.value - bound.refused < latitude.low && latitude.high < bound.value + bound.refused) << bound.expression;
  }
}

TEST(EvaluatorValues, Atomics) {
  expect_values({
    {"atomic_add(in, i); atomic_sub(in + 1, 2); atomic_min(in + 2, -i); atomic_max((global uint *)in + 3, -i); atomic_or(in + 4, 1 << i);"
     "atomic_xor(in + 5, i + 1); atom_inc(out + 7); barrier(CLK_GLOBAL_MEM_FENCE); if (i == 0) IS(in[0], in[1], in[2], in[3], in[4], in[5])", {6, -7, -3, -1, 15, 1, 0, 4}},
    {"local atomic_int a; if (i == 0) atomic_init(&a, INT_MAX); barrier(CLK_LOCAL_MEM_FENCE); atomic_fetch_add(&a, 1);"
     "barrier(CLK_LOCAL_MEM_FENCE); if (i == 0) IS(atomic_load(&a))", {INT32_MIN + 3}},
    {"if (i) return; int e = 0; bool done = atomic_compare_exchange_strong((global atomic_int *)in + 5, &e, 9);"
     "int a = atomic_cmpxchg(in + 2, 2, 7), b = atomic_xchg(in + 2, 1); IS(done, e, a, b, in[2])", {0, 5, 2, 7, 1}},
  }, 4);
}

TEST(EvaluatorValues, CollectivesAndCopies) {
  expect_values({
    {"out[i] = work_group_scan_exclusive_add(i) * 10 + work_group_reduce_max(i);", {5, 5, 15, 35, 65, 105}},
    {"out[i] = work_group_scan_exclusive_min(-i) + (long)work_group_broadcast(i, 2);", {INT32_MAX + 2LL, 2, 1, 0, -1, -2}},
    {"out[i] = sub_group_reduce_add(i) * 100 + get_sub_group_size() * 10 + get_sub_group_local_id();", {640, 641, 642, 643, 920, 921}},
    {"out[i] = sub_group_broadcast(i, 1) * 100 + !!sub_group_any(i == 5) * 10 + get_num_sub_groups();", {102, 102, 102, 102, 512, 512}},
    {"out[i] = work_group_scan_inclusive_add(0.5f * i) * 2;", {0, 1, 3, 6, 10, 15}},
    {"local int t[6]; event_t e = async_work_group_strided_copy(t, in, 6, 3, 0); wait_group_events(1, &e); out[i] = t[5 - i];", {15, 12, 9, 6, 3, 0}},
  }, 6, {.sub_group_sizes = {4}});
}

TEST(EvaluatorValues, A32BitDevice) {
  EvaluationOptions narrow;
  narrow.device.address_bits = 32;
  const std::string text = "struct { char c; global int *p; } s = {1, in + 3}; s.p--;"
                           "IS(sizeof s, (size_t)-one, *s.p, in - s.p, *(global int *)((uintptr_t)in + 4), get_global_id(0) - 1 < 1L << 32)";
  expect_values({{text, {8, 0xffffffff, 2, -2, 1, 1}}}, 1, narrow);
  expect_values({{text, {16, -1, 2, -2, 1, 0}}});
}
// clang-format on

}  // namespace
}  // namespace clobber::testing
