#include "tests/fake_driver/faults.hpp"

#include <netinet/in.h>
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
#include <tuple>

namespace fake {
namespace {

constexpr int out_of_resources = -5;
constexpr int build_failure = -11;
constexpr int invalid_operation = -59;

/// OpenCL's entry points carry no context of ours.
struct State {
  std::string text;
  unsigned programs = 0;
};
State& state() {
  static State only;
  return only;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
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

void begin_program(std::string source) { state() = {std::move(source), state().programs + 1}; }

void add_options(std::string_view options) { state().text.append(" ").append(options); }

bool is_requested(std::string_view action, std::string_view stage) {
  const std::string text = state().text + " " + variable("FAKE_DRIVER");
  const std::string request = std::string(action) + "_" + std::string(stage);
  return text.find("fake_" + request) != std::string::npos ||
         (state().programs > 1 && text.find("fake_later_" + request) != std::string::npos);
}

int misbehave(std::string_view stage) {
  for (const Action& action : actions) {
    if (is_requested(action.name, stage)) action.perform();
  }
  if (is_requested("exhaust", stage)) return out_of_resources;
  if (!is_requested("refuse", stage)) return 0;
  std::fputs("error: the fake driver refuses\n", stderr);
  return stage == "build" ? build_failure : invalid_operation;
}

}  // namespace fake
