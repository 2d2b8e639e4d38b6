// Casts and calls that rely on a promise to the compiler. Where the machine cannot tell whether the promise
// is kept, the evaluation gets a caveat.

#include <clang/AST/Attr.h>

#include "oracle/frontend/kernels.hpp"
#include "oracle/lower/lowering.hpp"
#include "oracle/machine/machine.hpp"

namespace clobber::lower {
namespace {

using namespace clang;

/// C99 6.5p7. Clang lets vectors alias anything, as characters do.
bool may_not_alias(const ASTContext& context, QualType from, QualType to) {
  from = context.getBaseElementType(from);
  to = context.getBaseElementType(to);
  if (from->isRecordType() && to->isRecordType()) return !context.hasSameUnqualifiedType(from, to);
  // Without cl_khr_fp16 only shorts can give vload_half its storage, as they do in the conformance tests.
  if (to->isHalfType() && from->isIntegerType() && context.getTypeSize(from) == 16) return false;
  const auto is_number = [](QualType type) { return type->isArithmeticType() && !type->isCharType(); };
  return is_number(from) && is_number(to) &&
         (from->isFloatingType() != to->isFloatingType() ||
          context.getTypeSize(from) != context.getTypeSize(to));
}

/// C99 6.7.3p5: a compiler may ignore what is then written.
void note_lost_const(const Invocation& cast) {
  if (!tag::is_pointer(cast.in[0].tag)) return;
  const auto& objects = cast.machine.program.objects;
  const uint32_t object = cast.machine.memory.extent(cast.in[0]).object;
  if (object < objects.size() && objects[object].is_const)
    cast.machine.sensitivities.caveat = {cast.site, "casts away the `const` of a variable"};
}

/// C99 6.7.3.1. The first operand is the `restrict` pointer.
void note_shared_object(const Invocation& call) {
  const Memory& memory = call.machine.memory;
  if (tag::is_pointer(call.in[0].tag) && tag::is_pointer(call.in[1].tag) &&
      memory.extent(call.in[0]).object == memory.extent(call.in[1]).object)
    call.machine.sensitivities.caveat = {call.site,
                                         "passes a `restrict` pointer and another into the same object"};
}

/// For a `restrict` pointer that is passed to a function in which work-items meet. The launch looks at what
/// happens to an argument's memory; a shared variable is taken to be there for sharing.
void note_restricted_sharing(const Invocation& call) {
  if (!tag::is_pointer(call.in[0].tag)) return;
  const Extent& extent = call.machine.memory.extent(call.in[0]);
  if (extent.region == nullptr || extent.region->space == Space::Constant) return;
  if (extent.object >= call.machine.program.objects.size())
    return extent.region->history.watch_for_hand_over();
  call.machine.sensitivities.caveat = {call.site, "passes a shared variable as a `restrict` pointer"};
}

bool has_local_variables(const FunctionDecl* function) {
  return llvm::any_of(function->decls(), [](const Decl* declaration) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    return variable != nullptr && variable->getType().getAddressSpace() == LangAS::opencl_local;
  });
}

/// True for a memory order or scope that is given as an integer, not through its enumeration.
bool is_numbered_order(const Expr* argument) {
  const auto* wanted = argument->getType()->getAs<EnumType>();
  if (wanted == nullptr) return false;
  const Expr* bare = argument->IgnoreParenCasts();
  if (const auto* choice = dyn_cast<ConditionalOperator>(bare))
    bare = choice->getTrueExpr()->IgnoreParenCasts();
  const auto* name = dyn_cast<DeclRefExpr>(bare);
  if (name != nullptr && isa<EnumConstantDecl>(name->getDecl()))
    return name->getDecl()->getDeclContext() != wanted->getDecl();
  return bare->getType()->getAs<EnumType>() != wanted;
}

}  // namespace

void Lowering::check_orders(const CallExpr* expression) {
  if (llvm::any_of(expression->arguments(), is_numbered_order))
    note_caveat("gives a memory order or scope as a number, which each compiler chooses for itself");
}

void Lowering::check_pragmas(const Stmt* statement) {
  if (const auto* block = dyn_cast<CompoundStmt>(statement);
      block != nullptr && block->hasStoredFPFeatures()) {
    const FPOptions rules = block->getStoredFPFeatures().applyOverrides(context_.getLangOpts());
    if (rules.getAllowFPReassociate() || rules.getAllowReciprocal())
      note_caveat("relaxes floating point with a pragma");
  }
  const auto* attributed = dyn_cast<AttributedStmt>(statement);
  if (attributed == nullptr) return;
  for (const Attr* attribute : attributed->getAttrs()) {
    const auto* hint = dyn_cast<LoopHintAttr>(attribute);
    if (hint == nullptr || hint->getState() == LoopHintAttr::Disable) continue;
    if (hint->getState() == LoopHintAttr::AssumeSafety)
      return note_caveat("promises with a pragma that a loop's rounds are independent");
    // LLVM's LoopVectorizeHints::allowReordering: such a request also lets it add in another order.
    if (survey_.has_floats() &&
        StringRef(LoopHintAttr::getOptionName(hint->getOption())).starts_with("vectorize"))
      return note_caveat("asks for a loop to be vectorised, which may reorder its floating-point sums");
  }
}

void Lowering::note_caveat(std::string_view what) {
  code_.routine([what](const Invocation& call) { call.machine.sensitivities.caveat = {call.site, what}; }, {},
                0);
}

void Lowering::check_pointer_cast(const CastExpr* expression, const Value& pointer) {
  const QualType from = expression->getSubExpr()->getType()->getPointeeType();
  const QualType to = expression->getType()->getPointeeType();
  // A detour through `void *` or `char *` changes nothing.
  const Type* origin = expression->IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
  const bool from_pointer = !expression->IgnoreParenCasts()->getType()->isIntegerType();
  if (may_not_alias(context_, from, to) || (from_pointer && may_not_alias(context_, QualType(origin, 0), to)))
    note_caveat("casts a pointer between types that may not alias");
  if (from.isConstant(context_) && !to.isConstant(context_)) code_.routine(note_lost_const, {{pointer}}, 0);
  if (from.getAddressSpace() != LangAS::opencl_generic || to.getAddressSpace() == LangAS::opencl_generic)
    return;
  const Space wanted = to.getAddressSpace() == LangAS::opencl_global  ? Space::Global
                       : to.getAddressSpace() == LangAS::opencl_local ? Space::Local
                                                                      : Space::Private;
  const auto check = [wanted](const Invocation& cast) {
    if (tag::is_pointer(cast.in[0].tag) && cast.machine.memory.space(cast.in[0]) != wanted) {
      throw Fault{ProblemKind::PointerMisuse,
                  "a generic pointer is cast to an address space that it does not point into"};
    }
  };
  code_.routine(check, {{pointer}}, 0);
}

void Lowering::check_promises(const FunctionDecl* callee, const std::vector<Value>& arguments) {
  // OpenCL C, "Function Qualifiers": this is implementation-defined.
  if (is_kernel(*callee) && has_local_variables(callee))
    note_caveat("calls a kernel that has `local` variables");
  const Effects effects = survey_.effects(callee->getBody());
  if ((callee->hasAttr<ConstAttr>() && (effects.reads || effects.writes)) ||
      (callee->hasAttr<PureAttr>() && effects.writes))
    note_caveat("calls a `const` or `pure` function that uses memory");
  for (size_t i = 0; effects.writes && i < arguments.size(); ++i) {
    if (!callee->getParamDecl(i)->getType().isRestrictQualified()) continue;
    if (effects.gathers) code_.routine(note_restricted_sharing, {{arguments[i]}}, 0);
    for (size_t other = 0; other < arguments.size(); ++other) {
      if (other != i && callee->getParamDecl(other)->getType()->isPointerType())
        code_.routine(note_shared_object, {{arguments[i], arguments[other]}}, 0);
    }
  }
}

}  // namespace clobber::lower
