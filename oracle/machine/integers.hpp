#pragma once

// The integer instructions, each written once for all widths.

#include "oracle/machine/machine.hpp"

namespace clobber::machine {

/// Overflow or division by zero: a fault for a scalar. A vector's lane is only put in doubt, because vector
/// code guards an operation by selecting its result afterwards.
Word failed_arithmetic(const Instruction& instruction, uint64_t a, uint64_t b);

/// The tag of an integer instruction's result when an operand is not exact. Faults if that is not allowed.
Tag integer_result_tag(const Machine& machine, const WorkItem& item, const Instruction& instruction, Word a,
                       Word b);

/// The result of an instruction up to Op::LeS on constants; unset if it fails.
std::optional<uint64_t> fold(Instruction instruction, uint64_t a, uint64_t b);

template <Op op>
constexpr bool holds(uint64_t a, uint64_t b) {
  if constexpr (op == Op::Eq) return a == b;
  if constexpr (op == Op::Ne) return a != b;
  if constexpr (op == Op::Lt) return a < b;
  if constexpr (op == Op::Le) return a <= b;
  if constexpr (op == Op::LtS) return static_cast<int64_t>(a) < static_cast<int64_t>(b);
  return static_cast<int64_t>(a) <= static_cast<int64_t>(b);
}

template <Op op>
[[gnu::always_inline]] inline Word compute(const Instruction& instruction, uint64_t a, uint64_t b) {
  const unsigned spare = instruction.spare;
  const auto wrapped = [&](uint64_t bits) { return bits << spare >> spare; };
  const auto typed = [&](uint64_t bits) -> uint64_t {
    return is_signed(instruction.type) ? static_cast<int64_t>(bits << spare) >> spare : wrapped(bits);
  };
  // OpenCL C, "Shift Operators": only the low bits of the count are used.
  const unsigned count = b & (63 - spare);
  const auto signed_a = static_cast<int64_t>(a);
  const auto signed_b = static_cast<int64_t>(b);

  if constexpr (op == Op::AddS || op == Op::SubS || op == Op::MulS) {
    // At the top of 64 bits, every width overflows as int64_t does.
    const auto top_a = static_cast<int64_t>(a << spare);
    const auto top_b = static_cast<int64_t>(b << spare);
    int64_t top = 0;
    const bool overflow = op == Op::AddS   ? __builtin_add_overflow(top_a, top_b, &top)
                          : op == Op::SubS ? __builtin_sub_overflow(top_a, top_b, &top)
                                           : __builtin_mul_overflow(top_a, signed_b, &top);
    if (overflow) return failed_arithmetic(instruction, a, b);
    return {static_cast<uint64_t>(top >> spare)};
  } else if constexpr (op == Op::DivS || op == Op::RemS) {
    if (b == 0 || (signed_b == -1 && a << spare == uint64_t{1} << 63))
      return failed_arithmetic(instruction, a, b);
    return {static_cast<uint64_t>(op == Op::DivS ? signed_a / signed_b : signed_a % signed_b)};
  } else if constexpr (op == Op::Div || op == Op::Rem) {
    if (b == 0) return failed_arithmetic(instruction, a, b);
    return {op == Op::Div ? a / b : a % b};
  } else if constexpr (op >= Op::Eq) {
    return {holds<op>(a, b) ? (instruction.flag ? ~uint64_t{0} : 1) : 0};
  } else {
    switch (op) {
      case Op::Add: return {wrapped(a + b)};
      case Op::Sub: return {wrapped(a - b)};
      case Op::Mul: return {wrapped(a * b)};
      case Op::And: return {a & b};
      case Op::Or: return {a | b};
      case Op::Xor: return {a ^ b};
      case Op::Shl: return {typed(a << count)};
      case Op::Shr: return {a >> count};
      case Op::ShrS: return {static_cast<uint64_t>(signed_a >> count)};
      default: return {typed(a)};
    }
  }
}

}  // namespace clobber::machine
