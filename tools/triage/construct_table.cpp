// What each construct is worth, and how a title says it.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tools/triage/constructs.hpp"

namespace clobber {
namespace {

struct Entry {
  /// One that ends in a colon stands for every name that starts with it.
  std::string_view name;
  double weight;
  /// `{}` is what follows the colon.
  std::string_view phrase;
  /// What goes without saying beside it.
  std::array<std::string_view, 4> implies{};
};

constexpr auto table = std::to_array<Entry>({
    {"call:", 4, "{}()"},
    {"constant-call", 3, "a built-in on constants beside a branch", {"branch"}},
    {"query:", 0.5, "{}()"},
    {"attribute:", 3, "the {} attribute"},
    {"option:", 2, "{}"},
    {"atomic", 3, "an atomic"},
    {"order:", 4, "{} memory ordering", {"atomic"}},
    {"sub-group", 4, "a sub-group function"},
    {"work-group-function", 4, "a work-group function"},
    {"async-copy", 4, "an async copy"},
    {"image-read", 4, "an image read"},
    {"image-write", 4, "an image write"},
    {"half-storage", 4, "a half load or store"},
    {"sign-test", 4, "any() or all()"},
    {"vload-vstore", 3, "vload or vstore", {"vector"}},
    {"conversion", 0.75, "a conversion"},
    {"saturating-conversion", 3, "a saturating conversion", {"conversion"}},
    {"rounding-conversion", 3, "a rounding conversion", {"conversion", "floating-point"}},
    {"reinterpretation", 1, "an as_type cast"},
    {"odd-dimension", 5, "a variable or out-of-range dimension", {"work-item-id"}},
    {"work-item-id", 0.25, "a work-item id"},
    {"barrier", 2, "a barrier"},
    {"barrier-in-loop", 2, "a barrier in a loop", {"barrier", "loop"}},
    {"barrier-in-branch", 2, "a conditional barrier", {"barrier", "branch"}},
    {"barrier-in-helper", 1.5, "a barrier in a helper", {"barrier", "helper"}},
    {"load-across-barrier",
     2.5,
     "a value loaded from local memory across a barrier",
     {"barrier", "local-memory", "value-across-barrier", "overwritten-load"}},
    {"overwritten-load",
     5,
     "a value kept while the memory that it came from changes",
     {"value-across-barrier"}},
    {"value-across-barrier", 0.5, "a value kept across a barrier", {"barrier"}},
    {"aggregate-across-barrier",
     2,
     "an aggregate kept across a barrier",
     {"barrier", "value-across-barrier"}},
    {"loop", 1, "a loop"},
    {"nested-loop", 0.5, "nested loops", {"loop"}},
    {"endless-loop", 1.5, "a loop with no condition", {"loop"}},
    {"loop-exit", 0.5, "break or continue"},
    {"branch", 0.75, "a branch"},
    {"switch", 1.5, "a switch"},
    {"goto", 1.5, "a goto"},
    {"early-return", 2, "an early return", {"branch"}},
    {"unroll", 2, "an unroll pragma", {"loop"}},
    {"helper", 1, "a helper function"},
    {"struct", 1, "a struct"},
    {"union", 1.5, "a union"},
    {"struct-by-value", 4, "a struct passed by value", {"struct", "helper"}},
    {"struct-return", 2, "a struct returned by value", {"struct", "helper"}},
    {"struct-argument", 4, "a struct as kernel argument", {"struct"}},
    {"struct-argument-changed",
     5,
     "a change to a struct that is a kernel argument",
     {"struct-argument", "struct"}},
    {"struct-copy", 1.5, "a struct copy", {"struct"}},
    {"nested-aggregate", 0.5, "a nested aggregate", {"struct"}},
    {"initialiser", 0.5, "an initialiser list"},
    {"private-array", 1, "a private array"},
    {"local-memory", 1.5, "local memory"},
    {"constant-memory", 2, "constant memory"},
    {"program-variable", 3, "a program-scope variable"},
    {"pointer", 0.75, "a pointer"},
    {"pointer-cast", 1, "a pointer cast", {"pointer"}},
    {"pointer-table", 2, "an array of pointers", {"pointer"}},
    {"address-constant",
     5,
     "an address in a program-scope initialiser",
     {"pointer-table", "pointer", "constant-memory", "initialiser"}},
    {"volatile", 1.5, "volatile"},
    {"vector", 1, "a vector"},
    {"3-vector", 1.5, "a 3-vector", {"vector"}},
    {"swizzle", 0.25, "a swizzle", {"vector"}},
    {"swizzle-store", 1.5, "a store to a swizzle", {"vector", "swizzle"}},
    {"floating-point", 1, "floating point"},
    {"half", 2, "half precision", {"floating-point"}},
    {"double", 0.5, "double precision", {"floating-point"}},
    {"narrow-integer", 0.5, "a narrow integer"},
    {"division", 1.5, "a division"},
    {"shift", 0.75, "a shift"},
    {"several-work-items", 0.25, "several work-items"},
    {"several-dimensions", 0.5, "a launch in several dimensions", {"several-work-items"}},
    {"several-launches", 1, "several launches"},
    {"global-offset", 2, "a global offset"},
    {"large-group", 2, "a work-group of over 256", {"several-work-items"}},
});

/// A name from another version of the rules is worth nothing.
const Entry& entry_of(std::string_view construct) {
  static constexpr Entry unknown{"", 0, ""};
  const size_t colon = construct.find(':');
  const auto* found = std::ranges::find(
      table, colon == std::string_view::npos ? construct : construct.substr(0, colon + 1), &Entry::name);
  return found == table.end() ? unknown : *found;
}

}  // namespace

double construct_weight(std::string_view construct) { return entry_of(construct).weight; }

bool is_distinctive(std::string_view construct) {
  // A division weighs less only because it also survives as the guard of an index.
  return construct_weight(construct) >= 3 || construct == "division";
}

bool is_decisive(std::string_view construct) { return construct_weight(construct) >= 5; }

std::string describe_constructs(const Constructs& constructs) {
  // A construct takes the place, and the weight, of those that it implies.
  std::vector<std::pair<double, std::string>> ranked;
  for (const std::string& construct : constructs) {
    const Entry& entry = entry_of(construct);
    const bool implied = std::ranges::any_of(constructs, [&](const auto& other) {
      return std::ranges::count(entry_of(other).implies, construct);
    });
    if (implied || entry.weight == 0) continue;
    ranked.emplace_back(entry.weight + construct_weight(entry.implies[0]) / 2,
                        fmt::format(fmt::runtime(entry.phrase), construct.substr(entry.name.size())));
  }
  std::ranges::sort(ranked, std::greater());
  size_t count = std::min<size_t>(ranked.size(), 3);
  while (count > 1 && ranked[count - 1].first < 1.25) --count;
  std::string text;
  for (size_t i = 0; i < count; ++i)
    text += (i == 0 ? "" : i + 1 == count ? " and " : ", ") + ranked[i].second;
  return text;
}

}  // namespace clobber
