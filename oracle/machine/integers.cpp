#include "oracle/machine/integers.hpp"

#include <fmt/format.h>

namespace clobber::machine {
namespace {

Tag between_pointers(const Memory& memory, const WorkItem& item, Op op, Word a, Word b) {
  const bool equality = op == Op::Eq || op == Op::Ne;
  if (!equality && op < Op::Eq && op != Op::Sub && op != Op::SubS) return tag::undefined(Doubt::Address);
  memory.require_valid(item, a);
  memory.require_valid(item, b);
  if (!equality && memory.extent(a).object != memory.extent(b).object) {
    throw Fault{ProblemKind::PointerMisuse, "pointers to different objects are ordered or subtracted"};
  }
  // C99 6.5.9: one object may happen to follow another.
  const auto may_meet = [&](Word end, Word start) {
    return end.bits == memory.whole(end).end && start.bits == memory.whole(start).begin;
  };
  const bool apart = memory.extent(a).object != memory.extent(b).object;
  return apart && (may_meet(a, b) || may_meet(b, a)) ? tag::undefined(Doubt::Address) : tag::exact;
}

/// An address as an integer: the bits below its alignment are known, and adding to it keeps its object.
Tag pointer_with_number(const Machine& machine, const WorkItem& item, const Instruction& instruction, Op op,
                        Word pointer, uint64_t number, bool pointer_first) {
  const uint64_t alignment = machine.memory.extent(pointer).alignment;
  switch (op) {
    case Op::Eq:
    case Op::Ne:
      machine.memory.require_valid(item, pointer);
      if (number == 0) return tag::exact;
      break;
    case Op::Wrap:
      return size_of(instruction.type) < machine.program.pointer_size ? pointer.tag | tag::stray
                                                                      : pointer.tag;
    case Op::Add:
    case Op::AddS: return pointer.tag;
    case Op::Sub:
    case Op::SubS:
      if (pointer_first) return pointer.tag;
      break;
    case Op::And:
      if (number < alignment) return tag::exact;
      if (normalised(instruction.type, ~number) < alignment) return pointer.tag;
      break;
    case Op::Rem:
      if (pointer_first && number != 0 && alignment % number == 0) return tag::exact;
      break;
    default: break;
  }
  return tag::undefined(Doubt::Address);
}

/// The `&&` or `||` of vectors, whose one side decides a lane that the other could not compute.
bool absorbs(Op op, Word decisive, Word other) {
  const bool failed = tag::is_undefined(other.tag) && tag::doubt(other.tag) >= Doubt::Overflow;
  return failed &&
         ((op == Op::And && decisive == Word{}) || (op == Op::Or && decisive == Word{~uint64_t{0}}));
}

bool tests_truth(Word tested, Word other) { return tag::is_non_zero(tested.tag) && other == Word{}; }

}  // namespace

std::optional<uint64_t> fold(Instruction instruction, uint64_t a, uint64_t b) {
  constexpr auto computations = []<size_t... op>(std::index_sequence<op...>) {
    return std::array{+[](const Instruction& in, uint64_t x, uint64_t y) {
      return compute<static_cast<Op>(op)>(in, x, y);
    }...};
  }(std::make_index_sequence<static_cast<size_t>(Op::IfEq)>());
  instruction.spare = 64 - 8 * size_of(instruction.type);
  // A lane does not throw when it fails.
  if (instruction.op < Op::Eq) instruction.flag = true;
  const Word result = computations.at(static_cast<size_t>(instruction.op))(instruction, a, b);
  return result.tag == tag::exact ? std::optional(result.bits) : std::nullopt;
}

Word failed_arithmetic(const Instruction& instruction, uint64_t a, uint64_t b) {
  const Op op = instruction.op;
  if (instruction.flag)
    return {0,
            tag::undefined(op >= Op::Div && b == 0 ? Doubt::ZeroDivisor : Doubt::Overflow, instruction.site)};
  if (op >= Op::Div && b == 0) throw Fault{ProblemKind::DivisionByZero, "integer division by zero"};
  const char symbol = op == Op::AddS   ? '+'
                      : op == Op::SubS ? '-'
                      : op == Op::MulS ? '*'
                      : op == Op::DivS ? '/'
                                       : '%';
  throw Fault{ProblemKind::SignedOverflow,
              fmt::format("{} {} {} does not fit in {}", static_cast<int64_t>(a), symbol,
                          static_cast<int64_t>(b), name_of(instruction.type))};
}

Tag integer_result_tag(const Machine& machine, const WorkItem& item, const Instruction& instruction, Word a,
                       Word b) {
  const bool branch = instruction.op >= Op::IfEq;
  const Op op = branch ? static_cast<Op>(static_cast<int>(instruction.op) - static_cast<int>(Op::IfEq) +
                                         static_cast<int>(Op::Eq))
                       : instruction.op;
  if (op >= Op::Div && op <= Op::RemS && (!instruction.flag || tag::is_blank(b.tag)))
    known(b, "is a divisor");
  if (absorbs(op, a, b) || absorbs(op, b, a)) return tag::exact;
  if ((op == Op::Eq || op == Op::Ne) && (tests_truth(a, b) || tests_truth(b, a))) return tag::exact;
  if (op == Op::Wrap && tag::is_non_zero(a.tag) && size_of(instruction.type) >= 4) return a.tag;
  for (const Word operand : {a, b}) {
    if (tag::is_blank(operand.tag) && !instruction.flag && op != Op::Wrap)
      fail_use(operand.tag, branch ? "decides a branch" : "is used in arithmetic");
  }
  Tag result = as_number(tag::is_exact(a.tag) || tag::is_undefined(b.tag) ? b.tag : a.tag);
  if (tag::is_pointer(a.tag) && tag::is_pointer(b.tag)) {
    result = between_pointers(machine.memory, item, op, a, b);
  } else if (tag::is_pointer(a.tag) && tag::is_exact(b.tag)) {
    result = pointer_with_number(machine, item, instruction, op, a, b.bits, true);
  } else if (tag::is_pointer(b.tag) && tag::is_exact(a.tag)) {
    result = pointer_with_number(machine, item, instruction, op, b, a.bits, false);
  }
  if (branch && result != tag::exact) fail_use(result, "decides a branch");
  return tag::stamped(result, instruction.site);
}

}  // namespace clobber::machine
