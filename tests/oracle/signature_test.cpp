#include "oracle/signature.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "corpus/files.hpp"
#include "corpus/printable.hpp"
#include "corpus/text.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

/// A file of tests/oracle/logs: `title:`, `culprit:` and `vague:` lines, then evidence from a real driver.
/// It is named DRIVER+CAUSE+SAMPLE.txt.
struct Log {
  std::string name;
  std::map<std::string, std::string> expected;
  std::string evidence;
};

std::vector<Log> real_logs() {
  std::vector<Log> logs;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/oracle/logs"))) {
    const std::string text = read_text(entry.path());
    const size_t start = text.find("\nending: ") + 1;
    Log& log = logs.emplace_back(Log{entry.path().stem(), {}, text.substr(start)});
    for (const auto line : split_words(std::string_view(text).substr(0, start), "\n")) {
      log.expected.emplace(line.substr(0, line.find(':')), line.substr(line.find(':') + 2));
    }
  }
  return logs;
}

FailureSignature of_abort(const std::string& log, const Stack& stack = {}) {
  return failure_signature(
      {.ending = Ending::Signalled, .stage = Stage::Build, .code = 6, .log = log, .stacks = {stack}});
}

std::string of_refusal(const std::string& log) {
  return failure_signature({.ending = Ending::Refused, .stage = Stage::Build, .build_log = log}).signature;
}

TEST(Signature, RealLogsGetTheirTitles) {
  const auto logs = real_logs();
  ASSERT_GT(logs.size(), 15U);
  for (const Log& log : logs) {
    const RunResult run = parse_evidence(log.evidence).value();
    const FailureSignature found = failure_signature(run);
    EXPECT_EQ(found.title, log.expected.at("title")) << log.name;
    EXPECT_EQ(name_of(found.culprit), log.expected.at("culprit")) << log.name;
    EXPECT_EQ(found.vague ? "yes" : "no", log.expected.at("vague")) << log.name;
    EXPECT_EQ(format_evidence(run), log.evidence) << log.name;
  }
}

TEST(Signature, OneCauseHasOneSignatureAndSharesItOnlyIfItIsVague) {
  const auto logs = real_logs();
  for (const Log& a : logs) {
    const auto first = failure_signature(parse_evidence(a.evidence).value());
    for (const Log& b : logs) {
      const auto a_parts = split_words(a.name, "+");
      const auto b_parts = split_words(b.name, "+");
      if (first.vague || a_parts[0] != b_parts[0]) continue;
      const auto second = failure_signature(parse_evidence(b.evidence).value());
      EXPECT_EQ(first.signature == second.signature, a_parts[1] == b_parts[1]) << a.name << " and " << b.name;
    }
  }
}

TEST(Signature, MessagesLoseWhatVariesWithTheKernel) {
  EXPECT_EQ(of_abort("LLVM ERROR: Cannot select: t12: v4i8 = bswap t3\n").signature,
            "LLVM cannot select bswap");
  EXPECT_EQ(of_abort("LLVM ERROR: bad type i33 of %x.7 at 0x55aa in function f1\n").signature,
            "LLVM error: bad type iN of %_ at N");
  EXPECT_EQ(of_abort("thread 'a' panicked at src/core/kernel.rs:12:5:\nindex 7 is too big\n").signature,
            "panic at kernel.rs:12: index N is too big");
  EXPECT_EQ(of_abort("free(): invalid pointer\n").signature,
            of_abort("corrupted size vs. prev_size\n").signature);
  EXPECT_EQ(of_refusal("a.cl:1:2: warning: odd\n  error: x\n<source>:9:1: error: no member 'f3' in 'S1'\n"),
            "build fails: no member '_' in '_'");
  EXPECT_EQ(of_refusal("Error: unimplemented function(s) used: _Z5clampDv4_iii\n"),
            of_refusal("Error: unimplemented function(s) used: _Z5clampsss\n"));
}

TEST(Signature, AnAssertionInAHeaderIsToldApartByItsCaller) {
  const std::string log =
      "w: /llvm/Casting.h:578: auto llvm::cast(From*): Assertion `isa<To>(Val) && \"bad cast\"' failed.\n";
  EXPECT_EQ(of_abort(log, {{"libc.so.6", 1, "abort"}, {"libx.so", 2, "A::f(int)"}}).signature,
            "assertion \"bad cast\" fails in cast, in A::f");
}

TEST(Signature, AnOverflowIsTheSameWhereverInTheCycleItEnds) {
  const auto signature = [](size_t start) {
    const Stack cycle{{"libx.so", 1, "visit()"}, {"libx.so", 2, "fold()"}, {"libx.so", 3, "walk()"}};
    RunResult run{.ending = Ending::Signalled,
                  .code = 11,
                  .stacks = {{{"libx.so", start, "a_leaf()"}}},
                  .symptom = Symptom::StackOverflow};
    for (size_t i = start; i < start + 40; ++i) run.stacks[0].push_back(cycle[i % 3]);
    return failure_signature(run).signature;
  };
  for (const size_t start : {0, 1, 2}) EXPECT_EQ(signature(start), "stack overflow in fold");
}

TEST(Signature, TheCompilerIsBlamedOnlyOnEvidence) {
  RunResult run{.ending = Ending::Signalled, .stage = Stage::Launch, .code = 11};
  EXPECT_EQ(failure_signature(run).culprit, Culprit::Unknown);
  run.stacks = {{{"libLLVM.so", 1, "llvm::Type::getScalarType()"}}};
  EXPECT_EQ(failure_signature(run).culprit, Culprit::Unknown);
  run.stacks[0].push_back({"libLLVM.so", 2, "llvm::FPPassManager::runOnFunction(llvm::Function&)"});
  EXPECT_EQ(failure_signature(run).culprit, Culprit::Compiler);
  run.launches.emplace_back();
  EXPECT_EQ(failure_signature(run).culprit, Culprit::Unknown);
  EXPECT_EQ(failure_signature(RunResult{}).signature, "");
}

TEST(Signature, EvidenceKeepsWhatLaunchesProduced) {
  const RunResult run{
      .launches = {{{{{0, 0xAB}, -4}, {}, {Bytes(20000)}}, "a$\n\nlaunch:\nb"}, {{}, "c\n"}, {}},
      .sub_group_sizes = {16, 0, 8}};
  const RunResult back = parse_evidence(format_evidence(run)).value();
  ASSERT_EQ(back.launches.size(), 3U);
  EXPECT_EQ(back.launches[0].arguments.at(0).bytes, (Bytes{0, 0xAB}));
  EXPECT_EQ(back.launches[0].arguments.at(0).guard_damage, -4);
  EXPECT_EQ(back.launches[0].arguments.at(2).bytes, Bytes{});
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(back.launches[i].printed, run.launches[i].printed);
  EXPECT_EQ(back.sub_group_sizes, run.sub_group_sizes);
}

TEST(Signature, DamagedEvidenceGivesOnePrintableLineOrNothing) {
  std::mt19937 random(1);
  for (const Log& log : real_logs()) {
    for (int round = 0; round < 40; ++round) {
      std::string text = log.evidence.substr(0, log.evidence.size() - random() % (log.evidence.size() / 4));
      for (int edit = 0; edit < 20; ++edit)
        text[text.size() - 1 - random() % (text.size() / 4)] = "'\":<>(\x1b\xff/%"[random() % 10];
      const auto run = parse_evidence(text);
      if (!run) continue;
      const FailureSignature found = failure_signature(*run);
      EXPECT_EQ(found.title, printable(found.title));
      EXPECT_NE(found.signature, "");
    }
  }
  EXPECT_FALSE(parse_evidence("ending: somehow\n"));
  EXPECT_FALSE(parse_evidence("not evidence"));
}

}  // namespace
}  // namespace clobber::testing
