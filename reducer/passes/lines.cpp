#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

/// A run of pieces, its halves, their halves and so on.
void propose_runs(const Specimen& specimen, std::span<const TokenRange> run, Edits& edits) {
  if (run.empty()) return;
  const SourceSpan span = specimen.span({run.front().begin, run.back().end});
  if (!specimen.is_notable(span)) return;
  edits.push_back(replace(span));
  if (run.size() == 1) return;
  propose_runs(specimen, run.first(run.size() / 2), edits);
  propose_runs(specimen, run.subspan(run.size() / 2), edits);
}

/// Cuts the tokens after each `;`, `}` and directive that is outside brackets, then does so inside braces.
void propose_statements(const Specimen& specimen, TokenRange range, unsigned depth, Edits& edits) {
  constexpr unsigned deepest = 200;
  std::vector<TokenRange> pieces;
  uint32_t start = range.begin;
  for (uint32_t i = range.begin; i < range.end; ++i) {
    if (const auto end = specimen.closing(i); end && *end < range.end) {
      if (specimen.spelling(i) == "{" && depth < deepest)
        propose_statements(specimen, {i + 1, *end}, depth + 1, edits);
      i = *end;
    }
    const std::string_view last = specimen.spelling(i);
    if (last == ";" || last == "}" || last[0] == '#' || i + 1 == range.end) {
      pieces.push_back({start, i + 1});
      start = i + 1;
    }
  }
  propose_runs(specimen, pieces, edits);
}

}  // namespace

/// For source that does not compile: removes what look like statements, and lines.
void lines(const Specimen& specimen, Edits& edits) {
  if (!specimen.nodes().empty()) return;
  const std::vector<Token>& tokens = specimen.tokens();
  propose_statements(specimen, {0, static_cast<uint32_t>(tokens.size())}, 0, edits);
  uint32_t start = 0;
  for (uint32_t next = 1; next <= tokens.size(); ++next) {
    if (next < tokens.size() &&
        specimen.text({tokens[next - 1].span.end, tokens[next].span.begin}).find('\n') ==
            std::string_view::npos)
      continue;
    const SourceSpan line = specimen.span({start, next});
    if (specimen.is_notable(line)) edits.push_back(replace(line));
    start = next;
  }
}

}  // namespace clobber::passes
