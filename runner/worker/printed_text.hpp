#pragma once

#include <string>

#include "runner/descriptor.hpp"

namespace clobber::worker {

/// While this lives, standard output, which is where drivers put a kernel's printf text, is kept from the
/// log.
class PrintedText {
 public:
  /// Throws Failure.
  PrintedText();
  ~PrintedText();
  PrintedText(const PrintedText&) = delete;
  PrintedText& operator=(const PrintedText&) = delete;

  /// Throws Failure if there is too much of it.
  std::string read() const;

 private:
  Descriptor file_;
};

}  // namespace clobber::worker
