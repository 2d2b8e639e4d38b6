#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runner/descriptor.hpp"

namespace clobber {

/// A named lock among all the threads and processes of this user on this host. It is let go with this object,
/// or when the process dies. All locks are bytes of one empty file; where none can be made, every lock is
/// free.
class HostLock {
 public:
  enum class Sharing : uint8_t { Exclusive, Shared };

  /// Never waits. Unset if somebody else has it.
  static std::optional<HostLock> try_take(std::string_view name, Sharing sharing = Sharing::Exclusive);
  static bool is_held(std::string_view name);

 private:
  explicit HostLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace clobber
