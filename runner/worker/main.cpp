// The process that loads a driver. It must link nothing dynamically but libc, libm and the ICD loader: any
// other library may clash with the driver's own copy.

#include <cstdio>
#include <cstdlib>

#include "corpus/wire.hpp"
#include "runner/channel.hpp"
#include "runner/worker/become.hpp"
#include "runner/worker/copies.hpp"
#include "runner/worker/held_threads.hpp"
#include "runner/worker/job.hpp"
#include "runner/worker/report.hpp"
#include "runner/worker/sandbox.hpp"

namespace clobber::worker {
namespace {

void prepare(const protocol::Open& request, Device& device) {
  if (request.as_template) hold_threads();
  device = open_device(request);
  if (request.as_template) continue_in_copies(device);
  report(protocol::Ready{::getpid()});
}

void work(const protocol::Job& job, Device& device) {
  // The parent now traces this process, so it will follow the threads that start here.
  if (!device.queue) {
    enter(Stage::Context);
    release_threads();
    make_queue(device);
  }
  run_job(device, job);
}

void serve(const protocol::Request& request, Device& device) {
  if (const auto* open = std::get_if<protocol::Open>(&request)) return prepare(*open, device);
  if (const auto* compiler = std::get_if<protocol::Become>(&request)) become(*compiler);
  if (const auto* job = std::get_if<protocol::Job>(&request)) {
    work(*job, device);
  } else {
    report(survey(std::get<protocol::Survey>(request)));
  }
  report(protocol::Done{});
}

}  // namespace
}  // namespace clobber::worker

int main() {
  using namespace clobber;
  const ParentChannel parent;
  if (!parent.is_open()) {
    std::fputs("clobber-worker is started by clobber, not by hand\n", stderr);
    return 2;
  }
  // A driver's last words must not die in a buffer.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  worker::report(worker::confine());
  worker::Device device;
  while (const auto message = parent.receive()) {
    try {
      worker::serve(wire::decode<protocol::Request>(*message), device);
    } catch (const worker::Failure& failure) {
      worker::report(failure.done);
    }
  }
  // Drivers crash and deadlock in their exit handlers.
  std::_Exit(EXIT_SUCCESS);
}
