#include "oracle/lower/survey.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

#include "oracle/frontend/kernels.hpp"

namespace clobber::lower {
namespace {

using namespace clang;

/// The variable that an lvalue is part of; null if it is reached through a pointer.
const VarDecl* root_of(const Expr* lvalue) {
  lvalue = lvalue->IgnoreParens();
  if (const auto* reference = dyn_cast<DeclRefExpr>(lvalue)) return dyn_cast<VarDecl>(reference->getDecl());
  if (const auto* member = dyn_cast<MemberExpr>(lvalue))
    return member->isArrow() ? nullptr : root_of(member->getBase());
  if (const auto* swizzle = dyn_cast<ExtVectorElementExpr>(lvalue))
    return swizzle->isArrow() ? nullptr : root_of(swizzle->getBase());
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(lvalue);
  if (subscript == nullptr) return nullptr;
  const Expr* whole = subscript->getBase()->getType()->isVectorType()
                          ? subscript->getBase()
                          : Survey::subscripted_array(subscript->getBase());
  return whole == nullptr ? nullptr : root_of(whole);
}

/// The lvalue that an assignment, `++` or `--` changes; null for anything else.
const Expr* changed_by(const Stmt* statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto* unary = dyn_cast<UnaryOperator>(statement);
  return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

Effects builtin_effects(const CallExpr& call, StringRef name) {
  const bool gathers = name == "barrier" || name.contains("work_group_") || name.starts_with("sub_group_") ||
                       name == "wait_group_events";
  const bool has_pointer = llvm::any_of(call.arguments(), [](const Expr* argument) {
    return argument->getType()->isPointerType() || argument->getType()->isImageType();
  });
  const bool only_reads = name.starts_with("vload") || name.starts_with("read_image") ||
                          name.starts_with("get_") || name.starts_with("to_");
  return {has_pointer, (has_pointer && !only_reads) || name.ends_with("barrier"), gathers};
}

}  // namespace

const Expr* Survey::subscripted_array(const Expr* base) {
  const auto* decay = dyn_cast<ImplicitCastExpr>(base->IgnoreParens());
  return decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay &&
                 decay->getSubExpr()->getType()->isConstantArrayType()
             ? decay->getSubExpr()
             : nullptr;
}

bool Survey::is_literal(const Expr* expression) {
  expression = expression->IgnoreParens();
  const auto* swizzle = dyn_cast<ExtVectorElementExpr>(expression);
  return swizzle == nullptr ? isa<CompoundLiteralExpr>(expression)
                            : !swizzle->isArrow() && is_literal(swizzle->getBase());
}

bool Survey::is_builtin(const FunctionDecl* function) {
  if (function->hasBody()) return false;
  const FunctionDecl* first = function->getFirstDecl();
  const ASTContext& context = function->getASTContext();
  // Clang declares to_global and its like anew for each address space, and not as implicit.
  const unsigned id = first->getIdentifier()->getBuiltinID();
  return first->isImplicit() || (id != 0 && !context.BuiltinInfo.isPredefinedLibFunction(id)) ||
         context.getSourceManager().isInSystemHeader(first->getLocation());
}

Survey::Survey(const ParsedProgram& program) : program_(program) {
  std::vector<const FunctionDecl*> functions;
  for (const Decl* declaration : program.context()->getTranslationUnitDecl()->decls()) {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function == nullptr || !function->doesThisDeclarationHaveABody()) continue;
    scan(function->getBody(), function, nullptr);
    (is_kernel(*function) ? kernels_ : functions).push_back(function);
  }
  for (const FunctionDecl* function : kernels_) follow_calls(function, true);
  for (const FunctionDecl* function : functions) follow_calls(function, false);
}

const FunctionDecl* Survey::kernel(const std::string& name) const {
  return *llvm::find_if(kernels_, [&](const FunctionDecl* function) { return function->getName() == name; });
}

void Survey::scan(const Stmt* statement, const FunctionDecl* function, const VarDecl* declared) {
  if (statement == nullptr) return;
  if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : declarations->decls()) {
      if (const auto* variable = dyn_cast<VarDecl>(declaration))
        scan(variable->getInit(), function, variable);
    }
    return;
  }
  if (const auto* expression = dyn_cast<Expr>(statement); expression != nullptr && !has_floats_)
    has_floats_ = expression->getType()->hasFloatingRepresentation();
  if (const Expr* changed = changed_by(statement)) {
    assigned_.insert(root_of(changed));
  } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(statement)) {
    if (subscript->getBase()->getType()->isVectorType()) {
      indexed_.insert(root_of(subscript->getBase()));
      note_extension(subscript, "a subscript of a vector");
    }
    if (const Expr* array = subscripted_array(subscript->getBase())) {
      scan(array, function, declared);
      return scan(subscript->getIdx(), function, declared);
    }
  } else if (const auto* unary = dyn_cast<UnaryOperator>(statement);
             unary != nullptr && unary->getOpcode() == UO_AddrOf) {
    escaping_.insert(root_of(unary->getSubExpr()));
  } else if (const auto* cast = dyn_cast<CastExpr>(statement);
             cast != nullptr && cast->getCastKind() == CK_ArrayToPointerDecay) {
    escaping_.insert(root_of(cast->getSubExpr()));
  } else if (const auto* reference = dyn_cast<DeclRefExpr>(statement);
             reference != nullptr && reference->getDecl() == declared) {
    self_initialising_.insert(declared);
  } else if (const auto* call = dyn_cast<CallExpr>(statement);
             call != nullptr && call->getDirectCallee() != nullptr) {
    if (!is_builtin(call->getDirectCallee())) calls_[function].push_back(call);
    // INFINITY and NAN are such calls too, but Clang's header spells them.
    if (call->getDirectCallee()->getName().starts_with("__builtin_") &&
        !function->getASTContext().getSourceManager().isInSystemMacro(call->getExprLoc()))
      note_extension(call, call->getDirectCallee()->getName());
  } else if (isa<GotoStmt>(statement)) {
    with_goto_.insert(function);
  }
  for (const Stmt* child : statement->children()) scan(child, function, declared);
}

void Survey::note_extension(const Expr* expression, std::string_view what) {
  if (nonstandard_.empty())
    nonstandard_ =
        fmt::format("line {}: {} is a Clang extension", program_.site(expression->getExprLoc()).line, what);
}

void Survey::follow_calls(const FunctionDecl* function, bool from_kernel) {
  if (!visits_.try_emplace(function, Visit::Open).second) return;
  for (const CallExpr* call : calls_.lookup(function)) {
    const FunctionDecl* callee = call->getDirectCallee()->getDefinition();
    const auto complain = [&](ProblemKind kind, std::string_view what) {
      Problem found{kind,
                    fmt::format("'{}' {}", call->getDirectCallee()->getNameAsString(), what),
                    {program_.site(call->getExprLoc())}};
      if (nonstandard_.empty()) nonstandard_ = fmt::format("line {}: {}", found.sites[0].line, found.message);
      if (from_kernel && problem_.kind == ProblemKind::None)
        problem_ = kind == ProblemKind::None ? Problem{} : std::move(found);
    };
    if (callee == nullptr) {
      complain(ProblemKind::CompileError, "is called but never defined");
    } else if (const auto visit = visits_.find(callee);
               visit != visits_.end() && visit->second == Visit::Open) {
      complain(ProblemKind::Recursion, "is called recursively, which OpenCL C does not allow");
    } else {
      // C99 6.7.4: a compiler that does not inline the call needs an external definition.
      if (nonstandard_.empty() && callee->isInlined() && callee->isExternallyVisible() &&
          !callee->isInlineDefinitionExternallyVisible()) {
        complain(ProblemKind::None, "is inline but neither static nor extern, so it need not link");
      }
      follow_calls(callee, from_kernel);
    }
  }
  visits_[function] = Visit::Done;
}

Effects Survey::reading(const Expr* lvalue) {
  if (lvalue->getType().getAddressSpace() == LangAS::opencl_constant || is_literal(lvalue)) return {};
  const VarDecl* root = root_of(lvalue);
  if (root == nullptr || escapes(root) || root->hasGlobalStorage() ||
      root->getType().getAddressSpace() == LangAS::opencl_local)
    return {.reads = true};
  if (!is_assigned(root)) return {};
  const unsigned number = variable_numbers_.try_emplace(root, variable_numbers_.size()).first->second;
  return {.variables_read = uint64_t{1} << number % 64};
}

Effects Survey::writing(const Expr* lvalue) {
  const Effects read = reading(lvalue);
  return {.writes = read.reads, .variables_written = read.variables_read};
}

Effects Survey::effects(const Stmt* statement) {
  if (statement == nullptr || isa<IntegerLiteral, DeclRefExpr, UnaryExprOrTypeTraitExpr>(statement))
    return {};
  if (const auto* bracketed = dyn_cast<ParenExpr>(statement)) return effects(bracketed->getSubExpr());
  if (const auto* cast = dyn_cast<CastExpr>(statement)) {
    const Expr* operand = cast->getSubExpr();
    return cast->getCastKind() == CK_LValueToRValue ? effects(operand) | reading(operand) : effects(operand);
  }
  if (const auto known = effects_.find(statement); known != effects_.end()) return known->second;
  Effects all;
  if (const Expr* changed = changed_by(statement)) {
    all = writing(changed);
  } else if (const auto* call = dyn_cast<CallExpr>(statement);
             call != nullptr && call->getDirectCallee() != nullptr) {
    const FunctionDecl* callee = call->getDirectCallee();
    all = callee->hasBody() ? effects(callee->getBody()) : builtin_effects(*call, callee->getName());
    all.variables_read = all.variables_written = 0;  // They are the callee's own.
  }
  for (const Stmt* child : statement->children()) all = all | effects(child);
  return effects_[statement] = all;
}

}  // namespace clobber::lower
