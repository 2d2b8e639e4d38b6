#include "runner/family.hpp"

#include <algorithm>
#include <array>

#include "corpus/text.hpp"

namespace clobber {
namespace {

constexpr std::array families = {
    DriverFamily{"pocl", "PoCL", "libpocl", "POCL_"},
    DriverFamily{"rusticl", "rusticl", "libRusticlOpenCL", "RUSTICL_ LP_ GALLIVM_ NIR_", 2, "RUSTICL_ENABLE",
                 "llvmpipe"},
    DriverFamily{"clover", "Clover", "libMesaOpenCL", "CLOVER_"},
    DriverFamily{"oclgrind", "Oclgrind", "liboclgrind", "OCLGRIND_"},
    DriverFamily{"intel", "Intel", "libintelocl", "CL_CONFIG_", 1},
    DriverFamily{"neo", "Intel NEO", "libigdrcl", "IGC_"},
    DriverFamily{"nvidia", "NVIDIA", "libnvidia-opencl", "CUDA_VISIBLE_DEVICES", 1},
    DriverFamily{"amd", "AMD", "libamdocl", "AMD_OCL_", 1},
};

}  // namespace

bool DriverFamily::owns_variable(std::string_view variable) const {
  // These name places on one machine, or code to load.
  if (variable.ends_with("_DIR") || variable.ends_with("_PLUGINS")) return false;
  return std::ranges::any_of(split_words(variables), [&](auto start) { return variable.starts_with(start); });
}

const DriverFamily* family_of(std::string_view library) {
  const auto file = library.substr(library.rfind('/') + 1);
  const auto* found = std::ranges::find_if(
      families, [&](const DriverFamily& family) { return file.starts_with(family.library); });
  return found == families.end() ? nullptr : found;
}

}  // namespace clobber
