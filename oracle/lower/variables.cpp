#include <clang/AST/RecordLayout.h>

#include "oracle/frontend/kernels.hpp"
#include "oracle/lower/lowering.hpp"

namespace clobber::lower {
namespace {

/// Past this many elements, an array of structs is cleared as plain bytes, padding included.
constexpr uint64_t most_elements_apart = 256;
constexpr uint32_t largest_preset = 1 << 16;

Space space_of(const clang::VarDecl* variable) {
  if (is_automatic(variable)) return Space::Private;
  const clang::LangAS space = variable->getType().getAddressSpace();
  if (space == clang::LangAS::opencl_local) return Space::Local;
  return space == clang::LangAS::opencl_constant || variable->getType()->isSamplerT() ? Space::Constant
                                                                                      : Space::Global;
}

}  // namespace

ElementType Lowering::element(QualType type) const {
  if (type->isPointerType() || type->isImageType() || type->isSamplerT() || type->isEventT()) {
    return {program_.pointer_size == 8 ? Scalar::ULong : Scalar::UInt};
  }
  const auto found = element_type(context_, type);
  if (!found) throw Unmodelled{"a value of type " + type.getAsString()};
  return *found;
}

uint32_t Lowering::bytes_in(QualType type) const {
  if (type->isVoidType()) return 1;
  if (type->isIncompleteType() || type->isFunctionType())
    throw Unmodelled{"an object of type " + type.getAsString()};
  return std::min<uint64_t>(context_.getTypeSizeInChars(type).getQuantity(), space_size);
}

Place Lowering::in_memory(QualType type, std::string name, Space space, uint32_t alignment) {
  Place made = pointed_to(zero_register, type);
  alignment = std::max(alignment, made.alignment);
  made.pointer = code_.allocate({.name = std::move(name),
                                 .space = space,
                                 .size = bytes_in(type),
                                 .alignment = alignment,
                                 .site = code_.site,
                                 .is_const = type.isConstant(context_)});
  return made;
}

Place Lowering::in_registers(QualType type) {
  Place made{type};
  for (unsigned lane = element(type).lanes; lane > 0; --lane) made.registers.push_back(code_.permanent());
  return made;
}

bool Lowering::needs_address(const clang::VarDecl* declaration) const {
  return !is_automatic(declaration) || is_aggregate(declaration->getType()) || survey_.escapes(declaration) ||
         survey_.is_indexed(declaration);
}

Place Lowering::variable(const clang::VarDecl* declaration) {
  if (!declaration->hasLocalStorage()) {
    const clang::VarDecl* defined = declaration->getDefinition();
    declaration = defined != nullptr ? defined : declaration->getActingDefinition();
    if (declaration == nullptr) throw Unmodelled{"a variable that is declared but never defined"};
  }
  if (const auto known = variables_.find(declaration); known != variables_.end()) return known->second;
  const At at(*this, declaration->getLocation());
  const QualType type = declaration->getType();
  const Space space = space_of(declaration);
  const Place made = needs_address(declaration) ? in_memory(type, declaration->getNameAsString(), space,
                                                            context_.getDeclAlign(declaration).getQuantity())
                                                : in_registers(type);
  if (space != Space::Private && declaration->getInit() != nullptr)
    statics_.emplace_back(made, declaration->getInit());
  return variables_[declaration] = made;
}

Place Lowering::string_literal(const clang::StringLiteral* literal) {
  Place made = in_memory(literal->getType(), "a string literal", Space::Constant);
  statics_.emplace_back(made, literal);
  return made;
}

void Lowering::declare(const clang::VarDecl* declaration) {
  if (!is_automatic(declaration)) return;
  const Expr* initialiser = declaration->getInit();
  const At at(*this, declaration->getLocation());
  const uint32_t start = code_.position();
  initialiser == nullptr ? undefine(declaration) : give_first_value(declaration, initialiser);
  if (!declaration->isReferenced() && (initialiser == nullptr || !initialiser->HasSideEffects(context_)))
    code_.drop_unless_checking(start);
}

void Lowering::give_first_value(const clang::VarDecl* declaration, const Expr* initialiser) {
  const QualType type = declaration->getType();
  const bool listed = is_aggregate(type) && isa<clang::InitListExpr, clang::StringLiteral>(initialiser);
  const bool reads_itself = survey_.initialises_itself(declaration);
  if (listed && !reads_itself && bytes_in(type) <= largest_preset) {
    const Place target = variable(declaration);
    return code_.preset(target.pointer, bytes_in(type), blank(declaration),
                        [&] { initialise(target, initialiser); });
  }
  // A list leaves padding, and the rest of a union, with no value.
  if (listed || reads_itself) undefine(declaration);
  // A variable that a jump may pass over already has its place.
  if (needs_address(declaration) || survey_.is_assigned(declaration) || variables_.contains(declaration))
    return initialise(variable(declaration), initialiser);
  const size_t mark = code_.mark();
  const Value first = value(initialiser);
  if (llvm::all_of(first, [&](Reg lane) { return code_.constant_in(lane).has_value(); })) {
    variables_[declaration] = {type, first};
  } else {
    write(variable(declaration), first);
  }
  code_.release(mark);
}

Word Lowering::blank(const clang::VarDecl* declaration) {
  return {0, tag::undefined(Doubt::Uninitialised, site(declaration->getLocation()))};
}

void Lowering::undefine(const clang::VarDecl* declaration) {
  const Place target = variable(declaration);
  if (!target.in_registers()) return fill(target, bytes_in(target.type), blank(declaration));
  code_.move(target.registers, {code_.constant(blank(declaration))});
}

void Lowering::fill(const Place& target, uint32_t size, Word byte) {
  if (size != 0)
    code_.emit(
        {.op = Op::Fill, .to = code_.constant(byte), .a = target.pointer, .b = target.offset, .d = size});
}

void Lowering::initialise(const Place& target, const Expr* initialiser) {
  if (const auto* full = dyn_cast<clang::FullExpr>(initialiser)) initialiser = full->getSubExpr();
  initialiser = initialiser->IgnoreParens();
  const auto* list = dyn_cast<clang::InitListExpr>(initialiser);
  if (list != nullptr && (list->isTransparent() || list->isStringLiteralInit()))
    return initialise(target, list->getInit(0));
  if (isa<clang::ImplicitValueInitExpr>(initialiser)) return zero(target);
  const size_t mark = code_.mark();
  const clang::ConstantArrayType* array = context_.getAsConstantArrayType(target.type);
  if (const auto* text = dyn_cast<clang::StringLiteral>(initialiser); text != nullptr && array != nullptr) {
    zero(target);
    const auto bytes = text->getBytes().take_front(bytes_in(target.type));
    for (uint32_t i = 0; i < bytes.size(); ++i)
      store(target, Scalar::UChar, i, code_.number(static_cast<uint8_t>(bytes[i])));
  } else if (list != nullptr && array != nullptr) {
    initialise_array(target, array, list);
  } else if (list != nullptr && target.type->isRecordType()) {
    initialise_record(target, target.type->getAsRecordDecl(), list);
  } else {
    write(target, value(initialiser));
  }
  code_.release(mark);
}

void Lowering::initialise_array(const Place& target, const clang::ConstantArrayType* array,
                                const clang::InitListExpr* list) {
  const QualType type = array->getElementType();
  const uint64_t size = bytes_in(type);
  const uint64_t count = array->getSize().getZExtValue();
  const uint64_t listed = std::min<uint64_t>(count, list == nullptr ? 0 : list->getNumInits());
  if (list != nullptr) note_order(list->inits());
  for (uint64_t n = 0; n < listed; ++n) {
    const uint64_t i = options_.reversed ? listed - 1 - n : n;
    initialise(target.part(type, i * size), list->getInit(i));
  }
  if (!context_.getBaseElementType(type)->isRecordType() || count - listed > most_elements_apart) {
    return fill(target.part(type, listed * size), (count - listed) * size, {});
  }
  for (uint64_t i = listed; i < count; ++i) zero(target.part(type, i * size));
}

void Lowering::initialise_record(const Place& target, const clang::RecordDecl* record,
                                 const clang::InitListExpr* list) {
  std::vector<const clang::FieldDecl*> members(record->field_begin(), record->field_end());
  if (record->isUnion() && !members.empty()) {
    members = {list != nullptr && list->getInitializedFieldInUnion() != nullptr
                   ? list->getInitializedFieldInUnion()
                   : members[0]};
  }
  if (list != nullptr) note_order(list->inits());
  for (size_t n = 0; n < members.size(); ++n) {
    const size_t i = options_.reversed ? members.size() - 1 - n : n;
    const Place member = field(target, members[i]);
    list != nullptr&& i < list->getNumInits() ? initialise(member, list->getInit(i)) : zero(member);
  }
}

void Lowering::zero(const Place& target) {
  if (const auto* array = context_.getAsConstantArrayType(target.type))
    return initialise_array(target, array, nullptr);
  if (target.type->isRecordType()) return initialise_record(target, target.type->getAsRecordDecl(), nullptr);
  write(target, Value(element(target.type).lanes, zero_register));
}

void Lowering::forget_padding(const Place& target) {
  const Word padding = doubtful(Doubt::Padding);
  if (const auto* array = context_.getAsConstantArrayType(target.type)) {
    const QualType type = array->getElementType();
    const QualType innermost = context_.getBaseElementType(type);
    const bool padded =
        innermost->isRecordType() || (innermost->isVectorType() && element(innermost).lanes == 3);
    for (uint64_t i = 0; padded && i < array->getSize().getZExtValue(); ++i)
      forget_padding(target.part(type, i * bytes_in(type)));
  } else if (const auto* record = target.type->getAsRecordDecl()) {
    uint32_t end = target.offset;
    for (const clang::FieldDecl* declared : record->fields()) {
      const Place member = field(target, declared);
      if (!record->isUnion()) {
        fill(target.part(target.type, end - target.offset), member.offset - end, padding);
        forget_padding(member);
      }
      end = std::max(end, member.offset + bytes_in(member.type));
    }
    fill(target.part(target.type, end - target.offset), target.offset + bytes_in(target.type) - end, padding);
  } else if (target.type->isVectorType() && element(target.type).lanes == 3) {
    const uint32_t lane = size_of(element(target.type).scalar);
    fill(target.part(target.type, 3 * lane), lane, padding);
  }
}

}  // namespace clobber::lower
