#include "oracle/machine/interpreter.hpp"

#include <fmt/format.h>

#include <boost/container/small_vector.hpp>
#include <cmath>
#include <ranges>

#include "oracle/machine/floating.hpp"
#include "oracle/machine/integers.hpp"
#include "oracle/machine/queries.hpp"

namespace clobber::machine {
namespace {

/// Steps are charged in rough proportion to the time taken, so that the budget bounds the time too.
constexpr int64_t lane_cost = 4;
constexpr int64_t routine_cost = 12;

/// Zero, or a float that no device flushes and that is not a NaN.
bool is_usual(float value) { return value == 0 || std::fabs(value) >= __FLT_MIN__; }

class Interpreter {
 public:
  Interpreter(Machine& machine, WorkItem& item, int64_t fuel)
      : machine_(machine),
        item_(item),
        code_(machine.program.code.data()),
        r_(item.registers.data()),
        at_(code_ + item.position),
        counted_(at_),
        fuel_(fuel) {}

  [[gnu::always_inline]] Stop run() {
    for (;; ++at_) {
      const Instruction& in = *at_;
      bool jumps = false;
      switch (in.op) {
        case Op::Add: integer<Op::Add>(in); continue;
        case Op::AddS: integer<Op::AddS>(in); continue;
        case Op::Sub: integer<Op::Sub>(in); continue;
        case Op::SubS: integer<Op::SubS>(in); continue;
        case Op::Mul: integer<Op::Mul>(in); continue;
        case Op::MulS: integer<Op::MulS>(in); continue;
        case Op::Div: integer<Op::Div>(in); continue;
        case Op::DivS: integer<Op::DivS>(in); continue;
        case Op::Rem: integer<Op::Rem>(in); continue;
        case Op::RemS: integer<Op::RemS>(in); continue;
        case Op::And: integer<Op::And>(in); continue;
        case Op::Or: integer<Op::Or>(in); continue;
        case Op::Xor: integer<Op::Xor>(in); continue;
        case Op::Shl: integer<Op::Shl>(in); continue;
        case Op::Shr: integer<Op::Shr>(in); continue;
        case Op::ShrS: integer<Op::ShrS>(in); continue;
        case Op::Wrap: integer<Op::Wrap>(in); continue;
        case Op::Eq: integer<Op::Eq>(in); continue;
        case Op::Ne: integer<Op::Ne>(in); continue;
        case Op::Lt: integer<Op::Lt>(in); continue;
        case Op::LtS: integer<Op::LtS>(in); continue;
        case Op::Le: integer<Op::Le>(in); continue;
        case Op::LeS: integer<Op::LeS>(in); continue;
        case Op::IfEq: jumps = test<Op::Eq>(in); break;
        case Op::IfNe: jumps = test<Op::Ne>(in); break;
        case Op::IfLt: jumps = test<Op::Lt>(in); break;
        case Op::IfLtS: jumps = test<Op::LtS>(in); break;
        case Op::IfLe: jumps = test<Op::Le>(in); break;
        case Op::IfLeS: jumps = test<Op::LeS>(in); break;
        case Op::Jump: jumps = true; break;
        case Op::FloatAdd: floating<Op::FloatAdd>(in); continue;
        case Op::FloatSub: floating<Op::FloatSub>(in); continue;
        case Op::FloatMul: floating<Op::FloatMul>(in); continue;
        case Op::FloatCompare: floating<Op::FloatCompare>(in); continue;
        case Op::Move: set(in.to, get(in.a)); continue;
        case Op::Retype: r_[in.to] = {normalised(in.type, r_[in.a].bits), r_[in.a].tag}; continue;
        case Op::Load1: load<1>(in); continue;
        case Op::Load2: load<2>(in); continue;
        case Op::Load4: load<4>(in); continue;
        case Op::Load8: load<8>(in); continue;
        case Op::Store1: store<1>(in); continue;
        case Op::Store2: store<2>(in); continue;
        case Op::Store4: store<4>(in); continue;
        case Op::Store8: store<8>(in); continue;
        case Op::Copy:
        case Op::Fill:
        case Op::Touch:
        case Op::Preset:
          fuel_ -= in.d / 16;
          block(machine_, item_, in);
          continue;
        case Op::Offset: offset(in); continue;
        case Op::Index: index(in); continue;
        case Op::Narrow: r_[in.to] = machine_.memory.narrow(get(in.a), in.b); continue;
        case Op::Kill: kill(r_[in.to].tag); continue;
        case Op::Query: query(in); continue;
        case Op::Require:
          if (tag::is_blank(r_[in.a].tag)) pass_blank(machine_, in, r_[in.a].tag);
          continue;
        case Op::Count: ++machine_.executions[in.d]; continue;
        case Op::Lane:
          fuel_ -= lane_cost;
          lane(machine_, in, r_);
          continue;
        case Op::Routine:
          fuel_ -= routine_cost;
          routine(machine_, item_, in);
          if (std::exchange(machine_.give_way, false)) return pause(Stop::GaveWay);
          continue;
        case Op::Gather: return Stop::Gathering;
        case Op::Call:
          item_.calls.push_back(&in - code_);
          jumps = true;
          break;
        case Op::Return:
          if (item_.calls.empty()) return Stop::Finished;
          go_to(item_.calls.back() + 1);
          item_.calls.pop_back();
          continue;
        case Op::Trap: throw Fault(machine_.program.faults[in.d]);
        default: __builtin_unreachable();
      }
      if (!jumps) continue;
      go_to(in.to);
      if (fuel_ < 0) return pause(Stop::OutOfFuel);
    }
  }

  uint32_t position() const { return at_ - code_; }
  int64_t fuel() const { return fuel_ - (at_ - counted_); }

 private:
  /// Member by member: a copy of a whole Word would stall on the narrower stores that made it.
  [[gnu::always_inline]] Word get(Reg reg) const { return {r_[reg].bits, r_[reg].tag}; }
  [[gnu::always_inline]] void set(Reg reg, Word word) {
    r_[reg].bits = word.bits;
    r_[reg].tag = word.tag;
  }

  /// Stops after the present instruction, not at it.
  [[gnu::always_inline]] Stop pause(Stop stop) {
    ++at_;
    return stop;
  }

  /// Makes this the next instruction. Steps are counted here, a straight run at a time.
  [[gnu::always_inline]] void go_to(uint32_t position) {
    fuel_ = fuel();
    counted_ = at_ = code_ + position - 1;
  }

  template <Op op>
  [[gnu::always_inline]] void integer(const Instruction& in) {
    const Word a = get(in.a);
    const Word b = get(in.b);
    if ((a.tag | b.tag) == 0) [[likely]] {
      r_[in.to] = compute<op>(in, a.bits, b.bits);
    } else {
      const Tag result = integer_result_tag(machine_, item_, in, a, b);
      r_[in.to] = tag::is_undefined(result) ? Word{} : compute<op>(in, a.bits, b.bits);
      if (result != tag::exact) r_[in.to].tag = result;
    }
    // OpenCL C forbids a trap here, but LLVM does not know that.
    if (op >= Op::Div && op <= Op::RemS && in.flag && r_[in.to].tag != tag::exact)
      machine_.sensitivities.caveat = {in.site,
                                       "divides a lane by zero or overflows it, and then drops that lane"};
  }

  template <Op op>
  [[gnu::always_inline]] bool test(const Instruction& in) {
    const Word a = get(in.a);
    const Word b = get(in.b);
    if ((a.tag | b.tag) != 0) [[unlikely]]
      integer_result_tag(machine_, item_, in, a, b);
    return holds<op>(a.bits, b.bits);
  }

  template <Op op>
  [[gnu::always_inline]] void floating(const Instruction& in) {
    const Word a = get(in.a);
    const Word b = get(in.b);
    const auto x = std::bit_cast<float>(static_cast<uint32_t>(a.bits));
    const auto y = std::bit_cast<float>(static_cast<uint32_t>(b.bits));
    if (op == Op::FloatCompare && in.type == Scalar::Float && tag::is_exact(a.tag | b.tag) && is_usual(x) &&
        is_usual(y)) {
      const bool holds = ((x < y ? Less : x > y ? Greater : Equal) & in.c) != 0;
      r_[in.to] = {holds ? (in.flag ? ~uint64_t{0} : 1) : 0};
      return;
    }
    fuel_ -= lane_cost;
    r_[in.to] = with_latitude(machine_.program.float_rules, in, a, b);
  }

  static Word with_latitude(const FloatRules& rules, const Instruction& in, Word a, Word b) {
    const Format format(in.type, rules);
    Word result = in.op == Op::FloatCompare ? float_compare(format, a, b, in.c)
                  : in.op == Op::FloatMul
                      ? float_multiply(format, a, b)
                      : float_add(format, a, in.op == Op::FloatSub ? float_negate(in.type, b) : b);
    if (in.op == Op::FloatCompare && in.flag) result.bits = 0 - result.bits;
    return settled(result, in);
  }

  static void pass_blank(Machine& machine, const Instruction& in, Tag blank) {
    if (!in.flag) fail_use(blank, "is passed to or returned from a function");
    // Kernels often leave a lane unset, but Clang promises LLVM that no argument has one.
    machine.sensitivities.caveat = {in.site, "passes a vector that has a lane with no value"};
  }

  static Word settled(Word result, const Instruction& in) {
    if (!in.flag && tag::is_blank(result.tag)) fail_use(result.tag, "is used in arithmetic");
    return {result.bits, tag::stamped(result.tag, in.site)};
  }

  static void lane(const Machine& machine, const Instruction& in, Word* r) {
    const Operands operands{
        {{r[in.a].bits, r[in.a].tag}, {r[in.b].bits, r[in.b].tag}, {r[in.c].bits, r[in.c].tag}}};
    r[in.to] = settled(machine.program.lane_functions[in.d](operands), in);
  }

  static void routine(Machine& machine, WorkItem& item, const Instruction& in) {
    const Routine& called = machine.program.routines[in.d];
    boost::container::small_vector<Word, 40> operands;
    for (const Reg operand : called.operands) operands.push_back(item.registers[operand]);
    called.body({machine, item, in.site, {operands.data(), operands.size()}, &item.registers[in.to]});
  }

  template <unsigned size>
  [[gnu::always_inline]] void load(const Instruction& in) {
    Word word =
        machine_.memory.reach(item_, get(in.a), in.b, size, in.c, AccessKind::Read, in.site).load(size);
    constexpr unsigned spare = 64 - 8 * size;
    if (in.flag) word.bits = static_cast<int64_t>(word.bits << spare) >> spare;
    set(in.to, word);
  }

  template <unsigned size>
  [[gnu::always_inline]] void store(const Instruction& in) {
    const Word word = get(in.to);
    const Cells cells = machine_.memory.reach(item_, get(in.a), in.b, size, in.c, AccessKind::Write, in.site);
    if (word.tag == tag::exact) [[likely]]
      return cells.store(size, {word.bits});
    if (machine_.memory.extent(get(in.a)).region != nullptr) check_shared(machine_.memory, get(in.a), word);
    cells.store(size, word);
  }

  static void check_shared(const Memory& memory, Word pointer, Word word) {
    const Space space = memory.space(pointer);
    if (space == Space::Global && tag::is_undefined(word.tag) && tag::doubt(word.tag) != Doubt::Padding) {
      fail_use(word.tag, "is written to global memory");
    }
    if (tag::is_pointer(word.tag) && memory.space(word) == Space::Private) {
      throw Fault{ProblemKind::NotModelled, "the address of a private variable is stored in shared memory"};
    }
  }

  static void block(Machine& machine, WorkItem& item, const Instruction& in) {
    const Word other = item.registers[in.to];
    const Cells source = in.op == Op::Copy
                             ? machine.memory.reach(item, other, 0, in.d, 0, AccessKind::Read, in.site)
                             : Cells{};
    const Cells cells = machine.memory.reach(item, item.registers[in.a], in.b, in.d,
                                             in.op == Op::Preset ? 0 : in.c, AccessKind::Write, in.site);
    if (in.op == Op::Copy) cells.copy_from(source, in.d);
    if (in.op == Op::Fill) cells.fill(in.d, other);
    if (in.op != Op::Preset) return;
    std::copy_n(machine.program.presets[in.c].data.data(), in.d, cells.data);
    std::copy_n(machine.program.presets[in.c].tags.data(), in.d, cells.tags);
  }

  [[gnu::always_inline]] void offset(const Instruction& in) {
    Word pointer = get(in.a);
    int64_t distance = 0;
    const auto count = static_cast<int64_t>(known(get(in.b), "is used as an index"));
    bool astray = __builtin_mul_overflow(count, static_cast<int32_t>(in.c), &distance);
    pointer.bits += distance;
    if (tag::is_pointer(pointer.tag)) {
      const Extent& extent = machine_.memory.extent(pointer);
      astray = astray || (!in.flag && (pointer.bits < extent.begin || pointer.bits > extent.end));
      if (astray) pointer.tag |= tag::stray;
    }
    set(in.to, pointer);
  }

  [[gnu::always_inline]] void index(const Instruction& in) {
    const uint64_t element = known(get(in.b), "is used as an index");
    if (element >= in.d) fail_index(in, element);
    r_[in.to] = {r_[in.a].bits + element * in.c, r_[in.a].tag};
  }

  [[noreturn]] static void fail_index(const Instruction& in, uint64_t element) {
    const std::string text =
        in.flag ? std::to_string(static_cast<int64_t>(element)) : std::to_string(element);
    throw Fault{ProblemKind::OutOfBounds,
                fmt::format("index {} is outside an array of {} elements", text, in.d)};
  }

  static void kill(Tag& home) {
    home = (home & ~tag::generation_mask) | ((home + tag::generation_step) & tag::generation_mask);
  }

  [[gnu::always_inline]] void query(const Instruction& in) {
    r_[in.to] = {
        answer(machine_, item_, static_cast<Query>(in.c), known(get(in.a), "is used as a dimension"))};
  }

  Machine& machine_;
  WorkItem& item_;
  const Instruction* code_;
  Word* r_;
  const Instruction* at_;
  const Instruction* counted_;
  int64_t fuel_;
};

}  // namespace

Stop interpret(Machine& machine, WorkItem& item, int64_t fuel) {
  Interpreter interpreter(machine, item, fuel);
  try {
    const Stop stop = interpreter.run();
    item.position = interpreter.position();
    machine.steps += fuel - interpreter.fuel() + 1;
    return stop;
  } catch (Fault& fault) {
    fault.marks.insert(fault.marks.begin(),
                       {machine.program.code[interpreter.position()].site, fault.action, item.number});
    // Each caller, innermost first.
    for (const uint32_t call : std::views::reverse(item.calls)) {
      const SiteId site = machine.program.code[call].site;
      if (site != 0) fault.marks.push_back({site, "called from here"});
    }
    throw;
  }
}

}  // namespace clobber::machine
