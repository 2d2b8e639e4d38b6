#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

#include "oracle/lower/lowering.hpp"

namespace clobber::lower {
namespace {

Op sized(Op first, Scalar type) {
  return static_cast<Op>(static_cast<int>(first) + std::countr_zero(size_of(type)));
}

bool is_private(QualType type) {
  return type.getAddressSpace() == clang::LangAS::opencl_private ||
         type.getAddressSpace() == clang::LangAS::Default;
}

/// Compilers take it that a `bool` in memory is 0 or 1. Any other may still be copied.
Word as_boolean(const Operands& byte) {
  return byte[0].bits > 1 || tag::is_blank(byte[0].tag) ? doubtful(Doubt::NotBoolean) : byte[0];
}

std::optional<Instruction> touch_of(const Place& vector, uint32_t size) {
  if (vector.in_registers() || is_private(vector.type)) return std::nullopt;
  return Instruction{.op = Op::Touch, .a = vector.pointer, .b = vector.offset, .d = size};
}

/// What is left of an alignment after a step of `size` bytes.
uint32_t after_step(uint32_t alignment, uint32_t size) {
  return uint32_t{1} << std::countr_zero(alignment | size);
}

}  // namespace

Place Lowering::pointed_to(Reg pointer, QualType type) const {
  const bool complete = !type->isIncompleteType() && !type->isFunctionType();
  return {
      .type = type,
      .pointer = pointer,
      .alignment = complete ? static_cast<uint32_t>(context_.getTypeAlignInChars(type).getQuantity()) : 1};
}

Place Lowering::field(const Place& record, const clang::FieldDecl* member) const {
  const QualType type = context_.getAddrSpaceQualType(context_.removeAddrSpaceQualType(member->getType()),
                                                      record.type.getAddressSpace());
  return record.part(type, context_.getFieldOffset(member) / 8);
}

Place Lowering::spilled(QualType type, const Value& held) {
  Place made = in_memory(context_.removeAddrSpaceQualType(type), "a temporary", Space::Private);
  write(made, held);
  return made;
}

Place Lowering::place(const Expr* expression) {
  using namespace clang;
  expression = expression->IgnoreParens();
  const At at(*this, expression->getExprLoc());
  const QualType type = expression->getType();
  if (const auto* reference = dyn_cast<DeclRefExpr>(expression);
      reference != nullptr && isa<VarDecl>(reference->getDecl())) {
    return variable(llvm::cast<VarDecl>(reference->getDecl()));
  }
  if (const auto* indexed = dyn_cast<ArraySubscriptExpr>(expression)) return subscript(indexed);
  const auto whole = [&](const auto* part) {
    const Expr* base = part->getBase();
    return part->isArrow() ? pointed_to(value(base)[0], base->getType()->getPointeeType()) : place(base);
  };
  if (const auto* lanes = dyn_cast<ExtVectorElementExpr>(expression)) return swizzle(whole(lanes), lanes);
  if (const auto* member = dyn_cast<MemberExpr>(expression))
    return field(whole(member), llvm::cast<FieldDecl>(member->getMemberDecl()));
  if (const auto* star = dyn_cast<UnaryOperator>(expression);
      star != nullptr && star->getOpcode() == UO_Deref)
    return pointed_to(value(star->getSubExpr())[0], type);
  if (const auto* text = dyn_cast<StringLiteral>(expression)) return string_literal(text);
  if (const auto* name = dyn_cast<PredefinedExpr>(expression)) return string_literal(name->getFunctionName());
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expression)) return compound_literal(literal);
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(expression))
    return place(temporary->getSubExpr());
  if (const auto* same = dyn_cast<CastExpr>(expression); same != nullptr && same->isGLValue())
    return place(same->getSubExpr());
  if (expression->isGLValue()) throw Unmodelled{std::string("a ") + expression->getStmtClassName()};
  const Value held = value(expression);
  return is_aggregate(type) ? Place{.type = type, .pointer = held[0]}
                            : Place{.type = type, .registers = held};
}

Place Lowering::subscript(const clang::ArraySubscriptExpr* expression) {
  const QualType type = expression->getType();
  const Expr* base = expression->getBase();
  const Expr* whole = base->getType()->isVectorType() ? base : Survey::subscripted_array(base);
  if (whole == nullptr) {
    const auto parts = operands({base, expression->getIdx()});
    return pointed_to(displaced(parts[0][0], parts[1][0], bytes_in(type), true), type);
  }
  note_order({whole, expression->getIdx()});
  Reg index = options_.reversed ? value(expression->getIdx())[0] : zero_register;
  Place array = place(whole);
  if (!options_.reversed) index = value(expression->getIdx())[0];
  const uint32_t size = bytes_in(type);
  const uint32_t count =
      whole == base ? element(base->getType()).lanes : bytes_in(whole->getType()) / std::max(size, 1U);
  if (array.in_registers() || !array.lanes.empty()) {
    if (isa<clang::ExtVectorElementExpr>(whole->IgnoreParens())) throw Unmodelled{"a subscript of a swizzle"};
    array = spilled(array.type, array.registers);
  }
  Place found = array.part(type, 0);
  if (whole == base) found.touch = touch_of(array, bytes_in(array.type));
  if (const auto fixed = code_.constant_in(index); fixed && *fixed < count) {
    found.offset += *fixed * size;
    return found;
  }
  found.pointer = code_.compute({.op = Op::Index,
                                 .flag = is_signed(element(expression->getIdx()->getType()).scalar),
                                 .a = array.pointer,
                                 .b = index,
                                 .c = size,
                                 .d = count});
  found.alignment = after_step(array.alignment, size);
  return found;
}

Place Lowering::compound_literal(const clang::CompoundLiteralExpr* literal) {
  const QualType type = literal->getType();
  const Space space = !in_statics_                                               ? Space::Private
                      : type.getAddressSpace() == clang::LangAS::opencl_constant ? Space::Constant
                                                                                 : Space::Global;
  Place made = in_memory(type, "a compound literal", space);
  if (!in_statics_) scopes_.back().literals.push_back(made.pointer);
  fill(made, bytes_in(type), doubtful(Doubt::Padding));
  initialise(made, literal->getInitializer());
  return made;
}

Place Lowering::swizzle(const Place& whole, const clang::ExtVectorElementExpr* expression) {
  llvm::SmallVector<uint32_t, 16> named;
  expression->getEncodedElementAccess(named);
  Place part = whole.part(whole.in_registers() ? expression->getType()
                                               : context_.getAddrSpaceQualType(
                                                     context_.removeAddrSpaceQualType(expression->getType()),
                                                     whole.type.getAddressSpace()),
                          0);
  part.touch = whole.touch ? whole.touch : touch_of(whole, bytes_in(whole.type));
  // `.hi` and `.odd` of a 3-vector name a fourth lane, which holds no value.
  for (const uint32_t lane : named) {
    if (whole.in_registers()) {
      part.registers.push_back(lane < whole.registers.size()
                                   ? whole.registers[lane]
                                   : code_.copy({code_.constant(doubtful(Doubt::Padding))})[0]);
    } else {
      const bool exists = lane < element(whole.type).lanes;
      part.lanes.push_back(!exists ? Place::no_lane : whole.lanes.empty() ? lane : whole.lanes[lane]);
    }
  }
  return part;
}

Reg Lowering::displaced(Reg pointer, Reg count, int64_t element_size, bool accessed_at_once) {
  return code_.compute({.op = Op::Offset,
                        .flag = accessed_at_once,
                        .a = pointer,
                        .b = count,
                        .c = static_cast<uint32_t>(element_size)});
}

Reg Lowering::address(const Place& of) {
  if (of.in_registers() || !of.lanes.empty()) throw Unmodelled{"the address of a vector's lane"};
  return of.offset == 0 ? of.pointer : displaced(of.pointer, code_.number(of.offset), 1);
}

Reg Lowering::address_of(const Expr* lvalue) {
  // C99 6.5.3.2: `&a[i]` is `a + i`, so it may point just past the array.
  const auto* indexed = dyn_cast<clang::ArraySubscriptExpr>(lvalue->IgnoreParens());
  if (indexed == nullptr || indexed->getBase()->getType()->isVectorType()) return address(place(lvalue));
  const auto parts = operands({indexed->getBase(), indexed->getIdx()});
  return displaced(parts[0][0], parts[1][0], bytes_in(indexed->getType()));
}

Reg Lowering::decayed(const Expr* array) {
  const Reg pointer = address(place(array));
  if (!isa<clang::MemberExpr>(array->IgnoreParens()) || !array->getType()->isConstantArrayType())
    return pointer;
  return code_.compute({.op = Op::Narrow, .a = pointer, .b = bytes_in(array->getType())});
}

Reg Lowering::load(const Place& from, Scalar type, uint32_t offset) {
  return code_.compute({.op = sized(Op::Load1, type),
                        .type = type,
                        .flag = is_signed(type),
                        .a = from.pointer,
                        .b = from.offset + offset,
                        .c = from.alignment - 1});
}

void Lowering::store(const Place& to, Scalar type, uint32_t offset, Reg stored) {
  code_.emit({.op = sized(Op::Store1, type),
              .type = type,
              .to = stored,
              .a = to.pointer,
              .b = to.offset + offset,
              .c = to.alignment - 1});
}

Value Lowering::read(const Place& from) {
  if (from.in_registers()) return copies_reads_ ? code_.copy(from.registers) : from.registers;
  if (is_aggregate(from.type)) return {address(from)};
  const ElementType type = element(from.type);
  Value lanes;
  for (uint32_t i = 0; i < type.lanes; ++i) {
    const uint32_t lane = from.lanes.empty() ? i : from.lanes[i];
    lanes.push_back(lane == Place::no_lane ? code_.constant(doubtful(Doubt::Padding))
                                           : load(from, type.scalar, lane * size_of(type.scalar)));
  }
  return from.type->isBooleanType() ? code_.lanes(as_boolean, 1, {{lanes}}) : lanes;
}

Value Lowering::write(const Place& to, const Value& written) {
  if (to.in_registers()) {
    code_.move(to.registers, written);
    return read(to);
  }
  if (is_aggregate(to.type)) {
    code_.emit({.op = Op::Copy,
                .to = written[0],
                .a = to.pointer,
                .b = to.offset,
                .c = to.alignment - 1,
                .d = bytes_in(to.type)});
    // C99 6.2.6.1: an assignment need not copy padding.
    if (!is_private(to.type)) forget_padding(to);
    return {address(to)};
  }
  const ElementType type = element(to.type);
  if (to.touch) code_.emit(*to.touch);
  for (uint32_t i = 0; i < type.lanes; ++i) {
    const uint32_t lane = to.lanes.empty() ? i : to.lanes[i];
    if (lane != Place::no_lane) store(to, type.scalar, lane * size_of(type.scalar), lane_of(written, i));
  }
  if (to.lanes.empty()) forget_padding(to);
  return written;
}

}  // namespace clobber::lower
