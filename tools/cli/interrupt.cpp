#include "tools/cli/interrupt.hpp"

#include <semaphore.h>

#include <csignal>
#include <thread>

namespace clobber {
namespace {

/// Posting to a semaphore is one of the few things that a signal handler may do.
sem_t& interruptions() {
  static sem_t semaphore;
  return semaphore;
}

std::stop_token listen() {
  sem_init(&interruptions(), 0, 0);
  std::stop_source source;
  std::thread([source] {
    while (sem_wait(&interruptions()) != 0) {
    }
    source.request_stop();
  }).detach();
  struct sigaction action{};
  action.sa_handler = [](int) { sem_post(&interruptions()); };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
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
