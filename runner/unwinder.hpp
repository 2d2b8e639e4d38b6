#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>

#include "runner/result.hpp"

namespace clobber {

/// Reads stacks of other processes with libdw, from the libraries' own symbols: it never looks for debug
/// files, here or on the network. Naming a frame takes a search of all of a library's symbols, so it keeps
/// the answers.
class Unwinder {
 public:
  /// The calling thread must have `thread` stopped under ptrace. Libraries below `scratch` count as code
  /// made at run time. The middle of a very deep stack is left out.
  Stack unwind(pid_t thread, const std::filesystem::path& scratch);

 private:
  /// By library path and offset.
  std::map<std::pair<std::string, uint64_t>, std::string> symbols_;
};

/// The GNU build id of an ELF file, in hexadecimal; empty if it has none.
std::string build_id_of(const std::filesystem::path& file);

}  // namespace clobber
