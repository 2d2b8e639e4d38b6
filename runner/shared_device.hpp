#pragma once

#include "runner/host_lock.hpp"
#include "runner/target.hpp"

namespace clobber {

/// What all the workers on one device agree on, whichever process of this user and host they serve.
class SharedDevice {
 public:
  /// No device in particular: it never rests.
  SharedDevice() = default;
  explicit SharedDevice(const Target& target) : key_(target.device_key), turns_(target.launches_at_once) {}

  /// The right to launch; unset if the device has as many launches as it may.
  std::optional<HostLock> try_turn() const;

  /// The device rests until this process, which could not be killed, is gone, or until ours is.
  void rest_while_alive(pid_t stuck) const;
  bool is_resting() const;

 private:
  std::string key_;
  unsigned turns_ = 0;
};

}  // namespace clobber
