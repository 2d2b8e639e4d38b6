#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clobber {

/// Clang's opencl-c.h, cut into its declarations of overloaded functions and the text between them.
class Declarations {
 public:
  explicit Declarations(std::string_view header);

  /// The header without the functions whose names are not in `program`. Anything that is not plainly such a
  /// declaration is kept.
  std::string only_for(std::string_view program) const;

 private:
  struct Piece {
    /// Empty for text that is always kept.
    std::string function;
    std::string text;
  };
  std::vector<Piece> pieces_;
};

/// False if the preprocessor could make a name that is not in the text, by including, pasting or splicing.
bool shows_every_name(std::string_view program);

}  // namespace clobber
