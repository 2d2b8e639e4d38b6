#include "tools/cli/interrupt.hpp"

#include <semaphore.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace clobber {
namespace {

/// Posting to a semaphore is one of the few things that a signal handler may do.
sem_t& interruptions() {
  static sem_t semaphore;
  return semaphore;
}

void await_interruption() {
  while (sem_wait(&interruptions()) != 0) {
  }
}

std::stop_token listen() {
  sem_init(&interruptions(), 0, 0);
  std::stop_source source;
  std::thread([source] {
    await_interruption();
    source.request_stop();
    // timeout(1) sends its signal twice in a row, which is not a user insisting.
    const auto insistent = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
    while (std::chrono::steady_clock::now() < insistent) await_interruption();
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }).detach();
  struct sigaction action{};
  action.sa_handler = [](int) { sem_post(&interruptions()); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return source.get_token();
}

}  // namespace

std::stop_token stop_on_interrupt() {
  static const std::stop_token token = listen();
  return token;
}

}  // namespace clobber
