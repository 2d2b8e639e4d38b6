#include "corpus/text.hpp"
#include "reducer/specimen.hpp"

namespace clobber::passes {

/// Drops a build option.
void options(const Specimen& specimen, Edits& edits) {
  for (const std::string_view word : split_words(specimen.test_case().build_options)) {
    const auto drop = [dropped = std::string(word)](Case& test_case) {
      std::string rest;
      for (const std::string_view other : split_words(test_case.build_options)) {
        if (other != dropped) rest.append(rest.empty() ? "" : " ").append(other);
      }
      test_case.build_options = rest;
    };
    edits.push_back({.change = drop, .topic = std::string(word)});
  }
}

}  // namespace clobber::passes
