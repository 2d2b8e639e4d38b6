#include "runner/worker/held_threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "runner/worker/interpose.hpp"
#include "runner/worker/opencl.hpp"

namespace clobber::worker {
namespace {

using Routine = void* (*)(void*);

struct HeldThread {
  Routine routine;
  void* argument;
  /// 0 for the default.
  size_t stack_size;
};

struct Hold {
  std::atomic<bool> active = false;
  std::vector<HeldThread> threads;
  /// Where PoCL waits for its threads to be ready. Neither side can meet the other there.
  std::atomic<pthread_barrier_t*> start_barrier = nullptr;
};

Hold& hold() {
  static Hold only;
  return only;
}

bool may_be_held(Routine routine) {
  Dl_info place{};
  if (::dladdr(reinterpret_cast<void*>(routine), &place) == 0) return false;
  return std::ranges::any_of(std::array{"/libpocl", "/libtbb", "/libRusticlOpenCL"},
                             [&](const char* name) { return std::strstr(place.dli_fname, name) != nullptr; });
}

void start(const HeldThread& held) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  if (held.stack_size != 0) ::pthread_attr_setstacksize(&attributes, held.stack_size);
  pthread_t thread{};
  const int error = ::pthread_create(&thread, &attributes, held.routine, held.argument);
  ::pthread_attr_destroy(&attributes);
  if (error != 0) out_of_resources("a thread cannot be started");
}

}  // namespace

void hold_threads() { hold().active = true; }

void release_threads() {
  hold().active = false;
  for (const HeldThread& held : std::exchange(hold().threads, {})) start(held);
}

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, Routine routine,
                              void* argument) noexcept {
  static auto* const real = hidden<int(pthread_t*, const pthread_attr_t*, Routine, void*)>("pthread_create");
  if (!hold().active || !may_be_held(routine)) return real(thread, attributes, routine, argument);
  size_t stack_size = 0;
  if (attributes != nullptr) ::pthread_attr_getstacksize(attributes, &stack_size);
  hold().threads.push_back({routine, argument, stack_size});
  // The handle is kept only to join the thread at an exit that never comes.
  *thread = ::pthread_self();
  return 0;
}

extern "C" int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  static auto* const real = hidden<int(pthread_barrier_t*)>("pthread_barrier_wait");
  if (hold().active && !hold().threads.empty()) hold().start_barrier = barrier;
  return barrier == hold().start_barrier ? 0 : real(barrier);
}

}  // namespace clobber::worker
