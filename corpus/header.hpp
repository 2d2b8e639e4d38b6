#pragma once

// The syntax of a case's header: sections and `key: value` lines, before they are given a meaning.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clobber {

struct HeaderEntry {
  enum class Kind : uint8_t { Section, Setting, Extension /* a `#@` line */ };
  Kind kind = Kind::Setting;
  /// In lower case; a section's name, without its brackets.
  std::string key;
  /// Continued lines are joined. For `[program source]`, the section's text.
  std::string value;
  /// The lines of the file that it takes, from 1.
  unsigned first_line = 0;
  unsigned last_line = 0;
};

/// The bytes of a file that its header takes, with the comment marks and the line end after them.
struct HeaderPlace {
  size_t begin = 0;
  size_t end = 0;
  /// What lies between the comment marks.
  std::string_view contents;
  /// The line on which it starts, from 1.
  unsigned line = 1;
};

/// Finds the `/*! [config] ... !*/` comment. Other `/*!` comments, such as Doxygen's, are passed over.
std::optional<HeaderPlace> find_header(std::string_view text, const std::string& path);

/// Throws InputError.
std::vector<HeaderEntry> split_header(const HeaderPlace& header, const std::string& path);

/// Throws InputError for a line of a file.
[[noreturn]] void fail_at(const std::string& path, unsigned line, std::string_view message);

}  // namespace clobber
