#include <clang/AST/ParentMap.h>
#include <fmt/format.h>

#include "oracle/lower/lowering.hpp"

namespace clobber::lower {
namespace {

bool holds_pointer(const clang::ASTContext& context, QualType type) {
  type = context.getBaseElementType(type);
  const auto* record = type->getAsRecordDecl();
  return record == nullptr ? type->isPointerType() : llvm::any_of(record->fields(), [&](const auto* member) {
    return holds_pointer(context, member->getType());
  });
}

bool is_plain_2d_image(QualType type) {
  return type->isOCLImage2dROType() || type->isOCLImage2dWOType() || type->isOCLImage2dRWType();
}

bool may_fall_off(const clang::FunctionDecl* function) {
  const auto* body = llvm::cast<clang::CompoundStmt>(function->getBody());
  return !function->getReturnType()->isVoidType() &&
         (body->body_empty() || !isa<clang::ReturnStmt>(body->body_back()));
}

}  // namespace

void lower(const ParsedProgram& parsed, Survey& survey, const Case& test_case, const Options& options,
           Lowered& lowered) {
  Lowering(parsed, survey, options, lowered).lower_case(test_case);
}

Lowering::Lowering(const ParsedProgram& parsed, Survey& survey, const Options& options, Lowered& lowered)
    : parsed_(parsed),
      context_(*parsed.context()),
      survey_(survey),
      options_(options),
      lowered_(lowered),
      program_(lowered.program),
      code_(lowered.program) {
  program_.float_rules = options.float_rules;
  program_.pointer_size = bytes_in(context_.getSizeType());
}

void Lowering::lower_case(const Case& test_case) {
  try {
    for (const Launch& launch : test_case.launches) {
      if (!program_.kernels.contains(launch.kernel)) lower_kernel(survey_.kernel(launch.kernel));
    }
    // Lowering one function may add more.
    for (size_t done = 0; done != functions_.size();) lower_function(functions_[done++]);
  } catch (const Unmodelled& unmodelled) {
    throw Fault{ProblemKind::NotModelled, unmodelled.what + " is not modelled", {{code_.site}}};
  }
  program_.kernel_registers = program_.registers.size();
  lower_statics();
  code_.finish();
}

SiteId Lowering::site(clang::SourceLocation location) {
  if (location.isInvalid()) return code_.site;
  const auto [entry, added] = sites_.try_emplace(location.getRawEncoding(), lowered_.sites.size());
  if (added) lowered_.sites.push_back(location.getRawEncoding());
  return entry->second;
}

Lowering::Function& Lowering::function(const clang::FunctionDecl* declaration) {
  if (Function* known = function_index_.lookup(declaration)) return *known;
  Function added{declaration, code_.label()};
  const QualType type = declaration->getReturnType();
  if (!type->isVoidType())
    added.result = is_aggregate(type)
                       ? in_memory(type, "the result of " + declaration->getNameAsString(), Space::Private)
                       : in_registers(type);
  if (may_fall_off(declaration)) added.fell_off = code_.permanent();
  return *(function_index_[declaration] = &functions_.emplace_back(added));
}

void Lowering::lower_kernel(const clang::FunctionDecl* declaration) {
  Kernel& kernel = program_.kernels[declaration->getNameAsString()];
  kernel.entry = code_.position();
  code_.start_function();
  for (const clang::ParmVarDecl* declared : declaration->parameters()) {
    code_.site = site(declared->getLocation());
    const QualType type = declared->getType();
    if (type->isOpenCLSpecificType() && !type->isSamplerT() && !is_plain_2d_image(type))
      throw Unmodelled{"an argument of type " + type.getAsString()};
    Kernel::Parameter& parameter = kernel.parameters.emplace_back();
    const Place target = variable(declared);
    if (is_aggregate(type)) {
      parameter.registers = {target.pointer};
      parameter.aggregate = true;
      if (holds_pointer(context_, type)) {
        code_.trap(
            ProblemKind::PointerInArgument,
            "a struct argument holds a pointer, and the host's value for it means nothing on the device");
      }
      continue;
    }
    const Value given = in_registers(type).registers;
    parameter.registers.assign(given.begin(), given.end());
    parameter.scalar = element(type).scalar;
    parameter.restricted = type.isRestrictQualified();
    if (type->isPointerType()) {
      parameter.constant_memory = type->getPointeeType().getAddressSpace() == clang::LangAS::opencl_constant;
      parameter.alignment =
          type->isVoidPointerType() ? 128 : pointed_to(zero_register, type->getPointeeType()).alignment;
    }
    write(target, given);
  }
  code_.site = 0;
  code_.emit({.op = Op::Call, .to = function(declaration).entry.id});
  code_.emit({.op = Op::Return});
}

void Lowering::lower_function(const Function& lowered) {
  const clang::FunctionDecl* declaration = lowered.declaration;
  const clang::ParentMap parents(declaration->getBody());
  function_ = &lowered;
  parents_ = &parents;
  labels_.clear();
  passed_labels_.clear();
  scopes_ = {{nullptr, {declaration->param_begin(), declaration->param_end()}}};
  round_counters_.clear();
  code_.start_function();
  code_.site = site(declaration->getLocation());
  code_.bind(lowered.entry);
  if (lowered.fell_off) code_.move(*lowered.fell_off, zero_register);
  // Which gotos make loops is known only at the end, so their counters are cleared from there.
  const Label clear = code_.label();
  const Label body = code_.label();
  if (survey_.has_goto(declaration)) code_.jump(clear);
  code_.bind(body);
  statement(declaration->getBody());
  if (lowered.fell_off) code_.move(*lowered.fell_off, code_.number(1));
  leave_function();
  code_.bind(clear);
  for (const Reg counter : std::exchange(goto_counters_, {})) code_.move(counter, zero_register);
  code_.jump(body);
  parents_ = nullptr;
}

void Lowering::leave_function() {
  end_lifetimes(0);
  code_.emit({.op = Op::Return});
}

void Lowering::lower_statics() {
  in_statics_ = true;
  options_.trace = false;
  program_.initialiser = code_.position();
  code_.start_function();
  // One initialiser may name further variables.
  for (size_t done = 0; done != statics_.size();) {
    const auto& entry = statics_[done++];
    const At at(*this, entry.second->getExprLoc());
    // Clang leaves padding, and the rest of a union, with no value here too.
    if (context_.getBaseElementType(entry.first.type)->isRecordType())
      fill(entry.first, bytes_in(entry.first.type), doubtful(Doubt::Padding));
    guarded([&] { initialise(entry.first, entry.second); });
  }
  code_.emit({.op = Op::Return});
}

uint32_t Lowering::open_loops() {
  program_.loop_counters.push_back(round_counters_);
  return program_.loop_counters.size() - 1;
}

Value Lowering::call(const clang::CallExpr* expression, bool used) {
  const clang::FunctionDecl* named = expression->getDirectCallee();
  if (named == nullptr) throw Unmodelled{"a call of a block"};
  if (Survey::is_builtin(named)) return builtin(expression, used);
  const clang::FunctionDecl* declaration = named->getDefinition();
  if (declaration == nullptr || declaration->getNumParams() != expression->getNumArgs())
    throw Unmodelled{"a call that does not match its function"};
  const Function& callee = function(declaration);
  const auto arguments = operands({expression->getArgs(), expression->getNumArgs()});
  check_promises(declaration, arguments);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Place parameter = variable(declaration->getParamDecl(i));
    if (!is_aggregate(parameter.type)) code_.require(arguments[i]);
    write(parameter, arguments[i]);
  }
  code_.emit({.op = Op::Call,
              .to = callee.entry.id,
              .d = survey_.effects(declaration->getBody()).gathers ? open_loops() : 0});
  if (!used || declaration->getReturnType()->isVoidType()) return {};
  if (callee.fell_off) {
    const Label returned = code_.label();
    code_.jump_if(*callee.fell_off, false, returned);
    code_.trap(ProblemKind::MissingReturn,
               fmt::format("the result of '{}' is used, but it ended without a return",
                           declaration->getNameAsString()));
    code_.bind(returned);
  }
  // The next call of the same function will overwrite its result.
  if (callee.result.in_registers()) return code_.copy(callee.result.registers);
  return read(spilled(callee.result.type, read(callee.result)));
}

}  // namespace clobber::lower
