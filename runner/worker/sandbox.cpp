#include "runner/worker/sandbox.hpp"

#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>
#include <memory>

#include "runner/descriptor.hpp"

namespace clobber::worker {
namespace {

// Landlock's later additions, which Debian 12's headers lack. The ABI version that has each is in brackets.
constexpr uint64_t access_truncate = uint64_t{1} << 14;  // (3)
constexpr uint64_t scope_signal = uint64_t{1} << 1;      // (6)
struct Ruleset {
  uint64_t file_access = 0;
  uint64_t network_access = 0;
  uint64_t scopes = 0;
};

constexpr uint64_t write_access = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                  LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                                  LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                                  LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                                  LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM;

/// Existing files that drivers must write to. They name their threads through /proc/self/task.
constexpr std::array writable_files = {"/dev/null", "/dev/zero",  "/dev/dri",   "/dev/nvidia*",   "/dev/kfd",
                                       "/dev/dxg",  "/dev/accel", "/dev/mali*", "/proc/self/task"};

bool allow(const Descriptor& ruleset, const char* path, uint64_t access) {
  const Descriptor place(::open(path, O_PATH | O_CLOEXEC));
  const landlock_path_beneath_attr rule{access, place.get()};
  return ::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

void confine_files(protocol::Confinement& granted) {
  const long abi = ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (abi < 1) return;
  const uint64_t truncate = abi >= 3 ? access_truncate : 0;
  const Ruleset handled{.file_access = write_access | truncate | (abi >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0),
                        .scopes = abi >= 6 ? scope_signal : 0};
  const Descriptor ruleset(
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset || !allow(ruleset, ".", handled.file_access)) return;
  for (const char* pattern : writable_files) {
    glob_t found{};
    ::glob(pattern, 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; ++i) {
      allow(ruleset, found.gl_pathv[i], LANDLOCK_ACCESS_FS_WRITE_FILE | truncate);
    }
    ::globfree(&found);
  }
  granted.writes = ::syscall(SYS_landlock_restrict_self, ruleset.get(), 0) == 0;
  granted.signals = granted.writes && handled.scopes != 0;
}

bool confine_calls() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  if (!filter) return false;
  // NVIDIA's driver makes local sockets and looks for an optional daemon, which must seem absent.
  const scmp_arg_cmp not_local{0, SCMP_CMP_NE, AF_UNIX, 0};
  bool added =
      seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 1, &not_local) == 0 &&
      seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOENT), SCMP_SYS(connect), 0) == 0;
  // io_uring can open sockets; the other two would let a process outlive the killing of its group.
  for (const int call : {SCMP_SYS(io_uring_setup), SCMP_SYS(setsid), SCMP_SYS(setpgid)}) {
    added = added && seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EPERM), call, 0) == 0;
  }
  // Mesa gives the thread that writes its cache the least priority, so that on a busy host the next launch
  // would compile again.
  added = added && seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EPERM), SCMP_SYS(setpriority), 0) == 0;
  // Before Linux 5.16 a filter also turns on a costly Spectre mitigation, unless it is told not to.
  seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_SSB, 1);
  return added && seccomp_load(filter.get()) == 0;
}

void limit_resources() {
  // A core limit of 0 is ignored when dumps go to a pipe, as with systemd and apport; 1 stops both kinds.
  const rlimit one_byte{1, 1};
  ::setrlimit(RLIMIT_CORE, &one_byte);
  const rlimit file_size{rlim_t{1} << 30, rlim_t{1} << 30};
  ::setrlimit(RLIMIT_FSIZE, &file_size);
  // If the host runs out of memory, the kernel should take a worker and spare the campaign.
  const Descriptor score(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
  [[maybe_unused]] const auto written = ::write(score.get(), "1000", 4);
}

}  // namespace

protocol::Confinement confine() {
  limit_resources();
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  protocol::Confinement granted;
  confine_files(granted);
  granted.network = confine_calls();
  return granted;
}

}  // namespace clobber::worker
