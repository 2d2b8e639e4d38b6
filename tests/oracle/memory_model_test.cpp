// Kernels whose results the memory model fixes, and their nearest neighbours whose results it leaves open.

#include <gmock/gmock.h>

#include "oracle/judge.hpp"
#include "tests/oracle/snippet.hpp"

namespace clobber::testing {
namespace {

using ::testing::HasSubstr;

/// `x` and `y` are global, `u` and `v` local, and all hold 0. SEEN says that both work-items' conditions
/// held.
Case pair_of(const std::string& first, const std::string& second, uint64_t group, uint64_t items = 2) {
  return snippet(
      "@#define SCOPE memory_scope_device"
      "@#define W(p, o) atomic_store_explicit(p, 1, memory_order_##o, SCOPE)"
      "@#define R(p, o) atomic_load_explicit(p, memory_order_##o, SCOPE)"
      "@#define FENCE(f, o, s) atomic_work_item_fence(f, memory_order_##o, memory_scope_##s)"
      "@#define F(o) FENCE(G, o, device)"
      "@#define G CLK_GLOBAL_MEM_FENCE@#define L CLK_LOCAL_MEM_FENCE"
      "@#define SEEN(c) int own = (c), other = atomic_xchg(in, 1 + own); out[i] = own && other == 2; if "
      "(other) atomic_xchg(in, 0)"
      "@$ global atomic_int *x = (global atomic_int *)real, *y = x + 1; local atomic_int us[2], *u = us, *v "
      "= us + 1;"
      "if (l == 0) { atomic_init(u, 0); atomic_init(v, 0); } barrier(L);"
      "if (i % 2 == 0) {" +
          first + ";} else {" + second + ";}",
      items, group);
}

struct Row {
  const char* first;
  const char* second;
  const char* fault;
};

void expect_rows(uint64_t group, std::initializer_list<Row> rows) {
  for (const auto& [first, second, fault] : rows) {
    const Evaluation evaluation = analyser().evaluate(pair_of(first, second, group));
    EXPECT_EQ(name_of(evaluation.problem.kind), fault) << first << " | " << second << "\n"
                                                       << evaluation.problem.message;
    if (evaluation.defined()) {
      EXPECT_EQ(evaluation.caveat, "") << first << " | " << second;
    }
  }
}

constexpr const char* fixed = "";
constexpr const char* varies = "order-dependence";

// clang-format off
TEST(MemoryModel, MessagePassing) {
  expect_rows(1, {
    {"W(x, relaxed); W(y, release)", "int r = R(y, acquire); out[1] = r > R(x, relaxed)", fixed},
    {"W(x, relaxed); W(y, relaxed)", "int r = R(y, acquire); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); W(y, release)", "int r = R(y, relaxed); out[1] = r > R(x, acquire)", varies},
    {"W(x, relaxed); W(y, release)", "out[1] = R(y, acquire) > R(x, relaxed)", varies},
    {"W(x, relaxed); W(y, release)", "if (R(y, acquire)) out[1] = !R(x, relaxed)", fixed},
    {"W(x, relaxed); W(y, release)", "if (R(y, relaxed)) out[1] = !R(x, relaxed)", varies},
    {"W(x, relaxed); F(release); W(y, relaxed)", "int r = R(y, relaxed); F(acquire); out[1] = r > R(x, relaxed)", fixed},
    {"W(x, relaxed); F(acquire); W(y, relaxed)", "int r = R(y, relaxed); F(acquire); out[1] = r > R(x, relaxed)", varies},
    {"F(release); W(x, relaxed); W(y, relaxed)", "int r = R(y, relaxed); F(acquire); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); FENCE(L, release, device); W(y, relaxed)", "int r = R(y, acquire); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); mem_fence(G); W(y, relaxed)", "int r = R(y, relaxed); mem_fence(G); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); W(y, release); atomic_store_explicit(y, 2, memory_order_relaxed)", "out[1] = R(y, acquire) == 2 && !R(x, relaxed)", fixed},
  });
}

TEST(MemoryModel, StoreAndLoadBuffering) {
  expect_rows(1, {
    {"W(x, seq_cst); SEEN(!R(y, seq_cst))", "W(y, seq_cst); SEEN(!R(x, seq_cst))", fixed},
    {"W(x, release); SEEN(!R(y, acquire))", "W(y, release); SEEN(!R(x, acquire))", varies},
    {"W(x, seq_cst); SEEN(!R(y, seq_cst))", "W(y, seq_cst); SEEN(!R(x, acquire))", varies},
    // Only an interleaving of the two groups shows this one.
    {"W(x, seq_cst); SEEN(R(y, seq_cst))", "W(y, seq_cst); SEEN(R(x, seq_cst))", varies},
    {"W(x, relaxed); F(seq_cst); SEEN(!R(y, relaxed))", "W(y, relaxed); F(seq_cst); SEEN(!R(x, relaxed))", fixed},
    {"W(x, relaxed); F(seq_cst); SEEN(!R(y, relaxed))", "W(y, seq_cst); SEEN(!R(x, seq_cst))", fixed},
    {"W(x, relaxed); F(acq_rel); SEEN(!R(y, relaxed))", "W(y, relaxed); F(seq_cst); SEEN(!R(x, relaxed))", varies},
    {"int r = R(x, relaxed); W(y, relaxed); SEEN(r)", "int r = R(y, relaxed); W(x, relaxed); SEEN(r)", varies},
    {"int r = R(x, relaxed); W(y, release); SEEN(r)", "int r = R(y, acquire); W(x, relaxed); SEEN(r)", fixed},
  });
}

TEST(MemoryModel, Coherence) {
  expect_rows(1, {
    {"W(x, relaxed)", "int r = R(x, relaxed); out[1] = r > R(x, relaxed)", fixed},
    {"W(x, relaxed)", "int r = R(x, relaxed); out[1] = r < R(x, relaxed)", varies},
    {"atomic_store(x, atomic_load(x) + 1)", "atomic_store(x, atomic_load(x) + 1)", varies},
    {"SEEN(atomic_fetch_add(x, 1) == 0)", "SEEN(atomic_fetch_add(x, 1) == 0)", fixed},
  });
}

TEST(MemoryModel, LocalAndGlobalMemoryAreOrderedApart) {
  expect_rows(2, {
    {"W(u, relaxed); W(v, release)", "int r = R(v, acquire); out[1] = r > R(u, relaxed)", fixed},
    {"W(x, relaxed); W(v, release)", "int r = R(v, acquire); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); mem_fence(G | L); W(v, relaxed)", "int r = R(v, relaxed); mem_fence(G | L); out[1] = r > R(x, relaxed)", fixed},
    {"W(x, relaxed); mem_fence(G | L); W(v, relaxed)", "int r = R(v, relaxed); mem_fence(L); out[1] = r > R(x, relaxed)", varies},
    {"W(x, relaxed); mem_fence(G); W(y, relaxed)", "int r = R(y, relaxed); mem_fence(G); out[1] = r > R(x, relaxed)", fixed},
    {"W(x, relaxed); F(release); W(y, relaxed)", "int r = R(y, relaxed); mem_fence(G); out[1] = r > R(x, relaxed)", varies},
  });
  const auto after = [](const std::string& flag) {
    return analyser().evaluate(snippet("if (i == 0) atomic_xchg(in, 1); barrier(" + flag + "); if (i == 1) out[0] = atomic_or(in, 0);", 2, 2)).verdict;
  };
  EXPECT_EQ(after("CLK_GLOBAL_MEM_FENCE"), Verdict::Defined);
  EXPECT_EQ(after("CLK_LOCAL_MEM_FENCE"), Verdict::Unsupported);
}

TEST(MemoryModel, OrdersAndScopesMustFit) {
  expect_rows(1, {
    {"W(x, acquire)", "", "domain"},
    {"R(x, release)", "", "domain"},
    {"FENCE(0, release, device)", "", "domain"},
    {"atomic_fetch_add_explicit(x, 1, memory_order_relaxed, memory_scope_work_group)", "atomic_fetch_add(x, 1)", "race"},
    {"atomic_load_explicit(x, memory_order_relaxed, memory_scope_work_group)", "atomic_load(x)", fixed},
  });
  const auto caveat = [](const char* first) { return analyser().evaluate(pair_of(first, "atomic_fetch_add(x, 1)", 2)).caveat; };
  EXPECT_THAT(caveat("atomic_fetch_add_explicit(x, 1, memory_order_relaxed, memory_scope_work_group)"), HasSubstr("mixes memory scopes"));
  EXPECT_THAT(caveat("atomic_fetch_add_explicit(x, 1, 0)"), HasSubstr("as a number"));
  EXPECT_EQ(caveat("memory_order o = memory_order_relaxed; atomic_fetch_add_explicit(x, 1, o)"), "");
}
// clang-format on

TEST(MemoryModel, WhatIsTooLargeToTryBlamesNoDevice) {
  Case crowd =
      pair_of("W(x, relaxed); W(y, relaxed)", "int r = R(y, relaxed); in[i / 2] = r > R(x, relaxed)", 1, 32);
  Argument& verdicts = crowd.launches[0].arguments[2];
  verdicts.expected = Bytes(verdicts.size());
  const Evaluation evaluation = analyser().evaluate(crowd);
  EXPECT_EQ(name_of(evaluation.problem.kind), "not-modelled") << evaluation.problem.message;

  RunResult run{.launches = {{.arguments = {{Bytes(64)}, {Bytes(32)}, {Bytes(64)}, {}, {}}}}};
  run.launches[0].arguments[2].bytes[0] = 1;
  EXPECT_EQ(judge(analyser(), crowd, evaluation, {.profile = generic_device()}, run).outcome,
            Outcome::Inconclusive);

  const Case one_object =
      pair_of("W(x, relaxed)", "int r = R(x, relaxed); in[i / 2] = r < R(x, relaxed)", 1, 32);
  EXPECT_THAT(analyser().evaluate(one_object).caveat, HasSubstr("too many to try"));
}

TEST(MemoryModel, PairsThatShareAnOutputAreNotTakenOneByOne) {
  // Whether both pairs run forwards or both backwards, one of them sets the bit.
  const Case hidden =
      snippet("if (atomic_inc(in + i / 2) == i / 2 && (i == 0 || i == 3)) atomic_or(in + 8, 1);", 4, 1);
  EXPECT_EQ(name_of(analyser().evaluate(hidden).problem.kind), varies);
}

}  // namespace
}  // namespace clobber::testing
