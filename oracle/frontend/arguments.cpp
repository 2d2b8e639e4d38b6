#include "oracle/frontend/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/frontend/builtin_headers.hpp"

namespace clobber {
namespace {

/// The build options that change what source means. The rest only steer a driver's optimiser or warnings.
bool concerns_the_front_end(std::string_view word) {
  return word.starts_with("-D") || word.starts_with("-U") || word == "-cl-single-precision-constant" ||
         word == "-cl-fast-relaxed-math" || word == "-cl-finite-math-only";
}

void add_features(std::vector<std::string>& arguments, const DeviceProfile& device, unsigned version) {
  std::string extensions = "-cl-ext=-all";
  for (const auto& feature : device.features) {
    // Before 3.0 the language version alone decides which features there are.
    if (feature.starts_with("__") && version < 300) continue;
    extensions += ",+" + feature;
    // Clang defines the macros of those that it knows; its header looks for the others.
    if (feature != "cl_khr_subgroups" || version >= 200) arguments.push_back("-D" + feature + "=1");
  }
  // These are all part of OpenCL C 2.0, yet `-all` takes them from it in later releases of Clang.
  if (version == 200) {
    for (const char* feature :
         {"atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_all_devices", "atomic_scope_device",
          "device_enqueue", "generic_address_space", "images", "pipes", "program_scope_global_variables",
          "read_write_images", "work_group_collective_functions"})
      extensions += fmt::format(",+__opencl_c_{}", feature);
  }
  arguments.push_back(extensions);
  if (device.has("__opencl_c_images")) arguments.emplace_back("-D__IMAGE_SUPPORT__=1");
  arguments.push_back(fmt::format("-D__OPENCL_VERSION__={}", device.version));
}

}  // namespace

std::vector<std::string> compiler_arguments(const Case& test_case, const DeviceProfile& device) {
  // OpenCL API, "Options Controlling the OpenCL C Version": the default is the highest 1.x.
  const unsigned version = std::min(requested_version(test_case).value_or(120), 300U);
  std::vector<std::string> arguments = {
      "-triple", device.address_bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown", "-x", "cl",
      fmt::format("-cl-std=CL{}.{}", version / 100, version / 10 % 10), "-finclude-default-header",
      "-fdeclare-opencl-builtins", "-internal-isystem", builtin_header_folder, "-nostdsysteminc",
      "-nobuiltininc", "-pedantic", "-Wno-newline-eof", "-Wno-comment", "-Wno-invalid-utf8",
      "-Wno-extra-semi", "-fno-spell-checking", "-fno-caret-diagnostics", "-ferror-limit", "20",
      // With these, Clang's header would switch on every extension.
      "-U__SPIR__", "-U__SPIR", "-U__SPIR32__", "-U__SPIR64__", "-U__IMAGE_SUPPORT__"};
  add_features(arguments, device, version);
  const BuildOptions options = split_build_options(test_case);
  for (size_t i = 0; i < options.words.size(); ++i) {
    const std::string& word = options.words[i];
    if (concerns_the_front_end(word)) arguments.push_back(word);
    if ((word == "-D" || word == "-U") && i + 1 < options.words.size())
      arguments.push_back(options.words[++i]);
  }
  for (const auto& folder : options.include_folders) arguments.push_back("-I" + folder);
  return arguments;
}

}  // namespace clobber
