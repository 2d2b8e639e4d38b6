#include <gmock/gmock.h>

#include <csignal>

#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "oracle/signature.hpp"
#include "tests/support/files.hpp"
#include "tests/tools/failures.hpp"
#include "tools/campaign/nursery.hpp"
#include "tools/triage/filing.hpp"
#include "tools/triage/kindred.hpp"
#include "tools/triage/rebucket.hpp"

namespace clobber {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

using testing::abort_with;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

Analyser& analyser() {
  static Analyser shared;
  return shared;
}

Case defect(const std::string& name) {
  return read_case(testing::source_path("tests/cases/defects/" + name + ".cl"));
}

Constructs constructs_in(const std::string& source) {
  return find_constructs(Case{.source = source}, analyser());
}

TEST(Constructs, AreFoundWhereTheyStand) {
  EXPECT_THAT(constructs_in("void f(int n) { while (n--) if (n) barrier(1); }"),
              IsSupersetOf({"barrier", "barrier-in-loop", "barrier-in-branch", "barrier-in-helper"}));
  EXPECT_THAT(constructs_in("kernel void k(int n) { while (n--) {} barrier(1); }"),
              ElementsAre("barrier", "loop"));
  EXPECT_THAT(constructs_in("kernel void k(global int *p) { int a[2] = {1}; barrier(1); *p = a[0]; }"),
              IsSupersetOf({"private-array", "aggregate-across-barrier"}));
  EXPECT_THAT(constructs_in("kernel void k(global int *p) { __local int a[2]; barrier(1); *p = a[0]; }"),
              ElementsAre("barrier", "local-memory"));
  EXPECT_THAT(constructs_in("union U { int a; }; constant int c = 1;"),
              ElementsAre("constant-memory", "union"));
  EXPECT_THAT(constructs_in("kernel void k(global uint3 *p) { p->xy = rotate(p->yz, p->xx); }"),
              IsSupersetOf({"3-vector", "swizzle-store", "call:rotate"}));
  EXPECT_THAT(constructs_in("constant int a = 1; constant int *constant b[] = {&a};"),
              Contains("address-constant"));
  EXPECT_THAT(constructs_in("void f(int a) { int *b[] = {&a}; }"),
              ElementsAre("helper", "initialiser", "pointer", "pointer-table", "private-array"));
  EXPECT_EQ(constructs_in("int f(int2 a) { return any(a); }"),
            constructs_in("int f(int2 a) { return all(a); }"));
  EXPECT_THAT(constructs_in("not OpenCL"), IsEmpty());
}

TEST(Constructs, IncludePatterns) {
  const auto has = [](const std::string& construct, const std::string& body) {
    const std::string start =
        "typedef struct { int m; } S; kernel void k(global int *p, global int *q, S s) {";
    return std::ranges::count(constructs_in(start + body + "}"), construct) == 1;
  };
  EXPECT_TRUE(has("overwritten-load", "int a = p[1] + 1; barrier(1); *p = 0; *q = a;"));
  EXPECT_TRUE(has("overwritten-load", "int a; a = *p; while (*q) p[0]++; *q = a;"));
  EXPECT_FALSE(has("overwritten-load", "int a = p[1]; barrier(1); *q = a;"));
  EXPECT_FALSE(has("overwritten-load", "int a = p[1]; *p = a; barrier(1);"));
  EXPECT_TRUE(has("struct-argument-changed", "s.m++;"));
  EXPECT_FALSE(has("struct-argument-changed", "*p = s.m;"));
  EXPECT_TRUE(has("constant-call", "if (*q) *p = hadd(1, 2);"));
  EXPECT_TRUE(has("constant-call", "while (*q) *p = hadd(1, 2);"));
  EXPECT_TRUE(has("call:hadd", "*p = hadd(1, 2);"));
  EXPECT_TRUE(has("call:hadd", "if (*q) *p = hadd(1, (int)get_local_id(0));"));
  EXPECT_TRUE(has("odd-dimension", "*p = get_group_id(100);"));
  EXPECT_FALSE(has("odd-dimension", "*p = get_group_id(2u);"));
}

TEST(Constructs, MakeATitle) {
  EXPECT_EQ(describe_constructs({"barrier", "barrier-in-loop", "loop", "shift", "union"}),
            "a barrier in a loop and a union");
  EXPECT_EQ(describe_constructs({"call:rotate", "from-another-version"}), "rotate()");
  const Case ordered{
      .source = "kernel void k(global atomic_int *p) { atomic_store_explicit(p, 1, memory_order_release); }",
      .build_options = "-cl-std=CL2.0"};
  EXPECT_EQ(describe_constructs(find_constructs(ordered, analyser())), "release memory ordering");
}

TEST(Likeness, TellsTheKnownWrongResultsApart) {
  std::vector<Exemplar> known;
  for (const char* name :
       {"intel_negate_barrier_wrong", "pocl_guard_lost_wrong", "pocl_load_across_barrier_wrong",
        "rusticl_byval_struct_wrong", "rusticl_long_loop_wrong", "dim_out_of_range"}) {
    const Exemplar found{.bug = std::ssize(known), .constructs = find_constructs(defect(name), analyser())};
    EXPECT_EQ(closest(known, found), nullptr) << name;
    known.push_back(found);
  }
  const Exemplar same{.constructs = constructs_in("struct S { char c; }; void f(struct S s) { s.c = 1; }"
                                                  "kernel void k(global int *p) { struct S s; s.c = 0; for "
                                                  "(int i = 0; i < *p; i++) f(s); *p = s.c; }")};
  ASSERT_NE(closest(known, same), nullptr);
  EXPECT_EQ(closest(known, same)->bug, 3);
}

TEST(Likeness, CuresAndFamiliesDivide) {
  const std::vector<Exemplar> known{{.constructs = {"barrier", "loop"}, .cures = {"a", "b"}}};
  EXPECT_NE(closest(known, {.constructs = {"barrier", "goto"}, .cures = {"a", "b"}}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = {"barrier", "goto"}, .cures = {"c"}}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = {"barrier", "loop"}, .cures = {"a", "b"}, .family = "panic"}),
            nullptr);
}

TEST(Likeness, OneUnusualNeedAndTheSameCuresAreOneCause) {
  const std::vector<Exemplar> known{{.bug = 1, .constructs = {"atomic", "division", "loop"}, .cures = {"a"}},
                                    {.bug = 1, .constructs = {"division", "vload-vstore"}, .cures = {"a"}}};
  EXPECT_NE(closest(known, {.constructs = {"constant-memory", "division"}, .cures = {"a"}}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = {"constant-memory", "division"}, .cures = {"b"}}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = {"call:mad_sat", "loop"}, .cures = {"a"}}), nullptr);
  EXPECT_GT(likeness({.constructs = {"union"}, .cures = {"a"}, .refusal = "error"},
                     {.constructs = {"goto"}, .cures = {"a"}, .refusal = "error"}),
            0.5);
  EXPECT_THAT(possible_causes(known, "", {"division", "union"}), IsEmpty());
  EXPECT_THAT(possible_causes(with_essences(known), "", {"division", "union"}), SizeIs(1));
}

TEST(Likeness, ADecisiveNeedOutweighsTheCuresButNotARefusal) {
  const std::vector<Exemplar> known{{.constructs = {"barrier", "overwritten-load"}, .cures = {"a"}}};
  EXPECT_NE(closest(known, {.constructs = {"atomic", "loop", "overwritten-load"}, .cures = {"b"}}), nullptr);
  EXPECT_EQ(
      closest(known, {.constructs = {"barrier", "overwritten-load"}, .cures = {"a"}, .refusal = "error"}),
      nullptr);
}

TEST(Likeness, ABuiltInThatNothingCuresIsOneCause) {
  const std::vector<Exemplar> known{{.constructs = {"3-vector", "call:mad_sat", "vector"}}};
  const Constructs found{"atomic", "call:mad_sat", "constant-memory"};
  EXPECT_NE(closest(known, {.constructs = found}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = found, .cures = {"a"}}), nullptr);
  EXPECT_EQ(closest(known, {.constructs = {"address-constant", "atomic", "call:mad_sat"}}), nullptr);
}

TEST(Likeness, AnAttributeThatSurvivesReductionMakesCrashesKindred) {
  const Exemplar in_loop{.constructs = {"attribute:noinline", "helper", "loop", "volatile"}, .cures = {"a"}};
  EXPECT_TRUE(are_kindred(
      in_loop, {.constructs = {"attribute:noinline", "branch", "helper", "volatile"}, .cures = {"a"}}));
  EXPECT_FALSE(are_kindred(in_loop, {.constructs = {"helper", "loop", "volatile"}, .cures = {"a"}}));
}

class Filing : public ::testing::Test {
 protected:
  Filed file(const Target& target, const Failure& failure) {
    return file_failure(database, target, failure, {.source = db::Source::Generated});
  }
  Filed file_wrong(const Target& target, const std::string& name, const Facts& facts = {}) {
    const Failure failure{defect(name), {.outcome = Outcome::Wrong, .signature = "wrong"}};
    db::Finding finding = db::get_finding(database, file(target, failure).finding);
    EXPECT_FALSE(finding.bug);
    finding.constructs = find_constructs(failure.test_case, analyser());
    return file_reduced(database, target, finding, failure, facts);
  }

  testing::TemporaryFolder folder;
  db::Database database{folder.path() / "test.db", db::Access::Create};
  Target old_version{.name = "a-1", .title = "A 1", .fingerprint = {.platform = "A", .driver = "1"}};
  Target new_version{.name = "a-2", .title = "A 2", .fingerprint = {.platform = "A", .driver = "2"}};
};

TEST_F(Filing, AKnownCrashIsCountedAndFewAreKept) {
  const Filed first = file(old_version, abort_with("x > 0"));
  EXPECT_TRUE(first.is_new);
  for (int i = 0; i < 30; ++i) EXPECT_EQ(file(old_version, abort_with("x > 0")).bug, first.bug);
  EXPECT_EQ(db::get_bug(database, *first.bug).hits, 31);
  EXPECT_THAT(db::get_bug(database, *first.bug).title, AllOf(HasSubstr("A 1: "), HasSubstr("x > 0")));
  EXPECT_THAT(db::list_findings(database, {}), SizeIs(6));
  EXPECT_TRUE(file(old_version, abort_with("y")).is_new);
}

TEST_F(Filing, ACrashInTwoVersionsIsOneBug) {
  const Filed first = file(old_version, abort_with("x"));
  const Filed second = file(new_version, abort_with("renamed"));
  file_reduced(database, old_version, db::get_finding(database, first.finding), abort_with("x"),
               {.others = {{&new_version, abort_with("renamed")}}});
  EXPECT_EQ(db::get_bug(database, *second.bug).duplicate_of, first.bug);
  EXPECT_EQ(file(new_version, abort_with("renamed")).bug, first.bug);
}

TEST_F(Filing, CrashesThatOnlyMeetInAnotherVersionStayApart) {
  const Failure silent{
      .test_case = {.source = "kernel void k() {}\n"},
      .judgement = {.outcome = Outcome::Crash, .stage = Stage::Build, .signature = "abort in f"},
      .run = {.ending = Ending::Signalled,
              .stage = Stage::Build,
              .code = SIGABRT,
              .stacks = {{{.module = "libdriver.so", .symbol = "f"}}}}};
  const Filed first = file(new_version, silent);
  file_reduced(database, new_version, db::get_finding(database, first.finding), silent,
               {.others = {{&old_version, {.judgement = {.outcome = Outcome::Pass}}}}});
  const Filed second = file(old_version, abort_with("x"));
  file_reduced(database, old_version, db::get_finding(database, second.finding), abort_with("x"),
               {.others = {{&new_version, silent}}});
  EXPECT_FALSE(db::get_bug(database, *second.bug).duplicate_of);
  EXPECT_FALSE(db::get_bug(database, *first.bug).duplicate_of);
}

TEST_F(Filing, CrashesOfNearlyOneCaseWithTheSameCuresAreOneBug) {
  const auto joins = [&](const std::string& condition, const std::string& body, const std::string& cure) {
    Failure failure = abort_with(condition);
    failure.test_case.source = "kernel void k(global int *p) {" + body + "}";
    const Filed filed = file(old_version, failure);
    file_reduced(database, old_version, db::get_finding(database, filed.finding), failure,
                 {.switches = {{.name = cure, .cures = true}}});
    return join_kindred_crash(database, analyser(), *filed.bug);
  };
  EXPECT_FALSE(joins("a", "while (*p) *p = clz(*p);", "one"));
  EXPECT_TRUE(joins("b", "do *p = clz(p[1]); while (*p);", "one"));
  EXPECT_FALSE(joins("c", "while (*p) *p = clz(*p);", "another"));
  EXPECT_FALSE(joins("d", "if (*p) barrier(1);", "one"));
  EXPECT_FALSE(joins("e", "if (*p) barrier(1);", "one")) << "many causes need only control flow";
}

TEST_F(Filing, AFixedBugRegressesOnlyOnANewBuild) {
  const db::Id bug = *file(old_version, abort_with("x")).bug;
  db::add_event(database, bug, {.status = db::Status::Fixed});
  file(old_version, abort_with("x"));
  EXPECT_EQ(db::get_bug(database, bug).status, db::Status::Fixed);
  old_version.fingerprint.build_id = "rebuilt";
  file(old_version, abort_with("x"));
  EXPECT_EQ(db::get_bug(database, bug).status, db::Status::Regressed);
}

TEST_F(Filing, WrongResultsGetTheirBugAfterReduction) {
  const Filed first = file_wrong(old_version, "rusticl_byval_struct_wrong");
  EXPECT_THAT(db::get_bug(database, *first.bug).title,
              HasSubstr("A 1: wrong result with a struct passed by value"));
  EXPECT_EQ(file_wrong(old_version, "rusticl_byval_struct_wrong").bug, first.bug);
  EXPECT_TRUE(file_wrong(old_version, "rusticl_long_loop_wrong").is_new);
  EXPECT_TRUE(file_wrong(new_version, "rusticl_byval_struct_wrong").is_new) << "the first was not seen there";
}

TEST_F(Filing, RebucketingFollowsTheEvidenceAndKeepsDecisions) {
  // As older rules might have had it: one cause under two signatures, and two under one.
  const auto under = [&](const std::string& signature, const std::string& condition) {
    Failure failure = abort_with(condition);
    failure.judgement.signature = signature;
    return file(old_version, failure);
  };
  const Filed x = under("one", "x");
  const Filed y = under("one", "y");
  const Filed x_again = under("two", "x");
  const Filed noted = under("three", "x");
  const db::Id split = db::split_bug(database, {under("one", "x").finding});
  db::add_event(database, *noted.bug, {.status = db::Status::Ignored});
  db::set_title(database, *x.bug, "mine");
  database.query("UPDATE findings SET rules = 0");
  EXPECT_TRUE(needs_rebucketing(database));

  EXPECT_EQ(rebucket(database, analyser()).new_bugs, 1);
  EXPECT_FALSE(needs_rebucketing(database));
  EXPECT_EQ(db::get_bug(database, *x_again.bug).duplicate_of, x.bug);
  EXPECT_EQ(known_bug(database, old_version, abort_with("x")), x.bug);
  EXPECT_EQ(known_bug(database, old_version, abort_with("y")), db::get_finding(database, y.finding).bug);
  EXPECT_NE(db::get_finding(database, y.finding).bug, x.bug);
  EXPECT_EQ(db::get_bug(database, *x.bug).title, "mine");
  EXPECT_EQ(db::get_bug(database, *noted.bug).status, db::Status::Ignored);
  EXPECT_FALSE(db::get_bug(database, split).duplicate_of);
  const RebucketSummary again = rebucket(database, analyser());
  EXPECT_EQ(again.moved + again.new_bugs + again.merged_bugs, 0);
}

TEST_F(Filing, TheEvaluatorIsSuspectOnlyIfTwoDriversAndNoOtherAgree) {
  const Target other{.name = "b", .fingerprint = {.platform = "B"}};
  const auto wrong = [](const char* value) {
    return Trial{.judgement = {.outcome = Outcome::Wrong, .difference = Difference{.actual = value}}};
  };
  const auto suspect = [&](const std::vector<TargetTrial>& others) {
    return evaluator_is_suspect(old_version, wrong("1"), others);
  };
  EXPECT_TRUE(suspect({{&other, wrong("1")}, {&new_version, {.judgement = {.outcome = Outcome::Skipped}}}}));
  EXPECT_FALSE(suspect({{&other, wrong("1")}, {&new_version, {}}}));
  EXPECT_FALSE(suspect({{&other, wrong("2")}}));
  EXPECT_FALSE(suspect({{&new_version, wrong("1")}}));
}

TEST(Switches, AUsersFileAddsAndReplaces) {
  const testing::TemporaryFolder folder;
  const SwitchBook book = load_switches(folder.write("s.toml", R"([[switch]]
name = "opt-disable"
platform = "Acme"
drop_option = "-g"
env = "ACME=a=b"
kernel_attribute = 'vec_type_hint(int)')"));
  EXPECT_EQ(std::ranges::count(book.switches, "opt-disable", &Switch::name), 1);
  const Case test_case{.source = "void f() {}\nkernel void k() {}", .build_options = "-g -DX"};
  EXPECT_FALSE(apply_switch(book.switches.back(), analyser(), {}, test_case));
  const auto variant =
      apply_switch(book.switches.back(), analyser(), {.fingerprint = {.platform = "Acme CL"}}, test_case);
  ASSERT_TRUE(variant);
  EXPECT_EQ(variant->test_case.build_options, "-DX");
  EXPECT_EQ(variant->test_case.source, "void f() {}\n__attribute__((vec_type_hint(int))) kernel void k() {}");
  EXPECT_THAT(variant->target.environment, Contains(std::pair<std::string, std::string>("ACME", "a=b")));
}

TEST(Switches, AMistakeIsNamedWithItsLine) {
  const testing::TemporaryFolder folder;
  for (const char* line : {"colour = 'red'", "env = 'A'", "advice = 3", "env = ", "[other]"}) {
    const auto file = folder.write("s.toml", std::string("[[switch]]\nname = 'a'\n") + line + "\n");
    EXPECT_THAT([&] { load_switches(file); }, ThrowsMessage<InputError>(HasSubstr("s.toml:3: "))) << line;
  }
}

TEST(Mutants, AreVariedAndDefined) {
  Nursery nursery(1);
  for (const char* name : {"pocl_guard_lost_wrong", "rusticl_byval_struct_wrong"}) {
    nursery.add(0, std::make_shared<Parent>(make_parent(analyser(), defect(name)).value()));
  }
  std::set<std::string> sources;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const auto mutant = nursery.breed(analyser(), 0, seed);
    if (!mutant) continue;
    EXPECT_EQ(mutant->second.verdict, Verdict::Defined);
    sources.insert(mutant->first.source);
  }
  EXPECT_GT(sources.size(), 30);
  EXPECT_THAT(sources, AllOf(Contains(HasSubstr("> 0x70000000")), Contains(HasSubstr("== 9) {  }"))));
}

TEST(Mutants, DoNotInheritEarlierBuilds) {
  Case bug = defect("pocl_guard_lost_wrong");
  set_earlier_builds(bug, std::vector{Case{.source = "kernel void k() {}\n"}});
  EXPECT_THAT(earlier_builds(make_parent(analyser(), bug).value().test_case), IsEmpty());
}

TEST(Mutants, DeadCodeIsWhatNeverRan) {
  const Parent parent = make_parent(analyser(), defect("pocl_guard_lost_wrong")).value();
  ASSERT_THAT(parent.dead, SizeIs(1));
  EXPECT_EQ(parent.tree.nodes[parent.dead[0]].kind, NodeKind::Return);
  EXPECT_FALSE(
      make_parent(analyser(), read_case(testing::source_path("tests/cases/undefined/signed_overflow.cl"))));
}

TEST(Mutants, SpliceInTheDonorsStatements) {
  const Parent host = make_parent(analyser(), defect("rusticl_long_loop_wrong")).value();
  Case other = host.test_case;
  other.source = "kernel void k(global uint *o, global uint *i) { uint2 v = 1; v = rotate(v, v + 12345); }";
  const Parent donor = make_parent(analyser(), other).value();
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Case mutant = mutate(host, donor, seed);
    if (mutant.source.find("12345") != std::string::npos && analyser().evaluate(mutant).defined()) return;
  }
  FAIL() << "no mutant had the donor's statement";
}

}  // namespace
}  // namespace clobber
