#pragma once

// The machine's code. Vectors are taken apart into lanes, so every instruction works on scalars. OpenCL C has
// no recursion, so each variable of each function has one register or one address for good.

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "oracle/machine/fault.hpp"
#include "oracle/machine/float_rules.hpp"

namespace clobber::machine {

using Reg = uint32_t;
/// Always holds an exact zero.
constexpr Reg zero_register = 0;

enum class Op : uint8_t {
  // to = a OP b, on integers of `type`; the S forms are for signed types.
  Add,
  AddS,
  Sub,
  SubS,
  Mul,
  MulS,
  Div,
  DivS,
  Rem,
  RemS,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  ShrS,
  Wrap,  ///< to = a, converted to the integer `type`.
  // to = a OP b, as 1 (or -1 in a vector) or 0.
  Eq,
  Ne,
  Lt,
  LtS,
  Le,
  LeS,
  // Go to `to` if a OP b.
  IfEq,
  IfNe,
  IfLt,
  IfLtS,
  IfLe,
  IfLeS,
  Jump,
  FloatAdd,
  FloatSub,
  FloatMul,
  FloatCompare,  ///< to = whether a and b stand in one of the Relations c.
  Move,
  Retype,   ///< to = the bits of a, as `type`.
  Lane,     ///< to = lane_functions[d](a, b, c).
  Routine,  ///< routines[d], with results from `to` on.
  Gather,   ///< Wait for the group or sub-group at gatherings[d], with results from `to` on.
  // Memory is reached at pointer a plus b bytes; pointer a must have none of the bits c set.
  Load1,
  Load2,
  Load4,
  Load8,
  Store1,
  Store2,
  Store4,
  Store8,   ///< Of register `to`.
  Copy,     ///< d bytes, from pointer `to`.
  Fill,     ///< d bytes, each like register `to`.
  Touch,    ///< d bytes count as written, for the race detector.
  Preset,   ///< d bytes, from presets[c].
  Offset,   ///< to = pointer a + b * c.
  Index,    ///< The same, where b must be below d.
  Narrow,   ///< to = pointer a, confined to its next b bytes.
  Kill,     ///< The variable whose pointer lives in `to` ends its life.
  Query,    ///< to = the work-item function Query(c), in dimension a.
  Require,  ///< a must have been given a value.
  Call,     ///< Of the function at `to`, inside the loops that loop_counters[d] lists.
  Return,
  Trap,   ///< Raise faults[d].
  Count,  ///< Statement d of the trace has started.
};

enum class Query : uint8_t {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  NumGroups,
  GlobalOffset,
  WorkDim,
  GlobalLinearId,
  LocalLinearId,
  SubGroupSize,
  MaxSubGroupSize,
  NumSubGroups,
  SubGroupId,
  SubGroupLocalId,
};

struct Instruction {
  Op op = Op::Trap;
  Scalar type = Scalar::ULong;
  /// 64 minus the bits of `type`.
  uint8_t spare = 0;
  /// For an arithmetic instruction: it is one lane of a vector. Lanes with no value are carried along.
  /// For Offset: the pointer is used at once, and checked then. For Index and Load: the integer is signed.
  bool flag = false;
  uint32_t to = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  uint32_t d = 0;
  SiteId site = 0;
};

class Machine;
struct WorkItem;

/// One work-item's call of a built-in.
struct Invocation {
  Machine& machine;
  WorkItem& item;
  SiteId site;
  /// The lanes of all its arguments, in order.
  std::span<const Word> in;
  Word* out;
};

using Operands = std::array<Word, 3>;
/// A built-in that works on each lane alone. Unused operands are zero.
using LaneFunction = std::function<Word(const Operands&)>;
using RoutineBody = std::function<void(const Invocation&)>;
/// A built-in that a whole group or sub-group calls together; it gets the calls in the order of local ids.
using CollectiveBody = std::function<void(std::span<const Invocation>)>;

struct Routine {
  RoutineBody body;
  std::vector<Reg> operands;
};

enum class Scope : uint8_t { Group, SubGroup };

struct Gathering {
  std::string name;
  Scope scope = Scope::Group;
  CollectiveBody body;
  std::vector<Reg> operands;
  /// An index into `Program::loop_counters`.
  uint32_t loops = 0;
};

enum class Space : uint8_t { Private, Constant, Global, Local };
/// Each space has its own range of addresses, and the kernel's buffers follow them. All fit in 32 bits.
constexpr uint64_t space_size = uint64_t{1} << 28;
constexpr uint64_t space_base(Space space) {
  return space == Space::Private ? 0x10000 : space_size * static_cast<unsigned>(space);
}

/// A variable that lives in memory. Its index is that of its extent.
struct Object {
  std::string name;
  Space space = Space::Private;
  uint64_t address = 0;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// The register that holds its pointer, with its present generation.
  Reg home = zero_register;
  SiteId site = 0;
  bool is_const = false;
};

struct Kernel {
  struct Parameter {
    /// Its lanes; for a struct, the pointer to its object.
    std::vector<Reg> registers;
    Scalar scalar = Scalar::ULong;
    bool aggregate = false;
    bool constant_memory = false;
    bool restricted = false;
    /// For a pointer, that of what it points to.
    uint32_t alignment = 1;
  };
  uint32_t entry = 0;
  std::vector<Parameter> parameters;
};

/// The constant parts of a variable's initialiser.
struct Preset {
  Bytes data;
  std::vector<Tag> tags;
};

struct TracedValue {
  SourceSpan span;
  ElementType type;
};

struct Program {
  std::vector<Instruction> code;
  /// What the registers hold at the start: constants and the pointers to objects.
  std::vector<Word> registers;
  /// How many of them the kernels use; the rest serve the initialiser.
  size_t kernel_registers = 0;
  std::vector<Object> objects;
  /// The bytes that the objects of each Space take.
  std::array<uint64_t, 4> space_used{};
  std::map<std::string, Kernel, std::less<>> kernels;
  /// The code that gives program-scope variables their values.
  uint32_t initialiser = 0;

  std::vector<LaneFunction> lane_functions;
  std::vector<Routine> routines;
  std::vector<Gathering> gatherings;
  /// Lists of the registers that count the rounds of the loops round a barrier or a call.
  std::vector<std::vector<Reg>> loop_counters{{}};
  std::vector<Preset> presets;
  std::vector<Fault> faults;
  FloatRules float_rules;
  unsigned pointer_size = 8;

  std::vector<SourceSpan> traced_statements;
  std::vector<TracedValue> traced_values;
};

}  // namespace clobber::machine
