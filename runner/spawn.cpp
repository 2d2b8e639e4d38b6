#include "runner/spawn.hpp"

// Boost.Process 1.81 leaves out some of the headers that it needs.
#include <boost/asio.hpp>
#include <boost/optional.hpp>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/process/v2/process.hpp>

#include <boost/process/v2/posix/vfork_launcher.hpp>

#include <array>
#include <csignal>
#include <system_error>

#include "runner/channel.hpp"

namespace clobber {
namespace {

namespace process = boost::process::v2;

constexpr int lifeline_descriptor = ParentChannel::descriptor + 1;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot start a process");
}

/// A copy that cannot collide with the numbers that the child's descriptors must get.
Descriptor lifted(const Descriptor& original) {
  Descriptor copy(::fcntl(original.get(), F_DUPFD_CLOEXEC, lifeline_descriptor + 1));
  check(static_cast<bool>(copy));
  return copy;
}

struct Ends {
  Descriptor first;
  Descriptor second;
};

/// The reading end is first.
Ends make_pipe() {
  std::array<int, 2> ends{};
  check(::pipe2(ends.data(), O_CLOEXEC) == 0);
  const Ends low{Descriptor(ends[0]), Descriptor(ends[1])};
  return {lifted(low.first), lifted(low.second)};
}

Ends make_sockets() {
  std::array<int, 2> ends{};
  check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  return {Descriptor(ends[0]), lifted(Descriptor(ends[1]))};
}

/// Has the kernel send SIGKILL to this process group when the pipe's last writer goes. Unlike
/// PR_SET_PDEATHSIG, that reaches grandchildren and does not fire when the thread that started us ends.
bool arm_lifeline() {
  return ::fcntl(lifeline_descriptor, F_SETOWN, -::getpid()) == 0 &&
         ::fcntl(lifeline_descriptor, F_SETSIG, SIGKILL) == 0 &&
         ::fcntl(lifeline_descriptor, F_SETFL, O_ASYNC) == 0;
}

/// A Boost.Process initialiser. Its `on_exec` calls run between vfork and exec, so they must not allocate.
struct Preparation {
  /// What becomes the child's descriptors 0, 1, 2 and so on.
  std::array<int, lifeline_descriptor + 1> descriptors;
  const char* folder;

  boost::system::error_code on_exec_setup(process::posix::vfork_launcher&, const std::filesystem::path&,
                                          const char* const*&) const {
    bool ready = ::setpgid(0, 0) == 0 && (*folder == '\0' || ::chdir(folder) == 0);
    for (int number = 0; ready && number <= lifeline_descriptor; ++number) {
      ready = ::dup2(descriptors[number], number) == number;
    }
    if (!ready || !arm_lifeline()) return {errno, boost::system::system_category()};
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    return {};
  }

  /// The launcher would call exit(), which runs our destructors in memory that we still share.
  /// Boost 1.81 tests for this function with other arguments than it calls it with.
  void on_exec_error(const auto&...) const { ::_exit(127); }
};

pid_t launch(const ChildCommand& command, const Preparation& preparation) {
  process::posix::vfork_launcher launcher;
  launcher.fd_whitelist.insert(launcher.fd_whitelist.end(), {ParentChannel::descriptor, lifeline_descriptor});
  std::vector<const char*> environment;
  if (command.environment) {
    for (const auto& entry : *command.environment) environment.push_back(entry.c_str());
    environment.push_back(nullptr);
    launcher.env = environment.data();
  }
  boost::asio::io_context context;
  boost::system::error_code error;
  auto child = launcher(context.get_executor(), error, command.program, command.arguments, preparation);
  if (error) {
    if (launcher.pid > 0) ::waitpid(launcher.pid, nullptr, 0);
    throw std::system_error(error.value(), std::generic_category(),
                            "cannot start " + command.program.string());
  }
  return child.detach().id();
}

}  // namespace

Spawned spawn(const ChildCommand& command) {
  const Descriptor nothing = lifted(Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)));
  Ends channel = make_sockets();
  Ends output = make_pipe();
  Ends lifeline = make_pipe();
  const pid_t pid = launch(command, {.descriptors = {nothing.get(), output.second.get(), output.second.get(),
                                                     channel.second.get(), lifeline.first.get()},
                                     .folder = command.folder.c_str()});
  return {pid, std::move(channel.first), std::move(output.first), std::move(lifeline.second)};
}

}  // namespace clobber
