#pragma once

#include <string>
#include <string_view>

namespace clobber {

/// HTML for OpenCL C, valid or not: escaped, with a classed `span` round each token that has a colour.
std::string highlight(std::string_view source);

}  // namespace clobber
