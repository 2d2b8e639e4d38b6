#include "oracle/lower/emitter.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

#include "oracle/machine/integers.hpp"

namespace clobber::lower {
namespace {

/// Routines and gatherings leave their results in these registers.
constexpr Reg first_result = zero_register + 1;
constexpr size_t most_results = 16;
constexpr uint32_t unbound = UINT32_MAX;

std::vector<Reg> flattened(std::span<const Value> operands) {
  std::vector<Reg> all;
  for (const Value& operand : operands) all.insert(all.end(), operand.begin(), operand.end());
  return all;
}

}  // namespace

Emitter::Emitter(Program& program) : program_(program) {
  number(0);
  for (size_t i = 0; i < most_results; ++i) permanent();
}

Reg Emitter::permanent(Word initial) {
  program_.registers.push_back(initial);
  is_constant_.push_back(false);
  return program_.registers.size() - 1;
}

Reg Emitter::constant(Word word) {
  const auto [entry, added] = constants_.try_emplace({word.bits, word.tag}, program_.registers.size());
  if (added) is_constant_[permanent(word)] = true;
  return entry->second;
}

std::optional<uint64_t> Emitter::constant_in(Reg reg) const {
  return is_constant_[reg] && program_.registers[reg].tag == tag::exact
             ? std::optional(program_.registers[reg].bits)
             : std::nullopt;
}

Reg Emitter::temporary() {
  if (used_temporaries_ == temporaries_.size()) temporaries_.push_back(permanent());
  return temporaries_[used_temporaries_++];
}

Value Emitter::temporaries(size_t count) {
  Value value;
  while (value.size() < count) value.push_back(temporary());
  return value;
}

void Emitter::start_function() {
  temporaries_.clear();
  used_temporaries_ = 0;
}

Reg Emitter::allocate(Object object) {
  // A gap keeps the address just past one object from being that of the next.
  uint64_t& used = program_.space_used[static_cast<size_t>(object.space)];
  object.address = (space_base(object.space) + used + object.alignment) / object.alignment * object.alignment;
  used = object.address - space_base(object.space) + object.size;
  if (object.size > space_size / 2 || used > space_size / 2 ||
      program_.objects.size() >= tag::extent_limit / 4) {
    throw Fault{ProblemKind::MemoryBudget, "the program's variables are too large to model", {{object.site}}};
  }
  const Reg pointer = permanent({object.address, tag::pointer(program_.objects.size())});
  if (object.space == Space::Private) object.home = pointer;
  program_.objects.push_back(std::move(object));
  return pointer;
}

Label Emitter::label() {
  labels_.push_back(unbound);
  return {static_cast<uint32_t>(labels_.size() - 1)};
}

void Emitter::bind(Label label) {
  labels_[label.id] = position();
  last_result_.reset();
}

bool Emitter::absorb(const Instruction& instruction) {
  const bool stores = instruction.op >= Op::Store1 && instruction.op <= Op::Store8;
  if (!preset_ || instruction.a != preset_->pointer || (!stores && instruction.op != Op::Fill) ||
      !is_constant_[instruction.to])
    return false;
  Preset& bytes = program_.presets[preset_->index];
  const Cells cells = Cells{bytes.data.data(), bytes.tags.data()} + instruction.b;
  const Word word = program_.registers[instruction.to];
  stores ? cells.store(size_of(instruction.type), word) : cells.fill(instruction.d, word);
  return true;
}

void Emitter::preset(Reg pointer, uint32_t size, Word blank, llvm::function_ref<void()> initialise) {
  const auto index = static_cast<uint32_t>(program_.presets.size());
  program_.presets.push_back({Bytes(size), std::vector<Tag>(size, blank.tag)});
  emit({.op = Op::Preset, .a = pointer, .c = index, .d = size});
  const llvm::SaveAndRestore open(preset_, std::optional(OpenPreset{pointer, index}));
  initialise();
}

void Emitter::emit(Instruction instruction) {
  if (absorb(instruction)) return;
  instruction.spare = 64 - 8 * size_of(instruction.type);
  instruction.site = site;
  program_.code.push_back(instruction);
  last_result_.reset();
}

Reg Emitter::compute(Instruction instruction) {
  const auto a = constant_in(instruction.a);
  const auto b = instruction.op <= Op::LeS ? constant_in(instruction.b) : std::nullopt;
  if (const auto result = a && b ? fold(instruction, *a, *b) : std::nullopt) return number(*result);
  instruction.to = temporary();
  emit(instruction);
  last_result_ = instruction.to;
  return instruction.to;
}

Instruction* Emitter::producer(Reg reg) { return last_result_ == reg ? &program_.code.back() : nullptr; }

void Emitter::move(Reg to, Reg from) {
  if (to != from) emit({.op = Op::Move, .to = to, .a = from});
}

void Emitter::hand_over(Reg to, Reg from) {
  Instruction* last = producer(from);
  if (last == nullptr) return move(to, from);
  last->to = to;
  last_result_.reset();
}

void Emitter::move(const Value& to, Value from) {
  if (to.size() == 1) return hand_over(to[0], from[0]);
  if (std::ranges::find_first_of(from, to) != from.end()) from = copy(from);
  for (size_t lane = 0; lane < to.size(); ++lane) move(to[lane], lane_of(from, lane));
}

Value Emitter::copy(const Value& from) {
  Value copied;
  for (const Reg lane : from) copied.push_back(compute({.op = Op::Move, .a = lane}));
  return copied;
}

Value Emitter::kept(const Value& from) {
  Value copied = copy(from);
  last_result_.reset();
  return copied;
}

void Emitter::require(const Value& passed) {
  for (const Reg lane : passed) {
    if (!constant_in(lane)) emit({.op = Op::Require, .flag = passed.size() > 1, .a = lane});
  }
}

void Emitter::jump_if(Reg condition, bool when, Label target) {
  if (const auto fixed = constant_in(condition)) return (*fixed != 0) == when ? jump(target) : void();
  Instruction* last = producer(condition);
  if (last == nullptr || last->op < Op::Eq || last->op > Op::LeS) {
    return emit({.op = when ? Op::IfNe : Op::IfEq, .to = target.id, .a = condition, .b = zero_register});
  }
  // Eq, Ne, Lt, LtS, Le and LeS; the opposite of an ordering has its operands swapped.
  constexpr std::array opposites = {1, 0, 4, 5, 2, 3};
  const int comparison = static_cast<int>(last->op) - static_cast<int>(Op::Eq);
  last->op = static_cast<Op>(static_cast<int>(Op::IfEq) + (when ? comparison : opposites.at(comparison)));
  if (!when) std::swap(last->a, last->b);
  last->to = target.id;
  last_result_.reset();
}

void Emitter::trap(ProblemKind kind, std::string message) {
  emit({.op = Op::Trap, .d = static_cast<uint32_t>(program_.faults.size())});
  program_.faults.push_back({kind, std::move(message)});
}

void Emitter::drop_unless_checking(uint32_t start) {
  const auto is_harmless = [&](const Instruction& in) {
    const bool writes =
        (in.op >= Op::Store1 && in.op <= Op::Store8) || in.op == Op::Fill || in.op == Op::Preset;
    return writes || in.op == Op::Move || in.op == Op::Narrow || (in.op == Op::Offset && constant_in(in.b));
  };
  if (!std::all_of(program_.code.begin() + start, program_.code.end(), is_harmless)) return;
  program_.code.resize(start);
  last_result_.reset();
}

Value Emitter::lanes(LaneFunction function, size_t count, std::span<const Value> operands) {
  const auto index = static_cast<uint32_t>(program_.lane_functions.size());
  program_.lane_functions.push_back(std::move(function));
  Value result;
  for (size_t lane = 0; lane < count; ++lane) {
    const auto operand = [&](size_t i) {
      return i < operands.size() ? lane_of(operands[i], lane) : zero_register;
    };
    result.push_back(compute(
        {.op = Op::Lane, .flag = count > 1, .a = operand(0), .b = operand(1), .c = operand(2), .d = index}));
  }
  return result;
}

Value Emitter::take_results(size_t count) {
  Value results;
  for (Reg lane = 0; lane < count; ++lane) results.push_back(first_result + lane);
  return copy(results);
}

Value Emitter::routine(RoutineBody body, std::span<const Value> operands, size_t results) {
  emit({.op = Op::Routine, .to = first_result, .d = static_cast<uint32_t>(program_.routines.size())});
  program_.routines.push_back({std::move(body), flattened(operands)});
  return take_results(results);
}

Value Emitter::gather(Gathering gathering, std::span<const Value> operands, size_t results) {
  emit({.op = Op::Gather, .to = first_result, .d = static_cast<uint32_t>(program_.gatherings.size())});
  gathering.operands = flattened(operands);
  program_.gatherings.push_back(std::move(gathering));
  return take_results(results);
}

void Emitter::finish() {
  std::ranges::replace(labels_, unbound, position());
  trap(ProblemKind::NotModelled, "a jump into code that is not modelled");
  for (Instruction& instruction : program_.code) {
    if ((instruction.op >= Op::IfEq && instruction.op <= Op::Jump) || instruction.op == Op::Call)
      instruction.to = labels_[instruction.to];
  }
}

}  // namespace clobber::lower
