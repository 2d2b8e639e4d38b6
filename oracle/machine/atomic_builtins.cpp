// OpenCL C, "Atomic Functions": the C11 forms, the `atomic_` and `atom_` forms of 1.x, and the fences.

#include <algorithm>

#include "oracle/machine/builtins.hpp"
#include "oracle/machine/machine.hpp"

namespace clobber::machine {
namespace {

/// A function, by its name without `atomic_`, `fetch_` and `_explicit`.
struct Function {
  std::string_view name;
  AtomicOp op;
  /// The operand, for one that is given none.
  std::optional<uint64_t> implied{};
  bool negates = false;
};

constexpr auto functions = std::to_array<Function>({
    {"add", AtomicOp::Add},
    {"sub", AtomicOp::Add, {}, true},
    {"inc", AtomicOp::Add, 1},
    {"dec", AtomicOp::Add, 1, true},
    {"min", AtomicOp::Min},
    {"max", AtomicOp::Max},
    {"and", AtomicOp::And},
    {"or", AtomicOp::Or},
    {"xor", AtomicOp::Xor},
    {"load", AtomicOp::Load, 0},
    {"store", AtomicOp::Store},
    {"flag_clear", AtomicOp::Store, 0},
    {"xchg", AtomicOp::Exchange},
    {"exchange", AtomicOp::Exchange},
    {"flag_test_and_set", AtomicOp::Exchange, 1},
    {"cmpxchg", AtomicOp::Compare},
    {"compare_exchange_strong", AtomicOp::Compare},
    {"compare_exchange_weak", AtomicOp::Compare},
});

/// One atomic access to the object that the first argument points to.
class Atomic {
 public:
  Atomic(const Invocation& call, Scalar type)
      : call_(call), type_(type), cells_(reach(call.in[0], AccessKind::Atomic)) {}

  Cells reach(Word pointer, AccessKind kind) const {
    return call_.machine.memory.reach(call_.item, pointer, 0, size_of(type_), size_of(type_) - 1, kind,
                                      call_.site);
  }
  Word read(Cells cells) const {
    const Word word = cells.load(size_of(type_));
    return {normalised(type_, word.bits), word.tag};
  }
  Word old() const { return read(cells_); }
  void write(Word word) const {
    if (tag::is_undefined(word.tag)) fail_use(word.tag, "is stored by an atomic function");
    if (old() != word) ++call_.machine.memory.shared_changes;
    cells_.store(size_of(type_), word);
  }
  /// Puts a value there that no work-item of this run need have written.
  void impose(std::optional<uint64_t> bits) const {
    if (bits) cells_.store(size_of(type_), {*bits});
  }
  /// Stores `desired` if the object holds `expected`, and says whether it did.
  bool exchange_if(Word expected, Word desired) const {
    // The same inexact value, read a moment ago, is equal to itself on every device.
    const bool equal = (old() == expected && tag::is_inexact(expected.tag)) ||
                       known(old(), "is compared by an atomic function") ==
                           known(expected, "is compared by an atomic function");
    if (equal) write(desired);
    return equal;
  }

 private:
  const Invocation& call_;
  Scalar type_;
  Cells cells_;
};

MemoryOrder order_of(Word word, AtomicOp op) {
  using enum MemoryOrder;
  const uint64_t bits = known(word, "is used as a memory order");
  const auto order = static_cast<MemoryOrder>(bits);
  if (bits == 1 || bits > static_cast<uint64_t>(Sequential))
    throw Fault{ProblemKind::Domain, "this is no memory order"};
  if (op == AtomicOp::Load && (order == Release || order == AcquireRelease))
    throw Fault{ProblemKind::Domain, "an atomic load, or an exchange that fails, cannot have release order"};
  if (op == AtomicOp::Store && (order == Acquire || order == AcquireRelease))
    throw Fault{ProblemKind::Domain, "an atomic store cannot have acquire order"};
  return order;
}

/// Memory that the host does not share is visible to one device only.
MemoryScope scope_of(Word word) {
  const uint64_t bits = known(word, "is used as a memory scope");
  if (bits > static_cast<uint64_t>(MemoryScope::SubGroup))
    throw Fault{ProblemKind::Domain, "this is no memory scope"};
  const auto scope = static_cast<MemoryScope>(bits);
  return scope == MemoryScope::AllDevices ? MemoryScope::Device : scope;
}

AtomicEvent next_event(const Invocation& call, const AtomicAction& action) {
  const AtomicLog& log = *call.machine.atomic_log;
  return {action, log.numbered(call.item.number),
          log.numbered(call.item.number / volume(call.machine.grid.local)), call.item.atomic_events++,
          call.site};
}

constexpr unsigned bit(auto member) { return 1U << static_cast<unsigned>(member); }

/// OpenCL API, "Memory Ordering Rules": atomics whose scopes leave each other out race as plain accesses do.
void check_scopes(const Invocation& call, const AtomicFamilies& seen, Rivalry rivalry) {
  if (rivalry == Rivalry::None || seen.ever == bit(AtomicOp::Load)) return;
  if (rivalry == Rivalry::OtherGroup && (seen.scopes_ever & ~bit(MemoryScope::Device)) != 0)
    throw Fault{
        ProblemKind::Race,
        "atomic access races with another work-group's: the memory scope of one leaves the other out"};
  if ((seen.scopes_since_fence & (bit(MemoryScope::WorkItem) | bit(MemoryScope::SubGroup))) != 0)
    throw Fault{ProblemKind::NotModelled, "memory scopes below the work-group are not modelled"};
  if (std::popcount(seen.scopes_since_fence) > 1 && call.machine.memory.space(call.in[0]) != Space::Local) {
    call.machine.sensitivities.caveat = {
        call.site, "mixes memory scopes on one object, which is a race before OpenCL 3.1"};
  }
}

/// Notes whether the outcome may depend on which of two unordered atomics comes first.
void note_rivals(const Invocation& call, const AtomicAction& action, bool scoped) {
  Machine& machine = call.machine;
  const Rivalry rivalry = machine.memory.atomic_rivalry(call.item, call.in[0]);
  const bool order_matters = action.writes() && !action.commutes();
  const unsigned family = bit(order_matters ? AtomicOp::Store : action.op);
  AtomicFamilies& seen = machine.atomic_families[call.in[0].bits];
  const uint32_t fence = machine.memory.last_fence(call.in[0]);
  if (std::exchange(seen.fence, fence) != fence) seen.since_fence = seen.scopes_since_fence = 0;
  seen.ever |= family;
  seen.since_fence |= family;
  seen.scopes_ever |= scoped ? bit(action.scope) : 0;
  seen.scopes_since_fence |= scoped ? bit(action.scope) : 0;
  check_scopes(call, seen, rivalry);
  const uint16_t contending = rivalry == Rivalry::OtherGroup ? seen.ever : seen.since_fence;
  if (!machine.sensitivities.atomic_order && rivalry != Rivalry::None &&
      (order_matters || !std::has_single_bit(contending)))
    machine.sensitivities.atomic_order = call.site;
}

/// The body of one overload of a function that accesses an atomic object.
struct AtomicRoutine {
  const Function& function;
  Scalar type;
  bool c11;
  bool returns;
  bool observes;

  void operator()(const Invocation& call) const {
    Machine& machine = call.machine;
    const Atomic atomic(call, type);
    const AtomicAction action = action_of(call);
    machine.sensitivities.fences |= action.order != MemoryOrder::Relaxed;
    const Word result =
        machine.atomic_log == nullptr ? perform(call, atomic, action) : perform_logged(call, atomic, action);
    if (returns) call.out[0] = result;
    note_rivals(call, action, c11);
    machine.give_way = machine.interleave;
  }

  Word operand(const Invocation& call) const {
    return function.implied ? Word{*function.implied} : call.in[1];
  }

  AtomicAction action_of(const Invocation& call) const {
    const bool compares = function.op == AtomicOp::Compare;
    const uint64_t given = operand(call).bits;
    AtomicAction action{.op = function.op,
                        .order = c11 ? MemoryOrder::Sequential : MemoryOrder::Relaxed,
                        .spaces = call.machine.memory.space(call.in[0]) == Space::Local ? InLocal : InGlobal,
                        .observes = observes,
                        .type = type,
                        .operand = normalised(type, function.negates ? 0 - given : given)};
    auto rest = call.in.subspan(function.implied ? 1 : compares ? 3 : 2);
    if (rest.empty()) return action;
    action.order = order_of(rest[0], function.op);
    if (compares) order_of(rest[1], AtomicOp::Load);
    if (rest.size() > (compares ? 2 : 1)) action.scope = scope_of(rest.back());
    return action;
  }

  Word perform(const Invocation& call, const Atomic& atomic, const AtomicAction& action) const {
    const Word old = atomic.old();
    if (action.op == AtomicOp::Compare) {
      if (c11) return compare_and_exchange(call, atomic);
      atomic.exchange_if(call.in[1], call.in[2]);
    } else if (action.op >= AtomicOp::Add) {
      known(operand(call), "is used by an atomic function");
      atomic.write({action.applied_to(known(old, "is changed by an atomic function"))});
    } else if (action.writes()) {
      atomic.write(operand(call));
    }
    return old;
  }

  Word compare_and_exchange(const Invocation& call, const Atomic& atomic) const {
    // A weak exchange may fail for no reason, so under some schedules every other one does.
    Machine& machine = call.machine;
    const bool weak = function.name.ends_with("weak");
    if (weak && !machine.sensitivities.atomic_order) machine.sensitivities.atomic_order = call.site;
    machine.weak_failed = weak && machine.interleave && !machine.weak_failed;
    const bool stored =
        !machine.weak_failed &&
        atomic.exchange_if(atomic.read(atomic.reach(call.in[1], AccessKind::Read)), call.in[2]);
    if (!stored) atomic.reach(call.in[1], AccessKind::Write).store(size_of(type), atomic.old());
    return Word{stored ? 1U : 0U};
  }

  Word perform_logged(const Invocation& call, const Atomic& atomic, const AtomicAction& action) const {
    AtomicEvent event = next_event(call, action);
    event.fence = call.machine.memory.last_fence(call.in[0]);
    event.exact = tag::is_exact(atomic.old().tag) && tag::is_exact(operand(call).tag);
    event.address = call.in[0].bits;
    event.found = atomic.old().bits;
    const Dictate dictate = call.machine.atomic_log->dictate_for(event);
    atomic.impose(dictate.read);
    event.read = atomic.old().bits;
    const Word result = perform(call, atomic, action);
    atomic.impose(dictate.left);
    call.machine.atomic_log->add(event);
    return result;
  }
};

RoutineBody initialisation(Scalar type) {
  return [size = size_of(type)](const Invocation& call) {
    call.machine.memory.reach(call.item, call.in[0], 0, size, size - 1, AccessKind::Write, call.site)
        .store(size, call.in[1]);
  };
}

/// The fences of 1.x have work-group scope, and the order that is given here.
RoutineBody fence(MemoryOrder older) {
  return [older](const Invocation& call) {
    const uint64_t flags = known(call.in[0], "is used as a fence's flags");
    AtomicAction action{AtomicOp::Fence, older, MemoryScope::WorkGroup,
                        static_cast<uint8_t>(flags & (InLocal | InGlobal))};
    if (call.in.size() > 1) {
      if (flags == 0 || flags > (InLocal | InGlobal | InImages))
        throw Fault{ProblemKind::Domain, "a fence needs one or more of the CLK_*_MEM_FENCE flags"};
      action.order = order_of(call.in[1], AtomicOp::Fence);
      action.scope = scope_of(call.in[2]);
    }
    call.machine.sensitivities.fences = true;
    if (call.machine.atomic_log != nullptr && action.scope != MemoryScope::WorkItem)
      call.machine.atomic_log->add(next_event(call, action));
  };
}

}  // namespace

RoutineBody find_atomic_builtin(const Overload& overload) {
  std::string_view name = overload.name;
  if (name == "read_mem_fence") return fence(MemoryOrder::Acquire);
  if (name == "write_mem_fence") return fence(MemoryOrder::Release);
  if (name == "mem_fence" || name == "atomic_work_item_fence") return fence(MemoryOrder::AcquireRelease);
  if (!name.starts_with("atomic_") && !name.starts_with("atom_")) return {};
  const Scalar type = overload.pointee.scalar;
  name.remove_prefix(name.find('_') + 1);
  if (name == "init") return initialisation(type);

  if (name.ends_with("_explicit")) name.remove_suffix(9);
  const bool fetch = name.starts_with("fetch_");
  if (fetch) name.remove_prefix(6);
  const auto* function = std::ranges::find(functions, name, &Function::name);
  if (function == functions.end() || (function->op >= AtomicOp::Add && is_floating(type))) return {};
  const bool returns = overload.result.has_value();
  return AtomicRoutine{*function, type, fetch || (function->op < AtomicOp::Add && !name.ends_with("xchg")),
                       returns, returns && overload.result_used};
}

}  // namespace clobber::machine
