#include "tests/fake_driver/faults.hpp"

#include <netinet/in.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>
#include <tuple>

namespace fake {
namespace {

constexpr int allocation_failure = -4;
constexpr int out_of_resources = -5;
constexpr int build_failure = -11;
constexpr int invalid_operation = -59;
constexpr int illegal_access = -9999;

/// OpenCL's entry points carry no context of ours.
struct State {
  std::string text;
  unsigned programs = 0;
  bool poisoned = false;
  /// What every call returns once the device is lost.
  int loss = 0;
};
State& state() {
  static State only;
  return only;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string contents(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

void crash() {
  *static_cast<volatile int*>(::mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

void fail_assertion() { assert(state().text == "sound" && "the fake driver gives up"); }

unsigned recurse(unsigned depth) { return depth == ~0U ? 0 : recurse(depth + 1) + depth; }

void spin() {
  for (volatile bool forever = true; forever;) {
  }
}

void sleep_for_ever() {
  for (volatile bool forever = true; forever;) ::pause();
}

void wait_for_endless_child() {
  const pid_t child = ::fork();
  if (child == 0) {
    ::setsid();
    spin();
  }
  std::printf("fake: child %d\n", child);
  std::fflush(stdout);
  while (::waitpid(child, nullptr, 0) < 0) {
  }
}

void be_slow() {
  for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC * 3 / 10;) {
  }
}

void flood() {
  const std::string line = std::string(1023, 'x') + "\n";
  for (int i = 0; i < 8 << 10; ++i) std::fputs(line.c_str(), stderr);
  std::fputs("fake: end of flood\n", stderr);
}

void eat_memory() {
  for (int i = 0; i < 64; ++i) {
    std::ignore =
        ::mmap(nullptr, 16 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  }
  sleep_for_ever();
}

void garble() { ::dprintf(3, "this is not a message\n"); }

void write_file() {
  std::fprintf(stderr, "fake: write %s\n",
               std::ofstream(variable("FAKE_DRIVER_FILE")) ? "succeeded" : "failed");
}

void connect_to_loopback() {
  const sockaddr_in address{
      AF_INET, htons(std::stoi(variable("FAKE_DRIVER_PORT"))), {htonl(INADDR_LOOPBACK)}};
  const int result = ::connect(::socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&address),
                               sizeof address);
  std::fprintf(stderr, "fake: connect %s\n", result == 0 ? "succeeded" : "failed");
}

void lose_device() { state().loss = out_of_resources; }

void meet_watchdog() {
  ::usleep(700'000);
  lose_device();
}

void abort_after_reset() {
  std::fputs("amdgpu: The CS has cancelled because the context is lost. This context is innocent.\n", stderr);
  std::abort();
}

/// A process cannot end while a tracer holds one of its threads. Clobber's own does not get this one.
void offer_thread() {
  alignas(16) static std::array<char, 64 << 10> stack;
  const auto idle = [](void*) {
    sleep_for_ever();
    return 0;
  };
  const int thread =
      ::clone(idle, stack.data() + stack.size(),
              CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_UNTRACED, nullptr);
  std::ofstream("stuck-thread") << thread << '\n';
  const std::string status = "/proc/self/task/" + std::to_string(thread) + "/status";
  while (contents(status).find("TracerPid:\t0\n") != std::string::npos) ::usleep(1000);
}

struct Action {
  std::string_view name;
  void (*perform)();
};

constexpr std::array actions = {
    Action{"slow", be_slow},
    Action{"flood", flood},
    Action{"garble", garble},
    Action{"write", write_file},
    Action{"connect", connect_to_loopback},
    Action{"stick", offer_thread},
    Action{"lose", lose_device},
    Action{"fault", [] { state().loss = illegal_access; }},
    Action{"watchdog", meet_watchdog},
    Action{"reset", abort_after_reset},
    Action{"crash", crash},
    Action{"abort", fail_assertion},
    Action{"overflow", [] { recurse(0); }},
    Action{"exit", [] { std::exit(7); }},
    Action{"killed", [] { std::raise(SIGKILL); }},
    Action{"hang", spin},
    Action{"sleep", sleep_for_ever},
    Action{"spawn", wait_for_endless_child},
    Action{"eat", eat_memory},
};

}  // namespace

void begin_program(std::string source) {
  state().poisoned |= state().text.find("fake_poison_pill") != std::string::npos;
  state().text = std::move(source);
  ++state().programs;
}

void add_options(std::string_view options) { state().text.append(" ").append(options); }

bool is_requested(std::string_view action, std::string_view stage) {
  const std::string text =
      state().text + " " + variable("FAKE_DRIVER") + " " + contents(variable("FAKE_DRIVER_REQUESTS"));
  const std::string request = std::string(action) + "_" + std::string(stage);
  const auto has = [&](const char* start) { return text.find(start + request) != std::string::npos; };
  return has("fake_") || (state().programs > 1 && has("fake_later_")) ||
         (state().programs % 2 == 1 && has("fake_odd_")) || (state().poisoned && has("fake_poisoned_")) ||
         (::getpid() != ::getpgrp() && has("fake_forked_"));
}

int misbehave(std::string_view stage) {
  for (const Action& action : actions) {
    if (is_requested(action.name, stage)) action.perform();
  }
  if (state().loss != 0) return state().loss;
  if (is_requested("starve", stage)) return allocation_failure;
  if (is_requested("exhaust", stage)) return out_of_resources;
  if (!is_requested("refuse", stage)) return 0;
  std::fputs("error: the fake driver refuses\n", stderr);
  return stage == "build" ? build_failure : invalid_operation;
}

}  // namespace fake
