#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "corpus/case.hpp"

namespace clobber {

/// Takes out of text what would tell a reader who made it, or where.
class Scrubber {
 public:
  /// For this process's user, home folder and host.
  Scrubber();
  Scrubber(std::vector<std::string> homes, std::vector<std::string> names);

  /// Cuts each path outside the system's folders to its file name, and hides the names.
  std::string text(std::string_view text) const;
  /// The same for a case's comments, notes and include paths. What the code computes stays as it is.
  Case test_case(Case test_case) const;

 private:
  std::string paths(std::string_view text) const;
  std::string source(std::string_view source) const;

  std::vector<std::string> homes_;
  std::vector<std::string> names_;
};

}  // namespace clobber
