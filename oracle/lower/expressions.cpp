#include <clang/AST/ParentMap.h>

#include "oracle/lower/lowering.hpp"

namespace clobber::lower {

using namespace clang;

namespace {

bool contains(const Stmt* tree, unsigned raw_location) {
  const auto* expression = llvm::dyn_cast_or_null<Expr>(tree);
  if (expression != nullptr && expression->getExprLoc().getRawEncoding() == raw_location) return true;
  return tree != nullptr &&
         llvm::any_of(tree->children(), [&](const Stmt* child) { return contains(child, raw_location); });
}

}  // namespace

Value Lowering::value(const Expr* expression) {
  Value result = evaluate(expression, true);
  if (options_.trace) observe(expression, result);
  return result;
}

void Lowering::discard(const Expr* expression) { evaluate(expression, false); }

Value Lowering::evaluate(const Expr* expression, bool used) {
  expression = expression->IgnoreParens();
  if (const auto* full = dyn_cast<FullExpr>(expression)) return evaluate(full->getSubExpr(), used);
  const At at(*this, expression->getExprLoc());
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expression);
      literal != nullptr && !is_aggregate(literal->getType())) {
    return value(literal->getInitializer());
  }
  if (const auto* lanes = dyn_cast<ExtVectorElementExpr>(expression);
      lanes != nullptr && Survey::is_literal(lanes))
    return read(swizzle({lanes->getBase()->getType(), evaluate(lanes->getBase(), true)}, lanes));
  if (expression->isGLValue() && !used) {
    place(expression);
    return {};
  }
  if (expression->isGLValue() || isa<MemberExpr, ExtVectorElementExpr, ArraySubscriptExpr>(expression))
    return read(place(expression));
  if (const auto* converting = dyn_cast<CastExpr>(expression)) return cast(converting);
  if (const auto* operation = dyn_cast<BinaryOperator>(expression)) return binary(operation, used);
  switch (expression->getStmtClass()) {
    case Stmt::IntegerLiteralClass:
    case Stmt::FloatingLiteralClass:
    case Stmt::CharacterLiteralClass:
    case Stmt::CXXBoolLiteralExprClass:
    case Stmt::UnaryExprOrTypeTraitExprClass:
    case Stmt::OffsetOfExprClass:
    case Stmt::TypeTraitExprClass:
    case Stmt::DeclRefExprClass: return constant(expression);
    case Stmt::UnaryOperatorClass: return unary(llvm::cast<UnaryOperator>(expression), used);
    case Stmt::ConditionalOperatorClass:
    case Stmt::BinaryConditionalOperatorClass:
      return conditional(llvm::cast<AbstractConditionalOperator>(expression));
    case Stmt::OpaqueValueExprClass: return shared_operands_.lookup(expression);
    case Stmt::CallExprClass: return call(llvm::cast<CallExpr>(expression), used);
    case Stmt::StmtExprClass: return statement_expression(llvm::cast<StmtExpr>(expression));
    case Stmt::InitListExprClass: return list(llvm::cast<InitListExpr>(expression));
    case Stmt::ImplicitValueInitExprClass: return Value(element(expression->getType()).lanes, zero_register);
    case Stmt::AsTypeExprClass: {
      const Expr* source = llvm::cast<AsTypeExpr>(expression)->getSrcExpr();
      return reinterpreted(value(source), source->getType(), expression->getType());
    }
    case Stmt::BlockExprClass: throw Unmodelled{"a block"};
    default: throw Unmodelled{std::string("a ") + expression->getStmtClassName()};
  }
}

Value Lowering::constant(const Expr* expression) {
  Expr::EvalResult result;
  if (!expression->EvaluateAsRValue(result, context_) || result.HasSideEffects) result.Val = {};
  const ElementType type = element(expression->getType());
  Value lanes;
  for (unsigned i = 0; i < type.lanes; ++i) {
    const APValue& lane = result.Val.isVector() ? result.Val.getVectorElt(i) : result.Val;
    if (!lane.isInt() && !lane.isFloat()) throw Unmodelled{"this kind of constant"};
    lanes.push_back(code_.constant(
        lane.isInt() ? Word{normalised(type.scalar, lane.getInt().extOrTrunc(64).getZExtValue())}
                     : Word{lane.getFloat().bitcastToAPInt().getZExtValue(),
                            lane.getFloat().isNaN() ? tag::any_nan : tag::exact}));
  }
  return lanes;
}

void Lowering::note_order(llvm::ArrayRef<const Expr*> expressions, Effects rest) {
  if (in_statics_) return;
  for (const Expr* expression : expressions) {
    const Effects effects = survey_.effects(expression);
    const bool in_variables = effects.clashes_in_variables(rest);
    copies_reads_ = copies_reads_ || in_variables;
    if (!lowered_.order_matters && (in_variables || effects.clashes_in_memory(rest)))
      lowered_.order_matters = code_.site;
    rest = rest | effects;
  }
}

std::vector<Value> Lowering::operands(llvm::ArrayRef<const Expr*> expressions) {
  note_order(expressions);
  std::vector<Value> values(expressions.size());
  for (size_t n = 0; n < values.size(); ++n) {
    const size_t i = options_.reversed ? values.size() - 1 - n : n;
    values[i] = value(expressions[i]);
    // An aggregate's value is only its address so far, and another operand may write there.
    const auto changes = [&](const Expr* other) {
      return other != expressions[i] && survey_.effects(other).writes;
    };
    if (is_aggregate(expressions[i]->getType()) && (copies_reads_ || llvm::any_of(expressions, changes)))
      values[i] = read(spilled(expressions[i]->getType(), values[i]));
  }
  return values;
}

void Lowering::branch(const Expr* condition, bool when, Label target) {
  condition = condition->IgnoreParens();
  const At at(*this, condition->getExprLoc());
  if (const auto* negation = dyn_cast<UnaryOperator>(condition);
      negation != nullptr && negation->getOpcode() == UO_LNot) {
    return branch(negation->getSubExpr(), !when, target);
  }
  if (const auto* joined = dyn_cast<BinaryOperator>(condition); joined != nullptr && joined->isLogicalOp()) {
    const bool decisive = joined->getOpcode() == BO_LOr;
    const Label past = code_.label();
    guarded([&] { branch(joined->getLHS(), decisive, decisive == when ? target : past); });
    guarded([&] { branch(joined->getRHS(), when, target); });
    return code_.bind(past);
  }
  const size_t mark = code_.mark();
  const Value tested = value(condition);
  const ElementType type = element(condition->getType());
  code_.jump_if(is_floating(type.scalar) ? arithmetic(BO_NE, type, tested, {zero_register})[0] : tested[0],
                when, target);
  code_.release(mark);
}

Value Lowering::conditional(const AbstractConditionalOperator* expression) {
  if (const auto* shortened = dyn_cast<BinaryConditionalOperator>(expression)) {
    const Value tested = code_.kept(value(shortened->getCommon()));
    shared_operands_[shortened->getOpaqueValue()] = tested;
  }
  const QualType type = expression->getType();
  const QualType condition_type = expression->getCond()->getType();
  if (condition_type->isVectorType()) {
    const auto parts =
        operands({expression->getFalseExpr(), expression->getTrueExpr(), expression->getCond()});
    return code_.lanes(selection(element(condition_type).scalar, true), element(type).lanes, parts);
  }
  Value result = code_.temporaries(type->isVoidType() ? 0 : is_aggregate(type) ? 1 : element(type).lanes);
  const Label otherwise = code_.label();
  const Label done = code_.label();
  const auto arm = [&](const Expr* chosen) {
    guarded([&] { result.empty() ? discard(chosen) : code_.move(result, value(chosen)); });
  };
  guarded([&] { branch(expression->getCond(), false, otherwise); });
  arm(expression->getTrueExpr());
  code_.jump(done);
  code_.bind(otherwise);
  arm(expression->getFalseExpr());
  code_.bind(done);
  return result;
}

Value Lowering::logical(const BinaryOperator* expression) {
  if (expression->getType()->isVectorType()) {
    const auto sides = operands({expression->getLHS(), expression->getRHS()});
    const ElementType type = element(expression->getLHS()->getType());
    const Value left = arithmetic(BO_NE, type, sides[0], {zero_register});
    const Value right =
        arithmetic(BO_NE, element(expression->getRHS()->getType()), sides[1], {zero_register});
    return arithmetic(expression->getOpcode() == BO_LAnd ? BO_And : BO_Or, element(expression->getType()),
                      left, right);
  }
  const Reg result = code_.temporary();
  const Label done = code_.label();
  code_.move(result, zero_register);
  branch(expression, false, done);
  code_.move(result, code_.number(1));
  code_.bind(done);
  return {result};
}

void Lowering::check_sequenced(const Expr* change) {
  for (const auto& [place, rival] :
       llvm::make_range(parsed_.remarks().unsequenced.equal_range(change->getExprLoc().getRawEncoding()))) {
    const Stmt* common = change;
    while (common != nullptr && !contains(common, rival)) common = parents_->getParent(common);
    // C11 6.7.9: initialisers run in some order, which is no fault unless the order changes the result.
    if (llvm::isa_and_nonnull<InitListExpr>(common)) continue;
    code_.trap(
        ProblemKind::Unsequenced,
        "a variable is changed here and used elsewhere in the expression, with no sequence point between");
  }
}

Value Lowering::assignment(const BinaryOperator* expression) {
  check_sequenced(expression);
  const Expr* left = expression->getLHS();
  const Expr* right = expression->getRHS();
  const auto* compound = dyn_cast<CompoundAssignOperator>(expression);
  // A compound assignment reads its left side too, which is as unordered as the rest.
  note_order({left, right}, compound != nullptr ? survey_.reading(left) : Effects{});
  Value operand = options_.reversed ? Value() : value(right);
  const Place target = place(left);
  const Value old = compound != nullptr ? read(target) : Value();
  if (options_.reversed) operand = value(right);
  if (compound == nullptr) return write(target, operand);

  const BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(expression->getOpcode());
  if (left->getType()->isPointerType())
    return write(target, pointer_arithmetic(kind, left->getType(), old[0], right->getType(), operand[0]));
  const QualType working = compound->getComputationLHSType();
  if (!compound->isShiftAssignOp()) operand = converted(operand, right->getType(), working);
  return write(
      target, converted(arithmetic(kind, element(working), converted(old, left->getType(), working), operand),
                        working, left->getType()));
}

Value Lowering::increment(const UnaryOperator* expression, bool used) {
  check_sequenced(expression);
  const QualType type = expression->getSubExpr()->getType();
  const Place target = place(expression->getSubExpr());
  const bool keeps_old = used && expression->isPostfix();
  const Value old = keeps_old ? code_.copy(read(target)) : read(target);
  const BinaryOperatorKind kind = expression->isIncrementOp() ? BO_Add : BO_Sub;
  Value changed;
  if (type->isPointerType()) {
    changed = pointer_arithmetic(kind, type, old[0], context_.IntTy, code_.number(1));
  } else {
    const QualType working =
        context_.isPromotableIntegerType(type) ? context_.getPromotedIntegerType(type) : type;
    const Value one = converted({code_.number(1)}, {Scalar::Int, element(working).scalar});
    changed =
        converted(arithmetic(kind, element(working), converted(old, type, working), one), working, type);
  }
  changed = write(target, changed);
  return keeps_old ? old : changed;
}

Value Lowering::unary(const UnaryOperator* expression, bool used) {
  const Expr* operand = expression->getSubExpr();
  if (expression->isIncrementDecrementOp()) return increment(expression, used);
  if (expression->getOpcode() == UO_AddrOf) return {address_of(operand)};
  if (expression->getOpcode() == UO_Deref) return evaluate(operand, false);  // Of a `void *`.
  Value held = value(operand);
  const ElementType type = element(operand->getType());
  switch (expression->getOpcode()) {
    case UO_Plus: return held;
    case UO_Minus: return negated(type, held);
    case UO_Not: return arithmetic(BO_Xor, type, held, {code_.number(normalised(type.scalar, ~uint64_t{0}))});
    case UO_LNot: return arithmetic(BO_EQ, type, held, {zero_register});
    default: throw Unmodelled{"the operator " + UnaryOperator::getOpcodeStr(expression->getOpcode()).str()};
  }
}

Value Lowering::binary(const BinaryOperator* expression, bool used) {
  const Expr* left = expression->getLHS();
  const Expr* right = expression->getRHS();
  if (expression->isAssignmentOp()) return assignment(expression);
  if (expression->isLogicalOp()) return logical(expression);
  if (expression->isCommaOp()) {
    discard(left);
    return used ? value(right) : evaluate(right, false);
  }
  const auto sides = operands({left, right});
  const BinaryOperatorKind kind = expression->getOpcode();
  if (expression->isAdditiveOp() && left->getType()->isPointerType())
    return pointer_arithmetic(kind, left->getType(), sides[0][0], right->getType(), sides[1][0]);
  if (expression->isAdditiveOp() && right->getType()->isPointerType())
    return pointer_arithmetic(kind, right->getType(), sides[1][0], left->getType(), sides[0][0]);
  return arithmetic(kind, element(left->getType()), sides[0], sides[1]);
}

Value Lowering::list(const InitListExpr* expression) {
  const unsigned count = element(expression->getType()).lanes;
  Value lanes;
  for (const Value& part : operands(expression->inits())) lanes.insert(lanes.end(), part.begin(), part.end());
  lanes.resize(count, zero_register);
  return lanes;
}

}  // namespace clobber::lower
