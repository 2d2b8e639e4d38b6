#include "runner/child.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "runner/channel.hpp"
#include "runner/usage.hpp"

namespace clobber {
namespace {

using namespace std::chrono;

constexpr size_t block_size = size_t{64} << 10;

/// False if the deadline passed first.
bool wait_for_any(std::span<pollfd> watched, Deadline deadline) {
  while (true) {
    const auto left = std::clamp<milliseconds>(ceil<milliseconds>(deadline - steady_clock::now()), 0ms, 1h);
    if (::poll(watched.data(), watched.size(), static_cast<int>(left.count())) > 0) return true;
    if (steady_clock::now() >= deadline) return false;
  }
}

microseconds duration_of(const timeval& time) { return seconds(time.tv_sec) + microseconds(time.tv_usec); }

}  // namespace

ChildEnd ChildEnd::from_wait_status(int status) {
  return WIFSIGNALED(status) ? ChildEnd{Kind::Signalled, WTERMSIG(status)}
                             : ChildEnd{Kind::Exited, WEXITSTATUS(status)};
}

Child::Child(const ChildCommand& command) : process_(spawn(command)), death_(process_.pid) {
  if (death_.descriptor() < 0)
    throw std::system_error(errno, std::generic_category(), "cannot watch a process");
  ::fcntl(process_.output.get(), F_SETFL, O_NONBLOCK);
  ::fcntl(process_.channel.get(), F_SETFL, O_NONBLOCK);
}

Child::~Child() { stop(); }

void Child::send(std::span<const uint8_t> message) {
  append_message(outbox_, message);
  write_channel();
}

Received Child::receive(Deadline deadline) {
  for (bool late = false;; late = steady_clock::now() >= deadline) {
    if (auto received = next_message()) return std::move(*received);
    if (late) return {Reception::TimedOut};
    const auto events = static_cast<short>(outbox_.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 3> watched{
        {{process_.channel.get(), events}, {process_.output.get(), POLLIN}, {death_.descriptor(), POLLIN}}};
    if (!wait_for_any(watched, deadline)) return {Reception::TimedOut};
    if (watched[1].revents != 0) read_output();
    write_channel();
    if (!read_channel() && watched[2].revents != 0) return {Reception::Ended};
  }
}

std::string Child::take_output() {
  // Enough to empty the pipe, without keeping up with a child that never stops.
  for (int block = 0; block < 16 && read_output(); ++block) {
  }
  return output_.take();
}

ChildEnd Child::stop(const Patience& patience) {
  if (end_) return *end_;
  final_cpu_ = cpu();
  ::kill(-process_.pid, SIGKILL);
  if (!death_.await_kill(patience)) {
    // So that it leaves no zombie if it does die one day.
    std::thread([pid = process_.pid] {
      DeathWatch(pid).wait();
      ::waitpid(pid, nullptr, 0);
    }).detach();
    return end_.emplace(ChildEnd::Kind::Abandoned);
  }
  int status = 0;
  rusage usage{};
  while (::wait4(process_.pid, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  final_cpu_ = std::max(final_cpu_, duration_of(usage.ru_utime) + duration_of(usage.ru_stime));
  return end_.emplace(ChildEnd::from_wait_status(status));
}

microseconds Child::cpu() const { return end_ ? final_cpu_ : process_usage(process_.pid).cpu; }

std::optional<Received> Child::next_message() {
  MessageHeader header;
  if (inbox_.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, inbox_.data(), sizeof header);
  if (!header.valid()) return Received{Reception::Garbled};
  if (inbox_.size() < sizeof header + header.size) return std::nullopt;
  const auto first = inbox_.begin() + sizeof header;
  Received received{Reception::Message, Bytes(first, first + header.size)};
  inbox_.erase(inbox_.begin(), first + header.size);
  return received;
}

void Child::write_channel() {
  while (sent_ < outbox_.size()) {
    const ssize_t count =
        ::send(process_.channel.get(), outbox_.data() + sent_, outbox_.size() - sent_, MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return;
    if (count < 0) break;
    sent_ += count;
  }
  outbox_.clear();
  sent_ = 0;
}

bool Child::read_channel() {
  std::array<uint8_t, block_size> block;
  const ssize_t count = ::read(process_.channel.get(), block.data(), block.size());
  if (count == 0) process_.channel = {};
  if (count > 0) inbox_.insert(inbox_.end(), block.begin(), block.begin() + count);
  // A peer that dies with unread input leaves one such error ahead of the messages that it had sent.
  return count > 0 || (count < 0 && errno == ECONNRESET);
}

bool Child::read_output() {
  std::array<char, block_size> block;
  const ssize_t count = ::read(process_.output.get(), block.data(), block.size());
  if (count == 0) process_.output = {};
  if (count > 0) output_.append({block.data(), static_cast<size_t>(count)});
  return count > 0;
}

}  // namespace clobber
