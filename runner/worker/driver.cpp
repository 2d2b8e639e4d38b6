#include "runner/worker/driver.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <algorithm>
#include <cstring>

#include "runner/worker/report.hpp"

namespace clobber::worker {
namespace {

[[noreturn]] void refuse(std::string detail) { throw Failure{{Ending::Refused, 0, std::move(detail)}}; }

void* load_library(const std::string& name, int scope, std::string_view failure = {}) {
  void* library = ::dlopen(name.c_str(), RTLD_LAZY | scope);
  if (library == nullptr) refuse(std::string(failure) + ::dlerror());
  return library;
}

/// Returns the library's path. The ICD loader would load it too, but would not say why it could not.
std::string load(const protocol::Driver& driver) {
  enter(Stage::Load);
  // Intel's driver looks up functions such as fma in the host program, and linkers drop an unused libm.
  load_library(LIBM_SO, RTLD_GLOBAL);
  for (const auto& name : driver.preload) load_library(name, RTLD_GLOBAL, protocol::preload_failure);
  const link_map* map = nullptr;
  ::dlinfo(load_library(driver.library, RTLD_LOCAL), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map == nullptr ? driver.library : map->l_name;
}

template <class Id, class Function, class... Arguments>
std::vector<Id> list_ids(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  if (function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

std::vector<cl_platform_id> platforms() { return list_ids<cl_platform_id>(clGetPlatformIDs); }

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  return list_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
}

void describe_language(cl_device_id device, protocol::DeviceReport& report) {
  // Older drivers may abort on a query that they do not know.
  if (report.version < "OpenCL 3") return;
  for (const auto& entry :
       query_list<cl_name_version>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
    report.all_language_versions.push_back(100 * CL_VERSION_MAJOR(entry.version) +
                                           10 * CL_VERSION_MINOR(entry.version));
  }
  for (const auto& entry :
       query_list<cl_name_version>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES)) {
    report.language_features.emplace_back(entry.name, ::strnlen(entry.name, sizeof entry.name));
  }
}

std::string bus_address(cl_device_id device) {
  const auto bus = query<cl_device_pci_bus_info_khr>(clGetDeviceInfo, device, CL_DEVICE_PCI_BUS_INFO_KHR);
  std::string address;
  for (const cl_uint part : {bus.pci_domain, bus.pci_bus, bus.pci_device, bus.pci_function})
    address += (address.empty() ? "" : ":") + std::to_string(part);
  return address;
}

protocol::DeviceReport describe(cl_platform_id platform, cl_device_id device) {
  const auto text = [&](cl_device_info name) { return query_text(clGetDeviceInfo, device, name); };
  protocol::DeviceReport report{
      .platform = query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
      .name = text(CL_DEVICE_NAME),
      .driver_version = text(CL_DRIVER_VERSION),
      .version = text(CL_DEVICE_VERSION),
      .language_version = text(CL_DEVICE_OPENCL_C_VERSION),
      .profile = text(CL_DEVICE_PROFILE),
      .extensions = text(CL_DEVICE_EXTENSIONS),
      .is_cpu = (query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
      .images = query<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
      .denormals = (query<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) &
                    CL_FP_DENORM) != 0,
      .address_bits = query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS),
      .max_group_size = query<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .local_memory = query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_memory = query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)};
  auto sizes = query_list<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sizes.resize(report.max_item_sizes.size(), 1);
  std::ranges::copy(sizes, report.max_item_sizes.begin());
  describe_language(device, report);
  if (report.extensions.find("cl_khr_pci_bus_info") != std::string::npos)
    report.bus_address = bus_address(device);
  return report;
}

}  // namespace

protocol::Inventory survey(const protocol::Survey& request) {
  protocol::Inventory inventory{.library_path = load(request.driver)};
  for (auto* platform : platforms()) {
    unsigned device_index = 0;
    for (auto* device : devices_of(platform)) {
      auto& report = inventory.devices.emplace_back(describe(platform, device));
      report.platform_index = inventory.platforms;
      report.device_index = device_index++;
    }
    ++inventory.platforms;
  }
  return inventory;
}

Device open_device(const protocol::Open& request) {
  load(request.driver);
  const auto all_platforms = platforms();
  if (request.platform_index >= all_platforms.size()) refuse("the driver offers no platform");
  auto* platform = all_platforms[request.platform_index];
  const auto devices = devices_of(platform);
  if (request.device_index >= devices.size()) refuse("the driver offers no device");

  enter(Stage::Context);
  Device device{.id = devices[request.device_index]};
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(platform), 0};
  device.context =
      create<Context>("clCreateContext", clCreateContext, properties.data(), 1, &device.id, nullptr, nullptr);
  device.has_sub_groups = query_text(clGetDeviceInfo, device.id, CL_DEVICE_VERSION) >= "OpenCL 2.1" &&
                          query<cl_uint>(clGetDeviceInfo, device.id, CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0;
  return device;
}

void make_queue(Device& device) {
  device.queue =
      create<Queue>("clCreateCommandQueue", clCreateCommandQueue, device.context.get(), device.id, 0);
}

}  // namespace clobber::worker
