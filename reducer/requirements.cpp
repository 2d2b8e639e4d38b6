#include "reducer/requirements.hpp"

#include <algorithm>

namespace clobber {
namespace {

/// In OpenCL C 3.0 some extensions have a feature of the same name, and Clang wants both or neither.
DeviceProfile lacking(DeviceProfile device, const std::string& extension) {
  constexpr std::string_view khronos = "cl_khr_";
  std::erase(device.features, extension);
  if (extension.starts_with(khronos))
    std::erase(device.features, "__opencl_c_" + extension.substr(khronos.size()));
  return device;
}

}  // namespace

Case with_only_needed_requirements(Analyser& analyser, Case test_case, const DeviceProfile& device) {
  Requirements& needs = test_case.requirements;
  needs.images &= std::ranges::any_of(std::array{"image", "sampler_t"}, [&](const char* word) {
    return test_case.source.find(word) != std::string::npos;
  });
  if (needs.extensions.empty()) return test_case;
  const Case source_alone{.source = test_case.source, .build_options = test_case.build_options};
  const Evaluation with_all = analyser.evaluate(source_alone, {.device = device});
  std::erase_if(needs.extensions, [&](const std::string& extension) {
    // With no fp64, a double constant only draws a warning.
    const Evaluation without = analyser.evaluate(source_alone, {.device = lacking(device, extension)});
    return with_all.defined() && without.defined() && without.warnings == with_all.warnings;
  });
  return test_case;
}

}  // namespace clobber
