#include "tools/core/problem_text.hpp"

#include <fmt/format.h>

#include "corpus/printable.hpp"

namespace clobber {
namespace {

std::string format_site(const Site& site) {
  if (site.line == 0) return site.label.empty() ? "" : fmt::format("  {}\n", site.label);
  std::string text = fmt::format("  {}:{}:{}{}{}\n", site.file, site.line, site.column,
                                 site.label.empty() ? "" : ": ", site.label);
  if (site.column > site.excerpt.size() + 1) return text;
  // Of a long line, only what surrounds the place.
  constexpr size_t width = 110;
  const size_t start = site.column > width - 20 ? site.column - width / 2 : 0;
  return text + fmt::format("  {:>5} | {}\n        | {:>{}}\n", site.line,
                            printable(site.excerpt.substr(start, width)), "^", site.column - start);
}

}  // namespace

std::string format_sites(const Problem& problem) {
  std::string text;
  for (const Site& site : problem.sites) text += format_site(site);
  return text;
}

}  // namespace clobber
