// Exports and the site, from bugs that are put in the database directly, so that their text can be anything.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "corpus/case_file.hpp"
#include "corpus/files.hpp"
#include "db/campaigns.hpp"
#include "oracle/signature.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tools/report/dossier.hpp"
#include "tools/report/escape.hpp"

namespace clobber::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Escape, MarkupIsWellFormedForAnyBytes) {
  EXPECT_EQ(escape_markup("<a b=\"c\" d='e'>&"), "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;");
  EXPECT_EQ(clean_text("é€😀\t\n"), "é€😀\t\n");
  // A control, a stray byte, a cut character, an overlong one, a surrogate, U+FFFF and one past U+10FFFF.
  for (const std::string bad :
       {"\x1b", "\xff", "\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xef\xbf\xbf", "\xf4\x90\x80\x80"}) {
    std::string replaced;
    for (size_t i = 0; i < bad.size(); ++i) replaced += "\uFFFD";
    EXPECT_EQ(clean_text(bad), replaced);
  }
}

TEST(Escape, CReadsBackEveryByte) {
  std::string text =
      "?\?/ ?\?\?= \\\n\"\x01"
      "1\n";
  for (int c = 1; c < 256; ++c) text += static_cast<char>(c);
  const TemporaryFolder folder;
  folder.write(
      "t.c", fmt::format("#include <stdio.h>\n/* {}\n*/int main(void) {{ return fputs({}, stdout) < 0; }}\n",
                         c_comment("*/ /* ?\?/"), c_string(text)));
  ASSERT_EQ(run_program({"cc", "-std=c99", "-Wall", "-Werror", "t.c"}, folder.path()).err, "");
  EXPECT_EQ(run_program({"sh", "-c", "./a.out | od -An -v -tx1 | tr -d ' \\n'"}, folder.path()).out,
            fmt::format("{:02x}", fmt::join(Bytes(text.begin(), text.end()), "")));
}

TEST(Escape, MarkdownCannotBeLeft) {
  EXPECT_EQ(markdown_block("a\n````\nb", "c"), "``````c\na\n````\nb\n``````");
  EXPECT_EQ(markdown_text("a|b\n<img> [x](y)"), "a\\|b \\<img\\> \\[x\\](y)");
}

TEST(Scrubber, HidesPeopleAndPlacesAndLeavesCode) {
  const Scrubber scrubber({"/srv/Ada L/"}, {"ada", "lab7"});
  EXPECT_EQ(scrubber.text("/srv/Ada L/work/k.cl:3: by ada@lab7, in adapter"),
            ".../k.cl:3: by (hidden)@(hidden), in adapter");
  EXPECT_EQ(scrubber.text("in '/dev/shm/clobber-scratch-a1B2c3/x.so' /home/bob -I/opt/p/inc"),
            "in '.../x.so' ... -I.../inc");
  const char* harmless = "/usr/include/a.h https://example.org/a/b a / b x/y/z /* c */ // d/e";
  EXPECT_EQ(scrubber.text(harmless), harmless);
  EXPECT_EQ(scrubber.test_case({.source = "int ada = a /b/c; // ada /tmp/x/y\n"}).source,
            "int ada = a /b/c; // (hidden) .../y\n");
}

class Reports : public ::testing::Test {
 protected:
  void add_bug(const std::string& outcome, const std::string& text, const std::string& title,
               const RunResult& run = {}) {
    db::Database database(folder.path() / "clobber.db", db::Access::Create);
    const db::Id build = db::add_build(
        database, {.target = "pocl-" + outcome, .title = "PoCL", .platform = "Portable Computing Language"});
    const db::Id bug = db::add_bug(database, {.key = db::random_key(),
                                              .build = build,
                                              .outcome = outcome,
                                              .title = title,
                                              .first_seen = db::now()});
    db::Bug stored = db::get_bug(database, bug);
    stored.finding =
        db::add_finding(database, {.bug = bug, .build = build, .outcome = outcome, .detail = title},
                        {.original = text, .evidence = format_evidence(run)});
    db::update_bug(database, stored);
  }

  CommandResult clobber(const std::vector<std::string>& arguments,
                        const std::vector<std::string>& environment = {}) {
    return run_clobber(arguments, folder.path(), environment);
  }

  /// Exports bug 1 and builds its repro.c, which must draw no warning.
  void build_repro() {
    ASSERT_EQ(clobber({"bugs", "export", "1", "-o", "."}).err, "");
    ASSERT_EQ(run_program({"cc", "-std=c11", "-Wall", "-Wextra", "-O1", "repro.c", "-lOpenCL", "-lm"},
                          folder.path())
                  .err,
              "");
  }

  CommandResult run_repro(const std::string& fault = {}) {
    if (fault.empty())
      return run_program({"./a.out"}, folder.path(), {"POCL_CACHE_DIR=" + folder.path().string()});
    return run_program({"./a.out"}, folder.path(),
                       {"OCL_ICD_VENDORS=" + sibling_program("fake.icd").string(), "FAKE_DRIVER=" + fault});
  }

  /// The page as it stands in Chromium, once its script has run.
  std::string browse(const std::string& page) {
    const TemporaryFolder profile;
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--disable-quic",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--user-data-dir=" + profile.path().string(),
                                     "--dump-dom",
                                     "file://" + (folder.path() / "report" / page).string()};
    if (::geteuid() == 0) command.emplace_back("--no-sandbox");
    return run_program(command).out;
  }

  TemporaryFolder folder;
};

TEST_F(Reports, ReproPassesEveryKindOfArgumentOnACorrectDriver) {
  add_bug("wrong", R"(/*!
[config]
require_device_extensions: cl_khr_byte_addressable_store
kernel_name: k
dimensions: 2
global_size: 2 1 0
local_size: 2 1 0
[test]
global_offset: 1 0 0
arg_in: 0 buffer float[4] 0.1 nan -inf 2
arg_in: 1 long -9223372036854775808
arg_in: 2 buffer int[1] NULL
#@ arg_in: 3 local int[2]
#@ arg_in: 4 struct 1 0 0 0 2 0 0 0
arg_in: 5 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 6 sampler normalized_coords 0 addressing_mode CLAMP filter_mode NEAREST
#@ arg_in: 7 buffer long3[3] undefined
!*/
struct pair { int a, b; };
kernel void k(global float *f, long n, global int *none, local int *l, struct pair p, read_only image2d_t image,
              sampler_t s, global long3 *out) {
  size_t i = get_local_id(0);
  l[i] = p.a + p.b * i; // "quoted" \ é
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (long3)(n, l[1 - i], none == 0);
  f[3 * i] = sin(f[3 * i]) + read_imagef(image, s, (int2)(0, 0)).y;
  printf("item %d\n", (int)i);
}
)",
          "*/ every kind");
  ASSERT_NO_FATAL_FAILURE(build_repro());
  EXPECT_THAT(read_text(folder.path() / "repro.c"),
              AllOf(HasSubstr(".ranges ="), HasSubstr(".spans ="), HasSubstr(".printed =")));
  EXPECT_THAT(read_text(folder.path() / "report.md"),
              HasSubstr("launch 0: kernel k, global size 2 x 1, local size 2 x 1, global offset 1, 0\n"
                        "  argument 0: buffer float[4] "));
  EXPECT_THAT(clobber({"bugs", "show", "1"}).out, HasSubstr("argument 1: long -9223372036854775808\n"));
  const CommandResult right = run_repro();
  EXPECT_EQ(right.status, 0) << right.err;
  const CommandResult wrong = run_repro("fake_wrong_read");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.err, HasSubstr(": expected"));
  EXPECT_EQ(run_program({"./a.out", "No such platform"}, folder.path()).status, 2);
}

constexpr const char* simple_case = R"(/*!
[config]
kernel_name: k
global_size: 1 0 0
[test]
arg_out: 0 buffer int[1] 7
!*/
kernel void k(global int *out) { *out = 7; }
)";

TEST_F(Reports, ReproSeesAWriteOutsideABuffer) {
  add_bug("wrong", simple_case, "guard", {.launches = {{.arguments = {{.guard_damage = 4}}}}});
  ASSERT_NO_FATAL_FAILURE(build_repro());
  EXPECT_EQ(run_repro("none").status, 0);
  EXPECT_THAT(run_repro("fake_scribble_read").err, AllOf(HasSubstr("was written"), HasSubstr("FAIL")));
}

TEST_F(Reports, ReproSeesAHang) {
  add_bug("hang", simple_case, "hang", {.ending = Ending::TimedOut});
  ASSERT_NO_FATAL_FAILURE(build_repro());
  EXPECT_EQ(run_repro("none").status, 0);
  run_program({"cc", "-DTIME_LIMIT=1", "repro.c", "-lOpenCL", "-lm"}, folder.path());
  EXPECT_EQ(run_repro("fake_sleep_build").status, 1);
}

TEST_F(Reports, ReproSeesARefusalOfValidSource) {
  add_bug("rejected", simple_case, "rejected", {.ending = Ending::Refused});
  ASSERT_NO_FATAL_FAILURE(build_repro());
  EXPECT_EQ(run_repro("fake_refuse_build").status, 1);
}

TEST_F(Reports, ReproOfACrashAcceptsARefusalOfInvalidSource) {
  add_bug("crash", "kernel void k( {\n", "exit", {.ending = Ending::Exited});
  ASSERT_NO_FATAL_FAILURE(build_repro());
  EXPECT_EQ(run_repro("none").status, 0);
  EXPECT_EQ(run_repro("fake_exit_build").status, 1);
}

TEST_F(Reports, ExportNamesNoUserOrHome) {
  add_bug(
      "crash",
      "/*!\n[config]\nname: by adalove\n#@ env: SECRET=1\n!*/\n// /home/adalove/a.cl\nkernel void k() {}\n",
      "cannot open /home/adalove/x/y.h", {.log = "adalove in /tmp/clobber-scratch-123456/k.cl\n"});
  ASSERT_EQ(clobber({"bugs", "export", "1"}, {"USER=adalove", "HOME=/home/adalove"}).status, 0);
  for (const char* name : {"case.cl", "repro.c", "report.md"}) {
    EXPECT_THAT(read_text(folder.path() / "bug-1" / name),
                Not(::testing::ContainsRegex("adalove|/home|scratch|SECRET")));
  }
}

TEST_F(Reports, BrowserShowsHostileTextAsTextAndFilters) {
  const std::string hostile = "</pre></title><script>alert(1)</script><img src=x onerror=alert(1)>{{id}}";
  add_bug("crash", "kernel void k() {} // " + hostile + "\n" + hostile, "\">" + hostile,
          {.log = hostile + "\xff\x1b"});
  add_bug("wrong", simple_case, "a needle", {.launches = {{.arguments = {{.bytes = {9, 0, 0, 0}}}}}});
  clobber({"bugs", "status", "1", "reported", "--link", "javascript:alert(1)", "--note", hostile});
  ASSERT_EQ(clobber({"report"}).status, 0);
  EXPECT_THAT(read_text(folder.path() / "report/bugs/2.html"),
              HasSubstr(">7</td><td class=\"number actual\">9<"));

  EXPECT_THAT(browse("bugs/1.html"),
              AllOf(HasSubstr("&lt;script&gt;alert(1)&lt;/script&gt;"), HasSubstr("{{id}}"),
                    Not(::testing::ContainsRegex("<script|<img|href=\"javascript"))));
  const auto hidden = [](int id) {
    return ::testing::ContainsRegex(fmt::format("<tr id=\"bug-{}\"[^>]* hidden", id));
  };
  EXPECT_THAT(browse("index.html?search=NEEDLE"),
              AllOf(hidden(1), Not(hidden(2)), HasSubstr("1 of 2"), Not(HasSubstr("<img"))));
  EXPECT_THAT(browse("index.html?target=pocl-crash&status=reported"), AllOf(hidden(2), Not(hidden(1))));
}

TEST_F(Reports, SiteIsWrittenWhileACampaignHoldsTheLock) {
  add_bug("wrong", simple_case, "first");
  db::Database database(folder.path() / "clobber.db", db::Access::Write);
  const db::Time start = db::now() - std::chrono::minutes(1);
  const db::Id campaign = db::add_campaign(database, {.started = start});
  db::add_sample(database, campaign, {start + std::chrono::seconds(30), {.kernels = 1500}});
  const db::Transaction writing(database);
  db::set_title(database, 1, "not committed");
  ASSERT_EQ(clobber({"report"}).status, 0);
  EXPECT_THAT(read_text(folder.path() / "report/index.html"),
              AllOf(HasSubstr(">first<"), HasSubstr(">3,000<")));
}

}  // namespace
}  // namespace clobber::testing
