// Operators and conversions.

#include <fmt/format.h>

#include "oracle/lower/lowering.hpp"

namespace clobber::lower {
namespace {

using namespace clang;

struct OperatorRule {
  BinaryOperatorKind kind;
  Op on_unsigned;
  Op on_signed;
  Op on_floats = Op::Trap;
  uint32_t relations = 0;
  /// The integer instruction takes its operands the other way round.
  bool swapped = false;
};

constexpr auto operator_rules = std::to_array<OperatorRule>({
    {BO_Add, Op::Add, Op::AddS, Op::FloatAdd},
    {BO_Sub, Op::Sub, Op::SubS, Op::FloatSub},
    {BO_Mul, Op::Mul, Op::MulS, Op::FloatMul},
    {BO_Div, Op::Div, Op::DivS},
    {BO_Rem, Op::Rem, Op::RemS},
    {BO_And, Op::And, Op::And},
    {BO_Or, Op::Or, Op::Or},
    {BO_Xor, Op::Xor, Op::Xor},
    {BO_Shl, Op::Shl, Op::Shl},
    {BO_Shr, Op::Shr, Op::ShrS},
    {BO_EQ, Op::Eq, Op::Eq, Op::FloatCompare, Equal},
    {BO_NE, Op::Ne, Op::Ne, Op::FloatCompare, Less | Greater | Unordered},
    {BO_LT, Op::Lt, Op::LtS, Op::FloatCompare, Less},
    {BO_LE, Op::Le, Op::LeS, Op::FloatCompare, Less | Equal},
    {BO_GT, Op::Lt, Op::LtS, Op::FloatCompare, Greater, true},
    {BO_GE, Op::Le, Op::LeS, Op::FloatCompare, Greater | Equal, true},
});

/// True if every value of `from` is held the same way in a register of `to`.
bool widens(Scalar from, Scalar to) {
  return from == to || size_of(to) == 8 ||
         (size_of(from) < size_of(to) && (is_signed(to) || !is_signed(from)));
}

}  // namespace

void Lowering::require_strict_floats() {
  if (options_.float_rules.relaxed)
    code_.trap(ProblemKind::NotModelled,
               "the build options relax floating point, so its results have no bounds");
}

Value Lowering::arithmetic(BinaryOperatorKind kind, ElementType type, const Value& a, const Value& b) {
  const bool floating = is_floating(type.scalar);
  if (floating) require_strict_floats();
  if (floating && kind == BO_Div)
    return code_.lanes(float_division(type.scalar, options_.float_rules), type.lanes, {{a, b}});
  const OperatorRule& rule =
      *llvm::find_if(operator_rules, [&](const OperatorRule& each) { return each.kind == kind; });
  const Op op = floating ? rule.on_floats : is_signed(type.scalar) ? rule.on_signed : rule.on_unsigned;
  const bool swapped = rule.swapped && !floating;
  Value result;
  for (size_t lane = 0; lane < type.lanes; ++lane) {
    result.push_back(code_.compute({.op = op,
                                    .type = type.scalar,
                                    .flag = type.lanes > 1,
                                    .a = lane_of(swapped ? b : a, lane),
                                    .b = lane_of(swapped ? a : b, lane),
                                    .c = rule.relations}));
  }
  return result;
}

Value Lowering::pointer_arithmetic(BinaryOperatorKind kind, QualType pointer_type, Reg pointer,
                                   QualType other_type, Reg other) {
  const int64_t size = bytes_in(pointer_type->getPointeeType());
  if (!other_type->isPointerType()) return {displaced(pointer, other, kind == BO_Sub ? -size : size)};
  return arithmetic(BO_Div, {Scalar::Long}, arithmetic(BO_Sub, {Scalar::Long}, {pointer}, {other}),
                    {code_.number(size)});
}

Value Lowering::negated(ElementType type, const Value& operand) {
  const auto fixed = operand.size() == 1 ? code_.constant_in(operand[0]) : std::nullopt;
  if (is_floating(type.scalar)) {
    if (fixed) return {code_.constant(float_negate(type.scalar, {*fixed}))};
    require_strict_floats();
    return code_.lanes([type](const Operands& v) { return float_negate(type.scalar, v[0]); }, type.lanes,
                       {{operand}});
  }
  return arithmetic(BO_Sub, type, {zero_register}, operand);
}

Value Lowering::converted(const Value& operand, const Conversion& wanted) {
  const bool wraps = !is_floating(wanted.from) && !is_floating(wanted.to) && !wanted.saturate;
  // The bits of a float keep their latitude in an integer of the same size, and must lose it in a wider one.
  const bool may_hold_float = survey_.has_floats() && size_of(wanted.from) != size_of(wanted.to);
  if (wanted.from == wanted.to || (wraps && widens(wanted.from, wanted.to) && !may_hold_float))
    return operand;
  if (const auto fixed = operand.size() == 1 ? code_.constant_in(operand[0]) : std::nullopt) {
    const Word folded = conversion(wanted, options_.float_rules)({Word{*fixed}});
    return {code_.constant({folded.bits, tag::stamped(folded.tag, code_.site)})};
  }
  if (!wraps) return code_.lanes(conversion(wanted, options_.float_rules), operand.size(), {{operand}});
  Value result;
  for (const Reg lane : operand)
    result.push_back(code_.compute({.op = Op::Wrap, .type = wanted.to, .a = lane}));
  return result;
}

Value Lowering::converted(const Value& operand, QualType from, QualType to) {
  if (to->isBooleanType() && !from->isBooleanType())
    return arithmetic(BO_NE, element(from), operand, {zero_register});
  return converted(operand, {element(from).scalar, element(to).scalar});
}

Value Lowering::reinterpreted(const Value& operand, QualType from, QualType to) {
  const ElementType source = element(from);
  const ElementType target = element(to);
  if (size_of(source.scalar) != size_of(target.scalar)) {
    // Every device that has been sold lays lanes out in little-endian order.
    return read(spilled(from, operand).part(context_.removeAddrSpaceQualType(to), 0));
  }
  Value result;
  for (size_t lane = 0; lane < target.lanes; ++lane) {
    result.push_back(lane < operand.size()
                         ? code_.compute({.op = Op::Retype, .type = target.scalar, .a = operand[lane]})
                         : code_.constant(doubtful(Doubt::Padding)));
  }
  return result;
}

Value Lowering::cast(const CastExpr* expression) {
  const Expr* operand = expression->getSubExpr();
  const QualType from = operand->getType();
  const QualType to = expression->getType();
  switch (expression->getCastKind()) {
    case CK_LValueToRValue:
      // Clang lets one constant name another, whose own initialiser may not have run.
      return in_statics_ && !Survey::is_literal(operand) ? constant(expression) : evaluate(operand, true);
    case CK_ArrayToPointerDecay: return {decayed(operand)};
    case CK_ToVoid: return evaluate(operand, false);
    case CK_NoOp:
    case CK_AtomicToNonAtomic:
    case CK_NonAtomicToAtomic:
    case CK_IntToOCLSampler: return value(operand);
    case CK_NullToPointer:
    case CK_ZeroToOCLOpaqueType: return {zero_register};
    case CK_BitCast:
    case CK_AddressSpaceConversion: {
      Value held = value(operand);
      if (!to->isPointerType()) return reinterpreted(held, from, to);
      check_pointer_cast(expression, held);
      return held;
    }
    case CK_VectorSplat: return Value(element(to).lanes, converted(value(operand), from, to)[0]);
    case CK_BooleanToSignedIntegral:
      return converted(negated({Scalar::Long}, value(operand)), {Scalar::Long, element(to).scalar});
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_IntegralToPointer:
    case CK_FloatingCast:
    case CK_FloatingToBoolean:
    case CK_FloatingToIntegral:
    case CK_PointerToBoolean:
    case CK_PointerToIntegral: return converted(value(operand), from, to);
    default: throw Unmodelled{fmt::format("a {} cast", expression->getCastKindName())};
  }
}

}  // namespace clobber::lower
