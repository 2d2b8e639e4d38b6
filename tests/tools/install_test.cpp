// The installed tree, the man page and shell completion.

#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

TEST(Install, TheTreeWorksWhenMovedAndThroughALink) {
  const TemporaryFolder folder;
  const fs::path build = sibling_program("clobber").parent_path().parent_path();
  // With a component named, the manifest of a real installation from this build is left alone.
  const auto installed = run_program(
      {"cmake", "--install", build, "--component", "Unspecified", "--prefix", folder.path() / "first"});
  ASSERT_EQ(installed.status, 0) << installed.err;
  const fs::path tree = folder.path() / "second place";
  fs::rename(folder.path() / "first", tree);
  fs::create_symlink(tree / "bin/clobber", folder.path() / "link");

  const auto run = run_program(
      {"./link", "run", source_path("tests/cases/defined/atomic_sum.cl"), "--target", "oclgrind", "--json"},
      folder.path());
  EXPECT_EQ(json_values(run.out, "outcome"), std::vector<std::string>{"pass"}) << run.err;
  EXPECT_THAT(run_program({tree / "bin/clobber-install-drivers", "--help"}).out,
              HasSubstr("Usage: clobber-install-drivers"));
  EXPECT_EQ(read_text(tree / "share/man/man1/clobber.1"), run_clobber({"manual"}).out);
  EXPECT_TRUE(fs::exists(tree / "share/doc/clobber/docs/installing.md"));

  fs::remove(tree / "libexec/clobber/clobber-worker");
  const auto broken = run_program({"./link", "devices"}, folder.path());
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("libexec/clobber/clobber-worker"));
}

TEST(Install, OnlyTheBuiltInHeadersOfClangAreRead) {
  const TemporaryFolder folder;
  const auto verdict = [&](const std::string& header) {
    const auto file = folder.write(
        "k.cl", "#include <" + header + ">\nkernel void k(global int *p) { p[get_global_id(0)] = 1; }");
    return json_values(run_clobber({"check", file, "--json"}).out, "verdict").at(0);
  };
  EXPECT_EQ(verdict("opencl-c-base.h"), "defined");
  // It lies beside the other in the Clang that Clobber was built with.
  EXPECT_EQ(verdict("stdbool.h"), "invalid");
}

TEST(Manual, RendersEveryCommandAndOptionWithNoWarning) {
  const TemporaryFolder folder;
  const auto source = folder.write("clobber.1", run_clobber({"manual"}).out);
  const auto page =
      run_program({"man", "--warnings=w", "-l", source}, ".", {"MANWIDTH=80", "LC_ALL=C.UTF-8"});
  EXPECT_EQ(page.status, 0);
  EXPECT_EQ(page.err, "");
  for (const char* text : {"clobber bugs export [OPTION]... ID\n", "clobber check [OPTION]... CASE...\n",
                           "-o, --output DIR\n", "--cpu-time TIME\n", "(default: clobber.db)",
                           "clobber manual | man -l -\n", "--options='-DN=4", "EXIT STATUS"}) {
    EXPECT_THAT(page.out, HasSubstr(text));
  }
}

/// What bash offers for a line, whose words are split as bash splits them, or the completion it falls back
/// on.
std::string bash_offers(std::vector<std::string> words, const fs::path& folder = ".") {
  const char* script = R"(source <("$0" completion bash)
      compopt() { echo -n "$2"; }
      COMP_WORDS=("$0" "$@") COMP_CWORD=$#
      _clobber "$0"
      echo -n "${COMPREPLY[*]}")";
  words.insert(words.begin(), {"bash", "-c", script, sibling_program("clobber")});
  return run_program(words, folder, {"OCL_ICD_VENDORS=" + sibling_program("fake.icd").string()}).out;
}

TEST(Completion, OffersCommandsOptionsAndValues) {
  EXPECT_EQ(bash_offers({"d"}), "devices doctor");
  EXPECT_EQ(bash_offers({"bugs", "--db", "show", "ex"}), "export");
  EXPECT_EQ(bash_offers({"bugs", "show", "3", "--js"}), "--json");
  EXPECT_EQ(bash_offers({"bugs", "show", ""}), "");
  EXPECT_EQ(bash_offers({"fuzz", "--wit"}), "--with --without");
  EXPECT_EQ(bash_offers({"fuzz", "--ver"}), "");
  EXPECT_EQ(bash_offers({"fuzz", "--time", ""}), "");
  EXPECT_EQ(bash_offers({"gen", "--with", "unio"}), "unions");
  EXPECT_EQ(bash_offers({"gen", "--without", "=", "unio"}), "unions");
  EXPECT_EQ(bash_offers({"completion", ""}), "bash zsh fish");
  EXPECT_EQ(bash_offers({"check", "a.cl", "--json", ""}), "default");
  EXPECT_EQ(bash_offers({"check", "--", "-"}), "default");
  EXPECT_EQ(bash_offers({"report", "-o", ""}), "dirnames");
  EXPECT_EQ(run_clobber({"completion", "csh"}).status, 2);
}

TEST(Completion, OffersConfiguredTargetsWithoutStartingThem) {
  const TemporaryFolder folder;
  folder.write("clobber.toml", "[target.mine]\nbase = 'absent.icd'\n");
  folder.write("broken.toml", "[");
  EXPECT_EQ(bash_offers({"run", "-t", "m"}, folder.path()), "mine");
  EXPECT_EQ(bash_offers({"run", "--config", "=", "broken.toml", "--target", "f"}, folder.path()), "fake-1.0");
  EXPECT_EQ(bash_offers({"run", "--config", "broken.toml", "--target", "m"}, folder.path()), "default");
  EXPECT_EQ(bash_offers({"run", "-t", "./"}, folder.path()), "default");
}

TEST(Completion, WorksInFishAndZsh) {
  const TemporaryFolder home;
  const std::vector<std::string> environment{
      "PATH=" + sibling_program("clobber").parent_path().string() + ":/usr/bin:/bin",
      "HOME=" + home.path().string()};
  const auto fish = run_program({"fish", "--no-config", "-c",
                                 "clobber completion fish | source; complete -C 'clobber gen --with=unio'"},
                                ".", environment);
  EXPECT_THAT(fish.out, ::testing::StartsWith("--with=unions\t")) << fish.err;
  // Zsh's own completion functions need a terminal.
  const auto zsh =
      run_program({"zsh", "-fc", R"(compdef() {}; compset() {}; _describe() { print -r -- ${(P)2} }
      source <(clobber completion zsh)
      words=(clobber bugs ex) CURRENT=3 PREFIX=ex
      _clobber)"},
                  ".", environment);
  EXPECT_THAT(zsh.out, ::testing::StartsWith("export:Write a bug's")) << zsh.err;
}

}  // namespace
}  // namespace clobber::testing
