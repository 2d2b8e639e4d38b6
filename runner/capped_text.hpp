#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace clobber {

/// Text of any length in bounded memory. It keeps the start and the end, where a crash is explained.
class CappedText {
 public:
  static constexpr size_t half = size_t{32} << 10;

  void append(std::string_view more) {
    text_ += more;
    if (text_.size() > 4 * half) cut();
  }

  /// Returns the text and starts again.
  std::string take() {
    if (text_.size() > 2 * half) cut();
    if (dropped_ != 0) {
      text_.insert(half, "\n[" + std::to_string(std::exchange(dropped_, 0)) + " bytes left out]\n");
    }
    return std::exchange(text_, {});
  }

 private:
  void cut() {
    dropped_ += text_.size() - 2 * half;
    text_.erase(half, text_.size() - 2 * half);
  }

  std::string text_;
  size_t dropped_ = 0;
};

}  // namespace clobber
