#pragma once

// The message channel between a Child (child.hpp) and its parent, and the child's end of it. It needs no
// library, so a child that must link almost nothing can use it.

#include <fcntl.h>
#include <sys/socket.h>

#include <cerrno>
#include <optional>
#include <span>

#include "corpus/scalar.hpp"

namespace clobber {

/// Goes before each message. The mark tells a message from whatever else is written to the descriptor.
struct MessageHeader {
  static constexpr uint32_t valid_mark = 0xC10BBE4D;
  static constexpr uint32_t size_limit = uint32_t{1} << 30;

  uint32_t mark = valid_mark;
  uint32_t size = 0;

  bool valid() const { return mark == valid_mark && size <= size_limit; }
};

/// Appends a message with its header.
inline void append_message(Bytes& out, std::span<const uint8_t> message) {
  const MessageHeader header{.size = static_cast<uint32_t>(message.size())};
  const auto* first = reinterpret_cast<const uint8_t*>(&header);
  out.insert(out.end(), first, first + sizeof header);
  out.insert(out.end(), message.begin(), message.end());
}

/// The child's end. Both calls block.
class ParentChannel {
 public:
  static constexpr int descriptor = 3;

  /// Keeps the channel from programs that this one starts.
  ParentChannel() : open_(::fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0) {}

  /// False if the program was not started as a Child.
  bool is_open() const { return open_; }

  /// Unset once the parent has closed the channel.
  std::optional<Bytes> receive() const {
    MessageHeader header;
    if (!transfer(::recv, reinterpret_cast<uint8_t*>(&header), sizeof header) || !header.valid()) return {};
    Bytes message(header.size);
    if (!transfer(::recv, message.data(), message.size())) return {};
    return message;
  }

  /// False if the parent is gone.
  bool send(std::span<const uint8_t> message) const {
    Bytes framed;
    append_message(framed, message);
    return transfer(::send, framed.data(), framed.size());
  }

 private:
  template <class Call>
  static bool transfer(Call call, uint8_t* data, size_t size) {
    for (size_t done = 0; done < size;) {
      const ssize_t count = call(descriptor, data + done, size - done, MSG_NOSIGNAL);
      if (count == 0 || (count < 0 && errno != EINTR)) return false;
      if (count > 0) done += count;
    }
    return true;
  }

  bool open_;
};

}  // namespace clobber
