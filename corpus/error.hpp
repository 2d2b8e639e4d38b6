#pragma once

#include <stdexcept>

namespace clobber {

/// Bad usage or input. The message names the place and the mend; the program prints it and exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clobber
