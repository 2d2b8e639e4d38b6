#include <clang/AST/ParentMap.h>

#include "oracle/lower/lowering.hpp"

namespace clobber::lower {

void Lowering::guarded(llvm::function_ref<void()> lower_part) {
  const size_t mark = code_.mark();
  const size_t scopes = scopes_.size();
  try {
    lower_part();
  } catch (const Unmodelled& unmodelled) {
    code_.trap(ProblemKind::NotModelled, unmodelled.what + " is not modelled");
    scopes_.resize(scopes);
  }
  code_.release(mark);
}

void Lowering::statement(const Stmt* lowered) {
  if (lowered == nullptr) return;
  const At at(*this, lowered->getBeginLoc());
  if (isa<clang::LabelStmt, clang::SwitchCase>(lowered)) {
    code_.bind(label_of(lowered));
    passed_labels_[lowered] = program_.loop_counters.size();
  }
  count(lowered);
  const bool copied_reads = copies_reads_;
  // Statements that hold others guard their own parts, so that only what runs can trap.
  guarded([&] { dispatch(lowered); });
  copies_reads_ = copied_reads;
}

void Lowering::dispatch(const Stmt* lowered) {
  using namespace clang;
  const auto leave_by = [&](const Exit& exit) {
    end_lifetimes(exit.scopes);
    code_.jump(exit.label);
  };
  if (const auto* expression = dyn_cast<Expr>(lowered)) return discard(expression);
  check_pragmas(lowered);
  switch (lowered->getStmtClass()) {
    case Stmt::NullStmtClass: return;
    case Stmt::CompoundStmtClass:
      open_scope(lowered);
      for (const Stmt* child : lowered->children()) statement(child);
      return close_scope();
    case Stmt::DeclStmtClass:
      for (const Decl* declaration : llvm::cast<DeclStmt>(lowered)->decls()) {
        if (const auto* declared = dyn_cast<VarDecl>(declaration)) declare(declared);
      }
      return;
    case Stmt::IfStmtClass: return if_statement(llvm::cast<IfStmt>(lowered));
    case Stmt::WhileStmtClass:
      return loop(lowered, llvm::cast<WhileStmt>(lowered)->getCond(),
                  llvm::cast<WhileStmt>(lowered)->getBody(), nullptr);
    case Stmt::DoStmtClass:
      return loop(lowered, llvm::cast<DoStmt>(lowered)->getCond(), llvm::cast<DoStmt>(lowered)->getBody(),
                  nullptr);
    case Stmt::ForStmtClass: {
      const auto* counted = llvm::cast<ForStmt>(lowered);
      open_scope(lowered);
      statement(counted->getInit());
      loop(lowered, counted->getCond(), counted->getBody(), counted->getInc());
      return close_scope();
    }
    case Stmt::SwitchStmtClass: return switch_statement(llvm::cast<SwitchStmt>(lowered));
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass: return statement(llvm::cast<SwitchCase>(lowered)->getSubStmt());
    case Stmt::LabelStmtClass: return statement(llvm::cast<LabelStmt>(lowered)->getSubStmt());
    case Stmt::AttributedStmtClass: return statement(llvm::cast<AttributedStmt>(lowered)->getSubStmt());
    case Stmt::GotoStmtClass: return goto_statement(llvm::cast<GotoStmt>(lowered));
    case Stmt::BreakStmtClass: return leave_by(breaks_.back());
    case Stmt::ContinueStmtClass: return leave_by(continues_.back());
    case Stmt::ReturnStmtClass: return return_statement(llvm::cast<ReturnStmt>(lowered));
    default: throw Unmodelled{std::string("a ") + lowered->getStmtClassName()};
  }
}

Lowering::Scope Lowering::scope_of(const Stmt* owner) {
  Scope scope{owner};
  for (const Stmt* child : owner->children()) {
    if (child != nullptr) child = child->stripLabelLikeStatements();
    const auto* declarations = llvm::dyn_cast_or_null<clang::DeclStmt>(child);
    if (declarations == nullptr) continue;
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* declared = dyn_cast<clang::VarDecl>(declaration);
      if (declared != nullptr && is_automatic(declared) && !declared->getType()->isBlockPointerType())
        scope.variables.push_back(declared);
    }
  }
  return scope;
}

void Lowering::open_scope(const Stmt* owner) {
  scopes_.push_back(scope_of(owner));
  // A goto may pass over a declaration, which leaves its variable with no value.
  if (!survey_.has_goto(function_->declaration)) return;
  for (const clang::VarDecl* declared : scopes_.back().variables) undefine(declared);
}

void Lowering::close_scope() {
  end_lifetimes(scopes_.size() - 1);
  scopes_.pop_back();
}

void Lowering::end_lifetimes(size_t scopes_kept) {
  for (const Scope& scope : llvm::drop_begin(scopes_, scopes_kept)) {
    for (const clang::VarDecl* declared : scope.variables) {
      if (survey_.escapes(declared)) code_.emit({.op = Op::Kill, .to = variable(declared).pointer});
    }
    for (const Reg literal : scope.literals) code_.emit({.op = Op::Kill, .to = literal});
  }
}

void Lowering::if_statement(const clang::IfStmt* lowered) {
  const Label otherwise = code_.label();
  guarded([&] { branch(lowered->getCond(), false, otherwise); });
  statement(lowered->getThen());
  if (lowered->getElse() == nullptr) return code_.bind(otherwise);
  const Label done = code_.label();
  code_.jump(done);
  code_.bind(otherwise);
  statement(lowered->getElse());
  code_.bind(done);
}

void Lowering::loop(const Stmt* whole, const Expr* test, const Stmt* body, const Expr* step) {
  const Label top = code_.label();
  const Label next = code_.label();
  const Label check = code_.label();
  const Label done = code_.label();
  const bool counts_rounds = survey_.effects(whole).gathers;
  if (counts_rounds) {
    round_counters_.push_back(code_.permanent());
    code_.move(round_counters_.back(), zero_register);
  }
  breaks_.push_back({done, scopes_.size()});
  continues_.push_back({next, scopes_.size()});
  if (!isa<clang::DoStmt>(whole)) code_.jump(check);
  code_.bind(top);
  statement(body);
  code_.bind(next);
  if (step != nullptr) guarded([&] { discard(step); });
  if (counts_rounds)
    code_.emit(
        {.op = Op::Add, .to = round_counters_.back(), .a = round_counters_.back(), .b = code_.number(1)});
  code_.bind(check);
  guarded([&] { test == nullptr ? code_.jump(top) : branch(test, true, top); });
  code_.bind(done);
  breaks_.pop_back();
  continues_.pop_back();
  if (!counts_rounds) return;
  // A goto may enter the loop without passing its start.
  code_.move(round_counters_.back(), zero_register);
  round_counters_.pop_back();
}

void Lowering::switch_statement(const clang::SwitchStmt* lowered) {
  const Label done = code_.label();
  guarded([&] {
    const Reg selector = value(lowered->getCond())[0];
    const ElementType type = element(lowered->getCond()->getType());
    const auto bound = [&](const Expr* limit) {
      return Value{code_.number(
          normalised(type.scalar, limit->EvaluateKnownConstInt(context_).extOrTrunc(64).getZExtValue()))};
    };
    const clang::SwitchCase* fallback = nullptr;
    for (const clang::SwitchCase* entry = lowered->getSwitchCaseList(); entry != nullptr;
         entry = entry->getNextSwitchCase()) {
      const auto* valued = dyn_cast<clang::CaseStmt>(entry);
      if (valued == nullptr) {
        fallback = entry;
        continue;
      }
      const Label other = code_.label();
      const size_t mark = code_.mark();
      const bool range = valued->getRHS() != nullptr;
      code_.jump_if(
          arithmetic(range ? clang::BO_GE : clang::BO_EQ, type, {selector}, bound(valued->getLHS()))[0],
          false, other);
      if (range)
        code_.jump_if(arithmetic(clang::BO_LE, type, {selector}, bound(valued->getRHS()))[0], false, other);
      code_.release(mark);
      jump_into(entry);
      code_.bind(other);
    }
    fallback == nullptr ? code_.jump(done) : jump_into(fallback);
  });
  breaks_.push_back({done, scopes_.size()});
  statement(lowered->getBody());
  breaks_.pop_back();
  code_.bind(done);
}

void Lowering::goto_statement(const clang::GotoStmt* lowered) {
  const Stmt* target = lowered->getLabel()->getStmt();
  const auto passed = passed_labels_.find(target);
  if (passed != passed_labels_.end() && passed->second != program_.loop_counters.size()) {
    // This makes a loop round each gathering since the label.
    const Reg counter = goto_counters_.emplace_back(code_.permanent());
    for (auto& counters : llvm::drop_begin(program_.loop_counters, passed->second))
      counters.push_back(counter);
    code_.emit({.op = Op::Add, .to = counter, .a = counter, .b = code_.number(1)});
  }
  jump_into(target);
}

void Lowering::jump_into(const Stmt* target) {
  std::vector<const Stmt*> entered;
  for (const Stmt* outer = parents_->getParent(target); outer != nullptr;
       outer = parents_->getParent(outer)) {
    if (isa<clang::CompoundStmt, clang::ForStmt>(outer)) entered.push_back(outer);
  }
  size_t kept = 1;  // The parameters.
  for (; kept < scopes_.size() && !entered.empty() && scopes_[kept].statement == entered.back(); ++kept)
    entered.pop_back();
  end_lifetimes(kept);
  for (const Stmt* owner : entered) {
    for (const clang::VarDecl* declared : scope_of(owner).variables) undefine(declared);
  }
  code_.jump(label_of(target));
}

Label Lowering::label_of(const Stmt* target) {
  const auto [entry, added] = labels_.try_emplace(target);
  if (added) entry->second = code_.label();
  return entry->second;
}

void Lowering::return_statement(const clang::ReturnStmt* lowered) {
  const Expr* returned = lowered->getRetValue();
  if (returned != nullptr && returned->getType()->isVoidType()) {
    discard(returned);
  } else if (returned != nullptr) {
    const Value result = write(function_->result, value(returned));
    if (result.size() == 1 && !is_aggregate(returned->getType())) code_.require(result);
  }
  leave_function();
}

Value Lowering::statement_expression(const clang::StmtExpr* expression) {
  const clang::CompoundStmt* block = expression->getSubStmt();
  const auto* last = expression->getType()->isVoidType() ? nullptr : dyn_cast<Expr>(block->body_back());
  if (last == nullptr && !expression->getType()->isVoidType())
    throw Unmodelled{"a statement expression that ends in a label"};
  open_scope(block);
  Value result;
  for (const Stmt* child : block->body()) {
    if (child != last) {
      statement(child);
      continue;
    }
    result = value(last);
    if (is_aggregate(last->getType())) result = read(spilled(last->getType(), result));
    // It may be the register that follows a variable into its next life.
    if (last->getType()->isPointerType()) result = code_.copy(result);
  }
  close_scope();
  return result;
}

}  // namespace clobber::lower
