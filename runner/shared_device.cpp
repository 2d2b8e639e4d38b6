#include "runner/shared_device.hpp"

#include <thread>

#include "runner/death_watch.hpp"

namespace clobber {

std::optional<HostLock> SharedDevice::try_turn() const {
  for (unsigned turn = 0; turn < turns_; ++turn) {
    if (auto lock = HostLock::try_take(std::to_string(turn) + " turn on " + key_)) return lock;
  }
  return std::nullopt;
}

void SharedDevice::rest_while_alive(pid_t stuck) const {
  if (key_.empty()) return;
  auto rest = HostLock::try_take("rest of " + key_, HostLock::Sharing::Shared);
  std::thread([watch = DeathWatch(stuck), held = std::move(rest)] { watch.wait(); }).detach();
}

bool SharedDevice::is_resting() const { return !key_.empty() && HostLock::is_held("rest of " + key_); }

}  // namespace clobber
