#include "runner/presets.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "corpus/text.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

// Clang optimises OpenCL C unless it gets -cl-opt-disable, which an -O2 here would override. Its driver
// declares the built-ins from a table, without parsing opencl-c.h. With no device library they stay external
// calls.
constexpr std::array presets = {
    Preset{"clang", "amdgpu", "Clang AMDGPU",
           "-x cl --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -fintegrated-cc1 -fno-crash-diagnostics "
           "{options} -S {source} -o case.s",
           true},
    Preset{"clang", "nvptx", "Clang NVPTX",
           "-x cl --target=nvptx64-nvidia-nvcl -march=sm_70 -fintegrated-cc1 -fno-crash-diagnostics "
           "{options} -S {source} -o case.s"},
    Preset{
        "clang", "spirv", "Clang SPIR-V",
        "-x cl --target=spirv64 -fintegrated-cc1 -fno-crash-diagnostics {options} -c {source} -o case.spv"},
    Preset{"ocloc", "", "Intel ocloc", "compile -file {source} -device tgllp -options {joined-options}"},
};

/// Drivers' packages bring older releases along, whose bugs nobody will fix.
constexpr uint64_t oldest_default_clang = 16;
constexpr uint64_t oldest_clang = 10;
constexpr uint64_t newest_clang = 60;

std::vector<std::pair<std::string, std::string>> program_names() {
  std::vector<std::pair<std::string, std::string>> names;
  for (uint64_t release = oldest_clang; release <= newest_clang; ++release)
    names.emplace_back("clang", std::to_string(release));
  names.insert(names.end(), {{"clang", ""}, {"ocloc", ""}});
  return names;
}

bool is_program(const fs::path& file) {
  std::error_code ignored;
  return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, ignored);
}

template <class Test>
const Preset* preset_with(const Test& test) {
  const auto* found = std::ranges::find_if(presets, test);
  return found == presets.end() ? nullptr : found;
}

}  // namespace

std::string Preset::name(std::string_view release) const {
  return fmt::format("{}{}{}{}{}", program, release.empty() ? "" : "-", release, back_end.empty() ? "" : "-",
                     back_end);
}

const Preset* preset_named(std::string_view name) {
  return preset_with([&](const Preset& preset) { return preset.name() == name; });
}

const Preset* preset_for_platform(std::string_view platform) {
  return preset_with([&](const Preset& preset) { return preset.platform == platform; });
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names(presets.size());
  std::ranges::transform(presets, names.begin(), [](const Preset& preset) { return preset.name(); });
  return names;
}

bool InstalledCompiler::could_be(std::string_view name) const {
  if (name.empty()) return by_default;
  if (!release.empty()) return preset->name(release).starts_with(name);
  return preset->program.starts_with(name) || name.starts_with(preset->program);
}

std::vector<InstalledCompiler> installed_compilers() {
  // OCL_ICD_VENDORS is how one narrows a run down to some drivers.
  const char* vendors = std::getenv("OCL_ICD_VENDORS");
  const bool narrowed = vendors != nullptr && *vendors != '\0';
  std::vector<InstalledCompiler> compilers;
  std::set<fs::path> seen;
  for (const auto& [name, release] : program_names()) {
    const fs::path program = find_program(release.empty() ? name : name + "-" + release);
    std::error_code ignored;
    if (program.empty()) continue;
    // A plain `clang` is usually a link to one that has a number.
    if (!seen.insert(fs::canonical(program, ignored)).second && release.empty()) continue;
    const bool current = parse_unsigned(release).value_or(newest_clang) >= oldest_default_clang;
    for (const Preset& preset : presets) {
      if (preset.program == name) compilers.push_back({&preset, program, release, current && !narrowed});
    }
  }
  return compilers;
}

fs::path find_program(const fs::path& name) {
  if (name.has_parent_path()) return is_program(name) ? fs::absolute(name) : fs::path();
  const char* path = std::getenv("PATH");
  for (const fs::path folder : split_words(path == nullptr ? "" : path, ":")) {
    // A compiler cache would answer in the compiler's place.
    std::error_code ignored;
    if (is_program(folder / name) && fs::canonical(folder / name, ignored).filename() != "ccache")
      return fs::absolute(folder / name);
  }
  return {};
}

}  // namespace clobber
