#include "runner/environment.hpp"

#include <unistd.h>

#include <map>

#include "corpus/text.hpp"
#include "runner/family.hpp"

namespace clobber {
namespace {

void add_assignment(Environment& variables, std::string_view text) {
  const size_t equals = text.find('=');
  if (equals != std::string_view::npos)
    variables.emplace_back(text.substr(0, equals), text.substr(equals + 1));
}

Environment our_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) add_assignment(variables, *entry);
  return variables;
}

Environment only_of_family(Environment variables, const DriverFamily& family) {
  std::erase_if(variables, [&](const auto& variable) { return !family.owns_variable(variable.first); });
  return variables;
}

/// There is a worker for each core already, and a driver's spare threads burn CPU while they wait.
Environment single_threads() {
  return {{"POCL_MAX_PTHREAD_COUNT", "1"},
          {"POCL_CPU_MAX_CU_COUNT", "1"},
          {"LP_NUM_THREADS", "0"},
          {"CL_CONFIG_CPU_TBB_NUM_WORKERS", "1"},
          {"OCLGRIND_NUM_THREADS", "1"}};
}

/// A build that is answered from a cache tests nothing, and cannot confirm a finding. Mesa's is the
/// exception: without it llvmpipe compiles again for each launch. It starts empty, in the process's scratch
/// folder.
Environment caches() {
  return {{"POCL_KERNEL_CACHE", "0"},
          {"MESA_SHADER_CACHE_DISABLE", "false"},
          {"CUDA_CACHE_DISABLE", "1"},
          {"NEO_CACHE_PERSISTENT", "0"},
          {"AMD_COMGR_CACHE", "0"}};
}

/// We take stacks ourselves, and messages must read the same everywhere.
Environment plain_messages() {
  return {{"LLVM_DISABLE_SYMBOLIZATION", "1"}, {"RUST_BACKTRACE", "0"}, {"LC_ALL", "C"}};
}

}  // namespace

Environment driver_environment(std::string_view library) {
  const DriverFamily* family = family_of(library);
  if (family == nullptr) return {};
  Environment needed;
  if (!family->needed_variable.empty()) needed.emplace_back(family->needed_variable, family->needed_value);
  return combine(needed, only_of_family(our_environment(), *family));
}

Environment case_environment(const Case& test_case, std::string_view library) {
  const DriverFamily* family = family_of(library);
  if (family == nullptr) return {};
  Environment variables;
  for (const auto& [key, value] : test_case.notes) {
    if (key == "env") add_assignment(variables, trim(value));
  }
  return only_of_family(variables, *family);
}

Environment combine(const Environment& weaker, const Environment& stronger) {
  std::map<std::string, std::string> merged(weaker.begin(), weaker.end());
  for (const auto& [name, value] : stronger) merged[name] = value;
  return {merged.begin(), merged.end()};
}

std::vector<std::string> worker_environment(const Environment& own, const std::filesystem::path& scratch) {
  Environment places{{"OCL_ICD_VENDORS", scratch.string() + "/"}};
  for (const char* name :
       {"HOME", "PWD", "TMPDIR", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"}) {
    places.emplace_back(name, scratch);
  }
  Environment variables = single_threads();
  for (const auto& layer : {our_environment(), caches(), plain_messages(), own, places}) {
    variables = combine(variables, layer);
  }
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) {
    if (name != "OCL_ICD_FILENAMES") entries.push_back(name + "=" + value);
  }
  return entries;
}

}  // namespace clobber
