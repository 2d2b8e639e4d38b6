// OpenCL C, "Atomic Functions": the C11 forms, the `atomic_` and `atom_` forms of 1.x, and the fences.

#include <algorithm>

#include "oracle/machine/builtins.hpp"
#include "oracle/machine/machine.hpp"

namespace clobber::machine {
namespace {

/// Operations of one family give the same final value in any order.
enum Family : uint8_t { OrderMatters, Sum, Minimum, Maximum, Conjunction, Disjunction, Parity, Loading };

struct Update {
  Scalar type;
  uint64_t old;
  uint64_t operand;
  bool operand_is_less() const {
    return is_signed(type) ? static_cast<int64_t>(operand) < static_cast<int64_t>(old) : operand < old;
  }
};

struct Arithmetic {
  std::string_view name;
  Family family;
  /// Signed arithmetic wraps: "there are no undefined results".
  uint64_t (*value)(const Update&);
};

using U = const Update&;
constexpr auto arithmetic = std::to_array<Arithmetic>({
    {"add", Sum, [](U u) { return u.old + u.operand; }},
    {"sub", Sum, [](U u) { return u.old - u.operand; }},
    {"inc", Sum, [](U u) { return u.old + 1; }},
    {"dec", Sum, [](U u) { return u.old - 1; }},
    {"min", Minimum, [](U u) { return u.operand_is_less() ? u.operand : u.old; }},
    {"max", Maximum, [](U u) { return u.operand_is_less() ? u.old : u.operand; }},
    {"and", Conjunction, [](U u) { return u.old & u.operand; }},
    {"or", Disjunction, [](U u) { return u.old | u.operand; }},
    {"xor", Parity, [](U u) { return u.old ^ u.operand; }},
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

using Action = std::function<Word(const Invocation&, const Atomic&)>;

std::pair<Action, Family> action_of(std::string_view name, Scalar type) {
  if (const auto* found = std::ranges::find(arithmetic, name, &Arithmetic::name);
      found != arithmetic.end() && !is_floating(type)) {
    return {[found, type](const Invocation& call, const Atomic& atomic) {
              const Word old = atomic.old();
              const uint64_t operand =
                  call.in.size() > 1 ? known(call.in[1], "is used by an atomic function") : 0;
              atomic.write({normalised(
                  type, found->value({type, known(old, "is changed by an atomic function"), operand}))});
              return old;
            },
            found->family};
  }
  const auto exchange = [](std::optional<Word> fixed) {
    return [fixed](const Invocation& call, const Atomic& atomic) {
      const Word old = atomic.old();
      atomic.write(fixed ? *fixed : call.in[1]);
      return old;
    };
  };
  if (name == "xchg" || name == "exchange" || name == "store") return {exchange(std::nullopt), OrderMatters};
  if (name == "flag_test_and_set" || name == "flag_clear")
    return {exchange(Word{name == "flag_clear" ? 0U : 1U}), OrderMatters};
  if (name == "load") return {[](const Invocation&, const Atomic& atomic) { return atomic.old(); }, Loading};
  if (name == "cmpxchg") {
    return {[](const Invocation& call, const Atomic& atomic) {
              const Word old = atomic.old();
              atomic.exchange_if(call.in[1], call.in[2]);
              return old;
            },
            OrderMatters};
  }
  if (!name.starts_with("compare_exchange")) return {};
  return {[type, weak = name.ends_with("weak")](const Invocation& call, const Atomic& atomic) {
            // A weak exchange may fail for no reason, so under some schedules every other one does.
            Machine& machine = call.machine;
            if (weak && !machine.sensitivities.atomic_order) machine.sensitivities.atomic_order = call.site;
            machine.weak_failed = weak && machine.interleave && !machine.weak_failed;
            const bool stored =
                !machine.weak_failed &&
                atomic.exchange_if(atomic.read(atomic.reach(call.in[1], AccessKind::Read)), call.in[2]);
            if (!stored) atomic.reach(call.in[1], AccessKind::Write).store(size_of(type), atomic.old());
            return Word{stored ? 1U : 0U};
          },
          OrderMatters};
}

/// Notes whether the outcome may depend on which of two unordered atomics comes first.
void note_order(const Invocation& call, Family family, Rivalry rivalry) {
  Machine& machine = call.machine;
  machine.give_way = machine.interleave;
  if (machine.sensitivities.atomic_order) return;
  AtomicFamilies& seen = machine.atomic_families[call.in[0].bits];
  const uint32_t fence = machine.memory.last_fence(call.in[0]);
  if (std::exchange(seen.fence, fence) != fence) seen.since_fence = 0;
  seen.ever |= 1U << family;
  seen.since_fence |= 1U << family;
  const uint16_t contending = rivalry == Rivalry::OtherGroup ? seen.ever : seen.since_fence;
  if (rivalry != Rivalry::None && (family == OrderMatters || !std::has_single_bit(contending)))
    machine.sensitivities.atomic_order = call.site;
}

/// OpenCL API, "Memory Model": atomics whose scope leaves each other out race as plain accesses do.
void check_scope(Word scope, Rivalry rivalry) {
  // The values of Clang's memory_scope_* constants.
  enum : uint8_t { WorkGroup = 1, Device = 2, AllDevices = 3 };
  const uint64_t named = known(scope, "is used as a memory scope");
  if (rivalry == Rivalry::None || named == Device || named == AllDevices) return;
  if (rivalry == Rivalry::OtherGroup)
    throw Fault{ProblemKind::Race,
                "atomic access races with another work-group's, which its memory scope leaves out"};
  if (named != WorkGroup)
    throw Fault{ProblemKind::NotModelled, "memory scopes below the work-group are not modelled"};
}

RoutineBody initialisation(Scalar type) {
  return [size = size_of(type)](const Invocation& call) {
    call.machine.memory.reach(call.item, call.in[0], 0, size, size - 1, AccessKind::Write, call.site)
        .store(size, call.in[1]);
  };
}

}  // namespace

RoutineBody find_atomic_builtin(const Overload& overload) {
  std::string_view name = overload.name;
  if (name.ends_with("mem_fence") || name == "atomic_work_item_fence")
    return [](const Invocation& call) { call.machine.sensitivities.fences = true; };
  if (!name.starts_with("atomic_") && !name.starts_with("atom_")) return {};
  const Scalar type = overload.pointee.scalar;
  name.remove_prefix(name.find('_') + 1);
  if (name == "init") return initialisation(type);

  const bool is_explicit = name.ends_with("_explicit");
  if (is_explicit) name.remove_suffix(9);
  const bool fetch = name.starts_with("fetch_");
  if (fetch) name.remove_prefix(6);
  auto [action, family] = action_of(name, type);
  if (!action) return {};
  const bool c11 = fetch || ((family == Loading || family == OrderMatters) && !name.ends_with("xchg"));
  if (overload.result && overload.result_used && family != Loading) family = OrderMatters;
  const size_t order_operand = name.starts_with("compare")                  ? 3
                               : name == "load" || name.starts_with("flag") ? 1
                                                                            : 2;
  const size_t scope_operand = order_operand + (name.starts_with("compare") ? 2 : 1);
  return [act = std::move(action), its_family = family, type, c11, is_explicit, order_operand, scope_operand,
          returns = overload.result.has_value()](const Invocation& call) {
    Sensitivities& seen = call.machine.sensitivities;
    constexpr uint64_t relaxed = 0;
    seen.fences |= c11 && (!is_explicit || call.in[order_operand].bits != relaxed);
    const Word result = act(call, Atomic(call, type));
    if (returns) call.out[0] = result;
    const Rivalry rivalry = call.machine.memory.atomic_rivalry(call.item, call.in[0]);
    if (is_explicit && scope_operand < call.in.size()) check_scope(call.in[scope_operand], rivalry);
    note_order(call, its_family, rivalry);
  };
}

}  // namespace clobber::machine
