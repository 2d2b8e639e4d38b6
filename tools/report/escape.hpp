#pragma once

// Makes any bytes safe to stand in another language.

#include <string>
#include <string_view>

namespace clobber {

/// Well-formed UTF-8, with U+FFFD for each stray byte and each control character but tab and line feed.
std::string clean_text(std::string_view text);

/// For the text or a quoted attribute of HTML or XML 1.0.
std::string escape_markup(std::string_view text);

/// A C string literal, in one piece for each line of the text; each piece after the first gets `indent`.
std::string c_string(std::string_view text, std::string_view indent = "");
/// One line that can stand inside a C block comment.
std::string c_comment(std::string_view text);

/// One line of Markdown that shows as it is written; it may stand in a table.
std::string markdown_text(std::string_view text);
/// A fenced block that the text cannot end.
std::string markdown_block(std::string_view text, std::string_view language = "");

}  // namespace clobber
