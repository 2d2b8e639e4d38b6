#pragma once

#include <string_view>

#include "reducer/tokens.hpp"

// What the search minimises. The unit is about one token, and plainer tokens weigh a little less than others.
// Every step must lower the weight, which is why the search ends.
namespace clobber {

double token_weight(TokenKind kind, std::string_view spelling);
double source_weight(std::string_view source);
/// The launches, their arguments and the build options.
double setup_weight(const Case& test_case);

}  // namespace clobber
