#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/evaluation.hpp"
#include "oracle/machine/word.hpp"

namespace clobber::machine {

/// Ends an evaluation: the kernel did something undefined, or something that the machine cannot model.
struct Fault {
  struct Mark {
    SiteId site = 0;
    std::string label;
    /// The work-item's number; see Grid.
    std::optional<uint32_t> item;
  };

  ProblemKind kind = ProblemKind::None;
  std::string message;
  /// Other places that have a part in it. The interpreter puts the faulting instruction before them.
  std::vector<Mark> marks;
  /// The label for the faulting instruction.
  std::string action;
  std::optional<unsigned> argument;
  std::optional<unsigned> launch;
  /// The first of the other places is the one to mend, so a report names it first.
  bool blames_first_mark = false;
};

/// The fault of relying on a value with this tag. `use` ends the sentence: "decides a branch".
[[noreturn]] void fail_use(Tag tag, std::string_view use);

/// The bits of a value that must be the same on every device.
inline uint64_t known(Word word, std::string_view use) {
  if (!tag::is_exact(word.tag)) fail_use(word.tag, use);
  return word.bits;
}

}  // namespace clobber::machine
