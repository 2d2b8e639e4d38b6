#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "oracle/machine/program.hpp"

namespace clobber::lower {

using namespace machine;

/// The registers that hold a value's lanes. A struct, union or array is one register: a pointer to its bytes.
using Value = llvm::SmallVector<Reg, 4>;

struct Label {
  uint32_t id = 0;
};

/// Writes the machine's code and hands out its registers and addresses. It knows nothing of Clang.
class Emitter {
 public:
  explicit Emitter(Program& program);

  /// The site of the instructions that follow.
  SiteId site = 0;

  Reg constant(Word word);
  Reg number(uint64_t bits) { return constant({bits}); }
  std::optional<uint64_t> constant_in(Reg reg) const;
  /// A register that nothing else uses.
  Reg permanent(Word initial = {});
  /// A register that is free again after `release` of an earlier mark.
  Reg temporary();
  Value temporaries(size_t count);
  size_t mark() const { return used_temporaries_; }
  void release(size_t mark) { used_temporaries_ = mark; }
  /// A function's temporaries must outlast the calls that it makes, so each function has its own.
  void start_function();

  /// Returns the register that holds the new object's pointer. Throws Fault if its space is full.
  Reg allocate(Object object);

  Label label();
  void bind(Label label);
  uint32_t position() const { return program_.code.size(); }

  void emit(Instruction instruction);
  /// Emits an instruction that writes a new temporary, and returns that; or folds it to a constant.
  Reg compute(Instruction instruction);
  void move(Reg to, Reg from);
  /// Like `move`, for a `from` that is not needed afterwards: its instruction may write `to` directly.
  void hand_over(Reg to, Reg from);
  /// Right even where the two overlap.
  void move(const Value& to, Value from);
  Value copy(const Value& from);
  /// A copy that may be used several times.
  Value kept(const Value& from);
  /// Checks a value that is passed to or returned from a function.
  void require(const Value& passed);
  /// Gives a private object all its bytes with one instruction: `blank`, then the constants that `initialise`
  /// stores through `pointer`. The other stores follow it, so they must not lie under later constants.
  void preset(Reg pointer, uint32_t size, Word blank, llvm::function_ref<void()> initialise);
  void jump(Label target) { emit({.op = Op::Jump, .to = target.id}); }
  /// Jumps if `condition`, which is not needed afterwards, is `when`.
  void jump_if(Reg condition, bool when, Label target);
  void trap(ProblemKind kind, std::string message);

  /// Takes back the code from `start` on, whose results nothing needs, unless some of it may find a fault.
  void drop_unless_checking(uint32_t start);

  /// Applies a function to each lane; an operand with one lane serves them all.
  Value lanes(LaneFunction function, size_t count, std::span<const Value> operands);
  Value routine(RoutineBody body, std::span<const Value> operands, size_t results);
  Value gather(Gathering gathering, std::span<const Value> operands, size_t results);

  /// Turns labels into positions. One that was never bound leads to a trap.
  void finish();

 private:
  struct OpenPreset {
    Reg pointer;
    uint32_t index;
  };

  Value take_results(size_t count);
  /// True if the instruction has become part of the open preset.
  bool absorb(const Instruction& instruction);
  /// The last instruction, if it wrote the temporary `reg` and nothing can jump to just after it.
  Instruction* producer(Reg reg);

  Program& program_;
  llvm::DenseMap<std::pair<uint64_t, Tag>, Reg> constants_;
  std::vector<bool> is_constant_;
  std::vector<Reg> temporaries_;
  size_t used_temporaries_ = 0;
  std::vector<uint32_t> labels_;
  std::optional<Reg> last_result_;
  std::optional<OpenPreset> preset_;
};

inline Reg lane_of(const Value& value, size_t lane) { return value[value.size() == 1 ? 0 : lane]; }

}  // namespace clobber::lower
