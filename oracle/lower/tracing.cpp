#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "oracle/frontend/kernels.hpp"
#include "oracle/lower/lowering.hpp"
#include "oracle/machine/machine.hpp"

namespace clobber::lower {
namespace {

/// Unset unless the tokens are whole pieces of the main file's text.
std::optional<SourceSpan> span_of(const clang::ASTContext& context, clang::CharSourceRange tokens) {
  const clang::SourceManager& sources = context.getSourceManager();
  const auto range = clang::Lexer::makeFileCharRange(tokens, sources, context.getLangOpts());
  if (range.isInvalid() || !sources.isWrittenInMainFile(range.getBegin())) return std::nullopt;
  return SourceSpan{sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd())};
}

}  // namespace

void Lowering::count(const Stmt* counted) {
  if (!options_.trace) return;
  const auto span =
      span_of(context_, context_.getSourceManager().getExpansionRange(counted->getSourceRange()));
  if (!span) return;
  code_.emit({.op = Op::Count, .d = static_cast<uint32_t>(program_.traced_statements.size())});
  program_.traced_statements.push_back(*span);
}

void Lowering::observe(const Expr* expression, const Value& observed) {
  // An implicit conversion has its operand's text, and that text has the operand's type.
  const auto* implicit = dyn_cast<clang::ImplicitCastExpr>(expression);
  if (implicit != nullptr && implicit->getCastKind() != clang::CK_LValueToRValue) return;
  const auto type = element_type(context_, expression->getType());
  if (!type || observed.empty() ||
      isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::InitListExpr>(expression))
    return;
  const auto span = span_of(context_, clang::CharSourceRange::getTokenRange(expression->getSourceRange()));
  if (!span) return;
  const auto [entry, added] = observed_.try_emplace(*span, program_.traced_values.size());
  if (added) program_.traced_values.push_back({*span, *type});
  if (program_.traced_values[entry->second].type != *type) return;
  const auto note = [index = entry->second](const Invocation& call) {
    Observation& observation = call.machine.observations[index];
    if (observation.first.empty()) observation.first.assign(call.in.begin(), call.in.end());
    observation.constant = observation.constant && std::ranges::equal(observation.first, call.in);
  };
  code_.routine(note, {{observed}}, 0);
}

}  // namespace clobber::lower
