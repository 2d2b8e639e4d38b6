#include "corpus/device.hpp"

#include <algorithm>

#include "corpus/limits.hpp"

namespace clobber {

bool DeviceProfile::has(std::string_view feature) const {
  return std::ranges::find(features, feature) != features.end();
}

bool DeviceProfile::has_language(unsigned language_version) const {
  return std::ranges::find(language_versions, language_version) != language_versions.end();
}

const DeviceProfile& generic_device() {
  static const DeviceProfile device{
      .version = 300,
      .language_versions = {100, 110, 120, 200, 300},
      .features = {"cl_khr_byte_addressable_store",
                   "cl_khr_fp16",
                   "cl_khr_fp64",
                   "cl_khr_3d_image_writes",
                   "cl_khr_global_int32_base_atomics",
                   "cl_khr_global_int32_extended_atomics",
                   "cl_khr_local_int32_base_atomics",
                   "cl_khr_local_int32_extended_atomics",
                   "cl_khr_int64_base_atomics",
                   "cl_khr_int64_extended_atomics",
                   "cl_khr_subgroups",
                   "__opencl_c_3d_image_writes",
                   "__opencl_c_atomic_order_acq_rel",
                   "__opencl_c_atomic_order_seq_cst",
                   "__opencl_c_atomic_scope_device",
                   "__opencl_c_atomic_scope_all_devices",
                   "__opencl_c_device_enqueue",
                   "__opencl_c_fp64",
                   "__opencl_c_generic_address_space",
                   "__opencl_c_images",
                   "__opencl_c_int64",
                   "__opencl_c_pipes",
                   "__opencl_c_program_scope_global_variables",
                   "__opencl_c_read_write_images",
                   "__opencl_c_subgroups",
                   "__opencl_c_work_group_collective_functions"},
      .address_bits = 64,
      .max_group_size = limits::group_size,
      .max_item_sizes = {limits::group_size, limits::group_size, limits::group_size},
      .local_memory = limits::argument_bytes,
      .constant_memory = limits::argument_bytes,
      .denormals = false};
  return device;
}

}  // namespace clobber
