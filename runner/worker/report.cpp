#include "runner/worker/report.hpp"

#include <cstdio>
#include <cstdlib>

#include "corpus/wire.hpp"
#include "runner/channel.hpp"

namespace clobber::worker {

void report(const protocol::Event& event) {
  if (ParentChannel().send(wire::encode(event))) return;
  std::fputs("clobber-worker: error: the driver closed a descriptor that was not its own\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

void await_turn() {
  report(protocol::WantsTurn{});
  if (!ParentChannel().receive()) std::_Exit(EXIT_FAILURE);
}

}  // namespace clobber::worker
