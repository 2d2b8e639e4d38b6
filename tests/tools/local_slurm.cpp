#include "tests/tools/local_slurm.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <pwd.h>

#include <array>
#include <thread>

#include "db/database.hpp"

namespace clobber::testing {
namespace {

/// A requeued job waits for `cred_expire`, two minutes by default. To start it sooner by hand is a race:
/// slurmd refuses a credential made in the second in which it revoked the last, and the job is then held.
constexpr std::string_view configuration = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={2}
SlurmdPort={3}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={1}
SlurmdUser={1}
AuthInfo=socket={0}/munge.socket,cred_expire=5
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MessageTimeout=30
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=usual Nodes=localhost Default=YES
PartitionName=spare Nodes=localhost
)";

std::array<unsigned, 2> free_ports() {
  std::array<Descriptor, 2> sockets;
  std::array<unsigned, 2> ports{};
  for (size_t i = 0; i < ports.size(); ++i) {
    sockets[i] = Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(sockets[i].get(), any, size) != 0 || ::getsockname(sockets[i].get(), any, &size) != 0)
      throw std::system_error(errno, std::generic_category(), "no free port");
    ports[i] = ntohs(address.sin_port);
  }
  return ports;
}

std::string user_name() {
  const passwd* user = ::getpwuid(::getuid());
  if (user == nullptr) throw std::runtime_error("Slurm needs a user with a name");
  return user->pw_name;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  return true;
}

LocalSlurm::LocalSlurm() {
  namespace fs = std::filesystem;
  for (const char* name : {"state", "spool"}) fs::create_directory(path(name));
  fs::permissions(folder_.write("key", db::random_key() + db::random_key()), fs::perms::owner_read);
  const auto ports = free_ports();
  folder_.write("slurm.conf",
                fmt::format(configuration, folder_.path().string(), user_name(), ports[0], ports[1]));
  // Without --force it wants a socket that every user can reach.
  start("munged",
        {"--foreground", "--force", "--socket=" + path("munge.socket"), "--key-file=" + path("key"),
         "--pid-file=" + path("munged.pid"), "--seed-file=" + path("seed")},
        [&] { return fs::exists(path("munge.socket")); });
  start("slurmctld", {"-D"}, [&] { return run({"scontrol", "ping"}).out.find("UP") != std::string::npos; });
  start("slurmd", {"-D"}, [&] { return run({"sinfo", "--noheader", "--format=%t"}).out == "idle\n"; });
}

LocalSlurm::~LocalSlurm() {
  cancel_all();
  while (!daemons_.empty()) daemons_.pop_back();
}

void LocalSlurm::start(const std::string& daemon, const std::vector<std::string>& arguments,
                       const std::function<bool()>& is_ready) {
  // Slurm listens on the address of the host's name, so it is told that the name is localhost.
  std::vector<std::string> variables = environment();
  variables.insert(variables.end(),
                   {"PATH=/usr/bin:/bin", "LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_HOSTNAME=localhost"});
  Child& child = daemons_.emplace_back(ChildCommand{.program = "/usr/sbin/" + daemon,
                                                    .arguments = arguments,
                                                    .environment = variables,
                                                    .folder = folder_.path()});
  const auto has_ended = [&] {
    return child.receive(std::chrono::steady_clock::now()).reception == Reception::Ended;
  };
  if (!eventually([&] { return has_ended() || is_ready(); }) || has_ended())
    throw std::runtime_error(daemon + " did not start: " + child.take_output());
}

CommandResult LocalSlurm::run(const std::vector<std::string>& command) const {
  return run_program(command, folder_.path(), environment());
}

bool LocalSlurm::cancel_all() const {
  run({"scancel", "--user=" + user_name()});
  return eventually([&] { return run({"squeue", "--noheader"}).out.empty(); });
}

}  // namespace clobber::testing
