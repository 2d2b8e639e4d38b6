#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "corpus/scalar.hpp"
#include "runner/capped_text.hpp"
#include "runner/death_watch.hpp"
#include "runner/spawn.hpp"

namespace clobber {

using Deadline = std::chrono::steady_clock::time_point;

enum class Reception : uint8_t {
  Message,
  TimedOut,
  Ended,    ///< The process is dead, and all that it sent has been received.
  Garbled,  ///< It wrote something that is not a message. Nothing more can be received.
};

struct Received {
  Reception reception = Reception::TimedOut;
  Bytes message;
};

struct ChildEnd {
  enum class Kind : uint8_t {
    Exited,     ///< With the status `code`.
    Signalled,  ///< By the signal `code`, which is SIGKILL if `stop` ended it.
    Abandoned,  ///< It is stuck in the kernel and could not be killed.
  };
  Kind kind = Kind::Exited;
  int code = 0;

  static ChildEnd from_wait_status(int status);
};

/// A process that exchanges messages with us through a ParentChannel (channel.hpp). It leads its own process
/// group, so Ctrl-C does not reach it, and the group is killed when this object or our process goes, however
/// that happens. Any thread may use a Child, one at a time.
class Child {
 public:
  /// Does not wait for the program to be ready. Throws std::system_error.
  explicit Child(const ChildCommand& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Never blocks or fails: what the child cannot take at once is written during `receive`.
  void send(std::span<const uint8_t> message);
  Received receive(Deadline deadline);
  /// What it has printed on standard output and standard error since the last call, capped.
  std::string take_output();
  /// Kills the process group and says how the child ended. May be called again.
  ChildEnd stop(const Patience& patience = {});

  pid_t pid() const { return process_.pid; }
  /// Its CPU time so far, with that of the children that it has waited for. Valid after `stop` too.
  std::chrono::microseconds cpu() const;

 private:
  std::optional<Received> next_message();
  void write_channel();
  bool read_channel();
  bool read_output();

  Spawned process_;
  DeathWatch death_;
  Bytes inbox_;
  Bytes outbox_;
  size_t sent_ = 0;
  CappedText output_;
  std::optional<ChildEnd> end_;
  std::chrono::microseconds final_cpu_{};
};

}  // namespace clobber
