#pragma once

// What Clobber and clobber-worker say to each other, in the form of corpus/wire.hpp. A worker gets either
// one Survey, or one Open and then any number of Jobs. Each Survey and Job is answered by events up to a
// Done; an Open is answered by Ready, or by Done if it fails. A Job may be sent only after a Ready. A
// WantsTurn is answered by an empty message, when the turn has come.

#include <string>
#include <variant>
#include <vector>

#include "corpus/case.hpp"
#include "runner/result.hpp"

namespace clobber::protocol {

struct Driver {
  std::string library;
  std::vector<std::string> preload;
};

/// Asks for an Inventory.
struct Survey {
  Driver driver;
};

/// What a template builds before it is copied. Calling a built-in makes a driver load its library of them,
/// which is most of a cold start.
constexpr const char* warming_source =
    "kernel void k(global uint *p) { p[get_global_id(0)] = rotate(p[0], p[1]); "
    "barrier(CLK_GLOBAL_MEM_FENCE); }\n";

struct Open {
  Driver driver;
  unsigned platform_index = 0;
  unsigned device_index = 0;
  /// Whether jobs go to forked copies of the warmed process, so that a crash needs no cold start.
  bool as_template = false;
};

struct Job {
  std::string source;
  std::string options;
  std::vector<std::string> include_folders;
  std::vector<Launch> launches;
  /// Whether worker/lean_header.hpp may be used.
  bool lean_header = false;
  /// Whether each launch must wait for its turn on the device.
  bool takes_turns = false;
};

/// The only request of a worker for an offline compiler. It is answered by Entered and the program's own end,
/// or by Done if the program cannot be started.
struct Become {
  std::string program;
  std::vector<std::string> words;
};

using Request = std::variant<Survey, Open, Job, Become>;

/// A device's answers to clGetDeviceInfo; empty or 0 for a query that it does not know.
struct DeviceReport {
  unsigned platform_index = 0;
  unsigned device_index = 0;
  std::string platform;
  std::string name;
  std::string driver_version;
  std::string version;
  std::string language_version;
  std::string profile;
  std::string extensions;
  /// As 120 or 300.
  std::vector<unsigned> all_language_versions;
  std::vector<std::string> language_features;
  bool is_cpu = false;
  bool images = false;
  bool denormals = false;
  unsigned address_bits = 0;
  uint64_t max_group_size = 0;
  Size3 max_item_sizes{};
  uint64_t local_memory = 0;
  uint64_t constant_memory = 0;
  /// Its PCI address, where it has cl_khr_pci_bus_info.
  std::string bus_address;
};

struct Inventory {
  /// The file that the library's name stood for.
  std::string library_path;
  unsigned platforms = 0;
  std::vector<DeviceReport> devices;
};

/// The parts of the sandbox that the kernel granted.
struct Confinement {
  bool writes = false;
  bool signals = false;
  bool network = false;
};

struct Ready {
  /// The process that will do the jobs: the worker itself, or its present copy.
  int pid = 0;
};

/// From a template. Another Ready follows.
struct CopyDied {
  int wait_status = 0;
};

struct Entered {
  Stage stage = Stage::Load;
};

struct Built {
  std::string log;
};

/// The turn lasts until the launch's output, or the Done.
struct WantsTurn {};

struct Launching {
  uint32_t sub_group_size = 0;
};

/// Starts the detail of a Done for a library that could not be preloaded.
constexpr std::string_view preload_failure = "cannot preload ";

struct Done {
  Ending ending = Ending::Finished;
  int code = 0;
  std::string detail;
};

/// Not in OpenCL's headers: NVIDIA's status after a kernel's illegal read or write.
constexpr int nvidia_illegal_access = -9999;

/// The device is lost or something has run out. A driver may then crash or hang in any call, and if it does,
/// this stands for the Done.
struct Failing {
  Done done;
};

using Event = std::variant<Confinement, Ready, CopyDied, Entered, Inventory, Built, WantsTurn, Launching,
                           LaunchOutput, Failing, Done>;

}  // namespace clobber::protocol
