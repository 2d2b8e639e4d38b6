#pragma once

#include <string_view>

namespace clobber::worker {

/// Half of a small build on PoCL goes on parsing the 13,000 declarations of Clang's opencl-c.h. While this
/// object lives, a driver that opens that header gets a copy without the functions that the program never
/// names. Those generate no code, so the build's result is the same.
///
/// The first build of a process always reads the real header, so a finding is confirmed on that.
class LeanHeader {
 public:
  LeanHeader(std::string_view source, std::string_view options);
  ~LeanHeader();
  LeanHeader(const LeanHeader&) = delete;
  LeanHeader& operator=(const LeanHeader&) = delete;

  /// False if the driver reads no such header, or if the program may name functions that its text hides.
  bool is_in_use() const { return in_use_; }

 private:
  bool in_use_ = false;
};

}  // namespace clobber::worker
