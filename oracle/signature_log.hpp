#pragma once

// What a driver's own words say about a failure's cause.

#include <optional>
#include <string>
#include <string_view>

namespace clobber {

/// The message with which a driver gave up.
struct FatalMessage {
  /// How much of the cause it tells.
  enum class Precision : uint8_t {
    Exact,      ///< It names one place or condition.
    Generic,    ///< Many callers end here, so the stack must tell them apart.
    Aftermath,  ///< The fault lay earlier, and neither message nor stack says where.
  };
  /// Free of addresses, paths and the kernel's names.
  std::string text;
  Precision precision = Precision::Exact;
};

/// The first assertion, panic, LLVM error, uncaught exception or report of a damaged heap.
std::optional<FatalMessage> fatal_message(std::string_view log);

/// The innermost pass in LLVM's "Stack dump"; empty if there is none.
std::string dumped_pass(std::string_view log);

/// The first error among a compiler's diagnostics, without its place; empty if none stands out.
std::string_view first_error(std::string_view log);

/// The last line that is not blank or a driver's standard closing words.
std::string_view last_words(std::string_view log);

/// The message without what varies from kernel to kernel: numbers, quoted names, paths, overloads.
std::string normalise_message(std::string_view text);

}  // namespace clobber
