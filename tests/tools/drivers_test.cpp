// `devices`, `doctor` and tools/install-drivers.

#include <gmock/gmock.h>

#include "corpus/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

std::string only(const fs::path& vendors) { return "OCL_ICD_VENDORS=" + vendors.string(); }

CommandResult doctor_on_fake(const std::string& request) {
  return run_clobber({"doctor", "--timeout", "1s"}, ".",
                     {only(sibling_program("fake.icd")), "FAKE_DRIVER=" + request});
}

/// Compiles C into a shared library in the folder.
std::string make_library(const TemporaryFolder& folder, const std::string& name, const std::string& source,
                         std::vector<std::string> options = {}) {
  const fs::path library = folder.write(name, "");
  options.insert(options.begin(),
                 {"cc", "-shared", "-fPIC", "-o", library, folder.write("source.c", source)});
  EXPECT_EQ(run_program(options).status, 0);
  return library;
}

TEST(Devices, ListsDebiansDriversWithNoConfiguration) {
  const TemporaryFolder folder;
  const auto result =
      run_clobber({"devices", "--json"}, folder.path(), {"XDG_DATA_HOME=" + folder.path().string()});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(json_values(result.out, "name"), IsSupersetOf({"oclgrind-21.10", "pocl-3.1", "rusticl-22.3"}));
  EXPECT_THAT(json_values(result.out, "driver"), IsSupersetOf({"3.1+debian"}));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(Devices, BadInputGetsOneMessage) {
  const TemporaryFolder folder;
  folder.write("dead/dead.icd", "/no/such/library.so\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> inputs{
      {{"devices"}, "no working OpenCL driver"},
      {{"devices", "--target", "nothing"}, "unknown target `nothing`"},
      {{"devices", "--target", "absent.icd"}, "absent.icd: cannot read"},
      {{"devices", "--target", "dead/dead.icd"}, "/no/such/library.so"},
      {{"devices", "--config", "absent.toml"}, "absent.toml: cannot read"}};
  for (const auto& [arguments, message] : inputs) {
    const auto result = run_clobber(arguments, folder.path(), {only(folder.path())});
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(result.out, "");
  }
}

TEST(Doctor, PassesAWorkingDriverAndNamesItsVariable) {
  const auto result = run_clobber({"doctor", "--target", "rusticl", "--json"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(json_values(result.out, "health"), ElementsAre("works"));
  EXPECT_THAT(json_values(result.out, "notes"), ElementsAre(HasSubstr("RUSTICL_ENABLE")));
  EXPECT_THAT(json_values(result.out, "sandbox"), ElementsAre(HasSubstr("\"network\":true")));
}

TEST(Doctor, ExplainsDeadAndEmptyIcdFiles) {
  const TemporaryFolder folder;
  folder.write("dead.icd", "/no/such/library.so\n");
  folder.write("empty.icd", "");
  const auto result = run_clobber({"doctor"}, ".", {only(folder.path())});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("names /no/such/library.so, which is not there"));
  EXPECT_THAT(result.out, HasSubstr("empty or unreadable"));
  EXPECT_THAT(result.out, HasSubstr("No driver works"));
  // Others may work.
  const auto named = run_clobber({"doctor", "--target", folder.path() / "dead.icd"});
  EXPECT_EQ(named.status, 1);
  EXPECT_THAT(named.out, ::testing::Not(HasSubstr("No driver works")));
}

TEST(Doctor, ExplainsCrashesDeadlocksAndWrongResults) {
  EXPECT_THAT(doctor_on_fake("fake_crash_load").out,
              HasSubstr("fails as it starts: segmentation fault in fake::crash"));
  EXPECT_THAT(doctor_on_fake("fake_sleep_context").out,
              HasSubstr("deadlock in fake::sleep_for_ever while creating a context"));
  const auto wrong = doctor_on_fake("fake_wrong_read");
  EXPECT_THAT(wrong.out, HasSubstr("wrong results"));
  EXPECT_EQ(wrong.status, 1);
}

TEST(Doctor, ReproducesAClashWithAnApplicationsLibrary) {
  const TemporaryFolder folder;
  const auto version = [&](const std::string& name) {
    return "-Wl,--version-script=" + folder.write("map", name + " { *; };").string();
  };
  const auto old_copy =
      make_library(folder, "old/libshared.so", "void f() {}", {"-Wl,-soname,libshared.so", version("OLD")});
  const auto new_copy =
      make_library(folder, "new/libshared.so", "void f() {}", {"-Wl,-soname,libshared.so", version("NEW")});
  std::string fake = read_text(sibling_program("fake.icd"));
  fake.pop_back();
  const auto driver =
      make_library(folder, "driver.so", "void f(); void g() { f(); }",
                   {new_copy, "-Wl,--no-as-needed", fake, "-Wl,-rpath," + (folder.path() / "new").string()});
  const std::string icd = folder.write("driver.icd", driver);
  EXPECT_EQ(run_clobber({"doctor", "--target", icd}).status, 0);

  const auto clash = run_clobber({"doctor", "--target", icd, "--preload", old_copy});
  EXPECT_EQ(clash.status, 1);
  EXPECT_THAT(clash.out, HasSubstr("works alone"));
  EXPECT_THAT(clash.out, HasSubstr("needs the symbol version NEW, which the loaded " + old_copy + " lacks"));

  const auto twice =
      run_clobber({"doctor", "--target", icd, "--preload", make_library(folder, "a/libtbb.so.2", ""),
                   "--preload", make_library(folder, "b/libtbb.so.12", "")});
  EXPECT_THAT(twice.out, HasSubstr("2 copies of one library"));
  EXPECT_EQ(run_clobber({"doctor", "--target", icd, "--preload", "libabsent.so"}).status, 2);
}

TEST(InstallDrivers, InstallsOnceWhereClobberLooksAndLeavesNothingOnFailure) {
  const TemporaryFolder folder;
  const auto installer = folder.write("bin/micromamba", R"(#!/bin/sh
echo "$@" >> "$XDG_DATA_HOME/calls"
mkdir -p "$5/etc/OpenCL/vendors"
[ "$9" = pocl-cpu=6.0 ] && cp "$FAKE_ICD" "$5/etc/OpenCL/vendors"
)");
  fs::permissions(installer, fs::perms::owner_all);
  const std::vector<std::string> environment{"PATH=" + installer.parent_path().string() + ":/usr/bin:/bin",
                                             "XDG_DATA_HOME=" + folder.path().string(),
                                             "FAKE_ICD=" + sibling_program("fake.icd").string()};
  const auto install = [&](const std::string& driver) {
    return run_program({source_path("tools/install-drivers"), driver}, ".", environment);
  };
  EXPECT_EQ(install("pocl=../x").status, 2);
  EXPECT_FALSE(fs::exists(folder.path() / "clobber"));
  EXPECT_EQ(install("intel=1").status, 1);
  EXPECT_TRUE(fs::is_empty(folder.path() / "clobber/drivers"));
  EXPECT_EQ(install("pocl=6.0").status, 0);
  EXPECT_THAT(install("pocl=6.0").out, HasSubstr("already installed"));
  EXPECT_EQ(std::ranges::count(read_text(folder.path() / "calls"), '\n'), 2);
  EXPECT_EQ(run_clobber({"devices", "--target", "fake-1.0"}, ".", environment).status, 0);
}

}  // namespace
}  // namespace clobber::testing
