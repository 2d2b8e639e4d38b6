#pragma once

#include "corpus/case.hpp"

namespace clobber {

/// The case with the text of its own headers in place of each `#include`, and no `-I` option, so that it
/// means the same wherever it is stored. An `#include` of a file that is not found stays. Throws InputError.
Case with_includes_pasted(Case test_case);

}  // namespace clobber
