#pragma once

#include "oracle/frontend/parse.hpp"
#include "oracle/syntax.hpp"

namespace clobber {

/// The program must be valid.
SyntaxTree syntax_tree(const ParsedProgram& program);

}  // namespace clobber
