// OpenCL C, "Synchronization Functions", "Work-group Collective Functions", "Sub-Group Functions" and
// "Async Copies".

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"
#include "oracle/machine/integers.hpp"

namespace clobber::machine {
namespace {

using Calls = std::span<const Invocation>;

/// An operand that every work-item must give the same value.
Word uniform(Calls calls, size_t operand) {
  const Word first = calls[0].in[operand];
  for (const Invocation& call : calls) {
    if (!tag::is_pointer(first.tag)) known(call.in[operand], "is an argument of a collective function");
    if (call.in[operand].bits != first.bits) {
      throw Fault{ProblemKind::Domain,
                  "an argument that must be the same for all work-items differs",
                  {{call.site, "another value is given", call.item.number}}};
    }
  }
  return first;
}

/// The sum of floating-point values in any order and grouping.
class FloatSum {
 public:
  explicit FloatSum(const Format& format) : format_(format) {}

  Word add(Word word) {
    if (const auto doubt = first_doubt({&word, 1})) doubt_ = doubt;
    if (doubt_) return *doubt_;
    const Samples samples(format_, word);
    const Real value = samples.points()[0];
    ++count_;
    sum_ += value;
    magnitude_ += samples.unbounded() ? HUGE_VALL : std::fabs(value);
    distance_ += word.tag == tag::product ? format_.ulp(value) : samples.high() - samples.low();
    if (!(magnitude_ < format_.largest())) return {format_.exact(format_.round(sum_)).bits, tag::anything};
    while (value != 0 && std::fmod(value, quantum_) != 0) quantum_ /= 2;
    // Multiples of one power of two that together fit the significand add up exactly.
    const bool exact = distance_ == 0 && magnitude_ / quantum_ <= 2 / format_.epsilon();
    const Samples only(sum_);
    Word result = approximate(
        format_, {&only, 1}, [](const Reals& v) { return v[0]; },
        {.absolute = exact ? 0 : static_cast<double>(distance_ + count_ * format_.ulp(magnitude_))});
    if (result == Word{}) result.tag = tag::either_zero;
    return result;
  }

 private:
  Format format_;
  std::optional<Word> doubt_;
  Real count_ = 0;
  Real sum_ = 0;
  Real magnitude_ = 0;
  Real distance_ = 0;
  Real quantum_ = 0x1p64L;
};

/// Takes each work-item's value in turn and returns the combination of those so far.
using Accumulator = std::function<Word(Word)>;

/// A fresh accumulator, and the combination of no values.
std::pair<Accumulator, Word> accumulator(std::string_view operation, Scalar type, const FloatRules& rules) {
  if (operation == "add" && is_floating(type)) {
    return {[sum = FloatSum(Format(type, rules))](Word word) mutable { return sum.add(word); },
            {0, tag::either_zero}};
  }
  Word identity;
  LaneFunction combine = [type](const Operands& v) -> Word {
    const Instruction sum{
        .op = Op::AddS, .type = type, .spare = static_cast<uint8_t>(64 - 8 * size_of(type))};
    const uint64_t b = known(v[1], "is added by a collective function");
    return is_signed(type) ? compute<Op::AddS>(sum, v[0].bits, b) : compute<Op::Add>(sum, v[0].bits, b);
  };
  if (operation != "add") {
    const bool least = operation == "min";
    const Overload overload{.name = std::string(operation),
                            .parameters = {{type}, {type}},
                            .result = ElementType{type},
                            .rules = rules};
    Overload floating = overload;
    floating.name = "f" + overload.name;
    combine = is_floating(type) ? find_math_builtin(floating) : find_integer_builtin(overload);
    const uint64_t lowest = is_signed(type) ? uint64_t{1} << (8 * size_of(type) - 1) : 0;
    identity = {is_floating(type) ? floating_bits(type, least ? HUGE_VAL : -HUGE_VAL)
                                  : normalised(type, least ? ~lowest : lowest)};
  }
  return {[combine, type, total = identity](Word word) mutable {
            // Nothing says whether the least or the greatest of values is NaN if one of them is.
            if (is_floating(type) && std::isnan(floating_value(type, word.bits))) word.tag = tag::anything;
            return total = combine({total, word});
          },
          identity};
}

CollectiveBody reduction(std::string_view name, const Overload& overload) {
  const std::string operation(name.substr(name.rfind('_') + 1));
  if (operation != "add" && operation != "min" && operation != "max") return {};
  const ElementType type = overload.parameters[0];
  return [fresh = accumulator(operation, type.scalar, overload.rules), type, scan = name.starts_with("scan_"),
          exclusive = name.starts_with("scan_exclusive")](Calls calls) {
    for (size_t lane = 0; lane < type.lanes; ++lane) {
      auto [add, total] = fresh;
      for (const Invocation& call : calls) {
        const Word before = std::exchange(total, add(call.in[lane]));
        call.out[lane] = exclusive ? before : total;
      }
      for (const Invocation& call : scan ? Calls() : calls) call.out[lane] = total;
    }
  };
}

CollectiveBody vote(bool all) {
  return [all](Calls calls) {
    const auto votes = std::ranges::count_if(calls, [](const Invocation& call) {
      return tag::is_non_zero(call.in[0].tag) || known(call.in[0], "is a vote") != 0;
    });
    const bool carried = all ? votes == std::ssize(calls) : votes != 0;
    for (const Invocation& call : calls) call.out[0] = carried ? Word{1, tag::non_zero(call.site)} : Word{};
  };
}

CollectiveBody broadcast(size_t lanes, Scope scope) {
  return [lanes, scope](Calls calls) {
    const size_t dimensions = calls[0].in.size() - lanes;
    const Size3 sizes = scope == Scope::Group ? calls[0].machine.grid.local : Size3{calls.size(), 1, 1};
    if (scope == Scope::Group &&
        std::any_of(sizes.begin() + dimensions, sizes.end(), [](uint64_t size) { return size > 1; })) {
      throw Fault{ProblemKind::Domain, "the broadcast names fewer dimensions than the work-group has"};
    }
    uint64_t source = 0;
    for (size_t d = dimensions; d-- > 0;) {
      const uint64_t id = uniform(calls, lanes + d).bits;
      if (id >= sizes[d])
        throw Fault{ProblemKind::Domain,
                    fmt::format("broadcast from local id {}, but there are {} work-items", id, sizes[d])};
      source = source * sizes[d] + id;
    }
    for (const Invocation& call : calls) std::copy_n(calls[source].in.begin(), lanes, call.out);
  };
}

/// sub_group_shuffle and sub_group_shuffle_xor.
CollectiveBody exchange(bool by_mask) {
  return [by_mask](Calls calls) {
    for (size_t i = 0; i < calls.size(); ++i) {
      const uint64_t source = known(calls[i].in[1], "is a sub-group local id") ^ (by_mask ? i : 0);
      calls[i].out[0] = source < calls.size() ? calls[source].in[0] : doubtful(Doubt::DeviceChoice);
    }
  };
}

CollectiveBody async_copy(uint64_t element_size) {
  return [element_size](Calls calls) {
    const Invocation& call = calls[0];
    Machine& machine = call.machine;
    const bool strided = call.in.size() == 5;
    const Word target = uniform(calls, 0);
    const Word source = uniform(calls, 1);
    const uint64_t count = uniform(calls, 2).bits;
    const uint64_t stride = strided ? uniform(calls, 3).bits : 1;
    const uint64_t event = uniform(calls, call.in.size() - 1).bits;
    if (stride == 0 || stride > space_size)
      throw Fault{ProblemKind::Domain, "the stride of an asynchronous copy is 0 or far too large"};
    ++machine.copies_started;
    PendingCopy copy{event == 0 ? machine.copies_started : event, first_copy_item + machine.copies_started,
                     call.site, element_size};
    const bool gathers = tag::is_pointer(target.tag) && machine.memory.space(target) == Space::Local;
    for (uint64_t i = 0; i < count; ++i) {
      const Word from{source.bits + i * (gathers ? stride : 1) * element_size, source.tag};
      const Word to{target.bits + i * (gathers ? 1 : stride) * element_size, target.tag};
      const Cells read = machine.memory.reach_for_copy(call.item, from, element_size, AccessKind::Read,
                                                       copy.item, call.site);
      machine.memory.reach_for_copy(call.item, to, element_size, AccessKind::Write, copy.item, call.site)
          .copy_from(read, element_size);
      copy.elements.insert(copy.elements.end(), {from, to});
    }
    machine.steps += 16 * count;
    for (const Invocation& each : calls) each.out[0] = {copy.event};
    machine.copies.push_back(std::move(copy));
  };
}

void wait_for_events(Calls calls) {
  const Invocation& call = calls[0];
  Machine& machine = call.machine;
  const unsigned size = machine.program.pointer_size;
  for (uint64_t i = 0, count = uniform(calls, 0).bits; i < count; ++i) {
    const uint64_t event =
        known(machine.memory.reach(call.item, call.in[1], i * size, size, 0, AccessKind::Read, call.site)
                  .load(size),
              "is waited for as an event");
    const auto finish = [&](const PendingCopy& copy) {
      if (copy.event != event) return false;
      for (const Word element : copy.elements)
        machine.memory.finish_copy(element, copy.element_size, copy.item);
      return true;
    };
    if (std::erase_if(machine.copies, finish) == 0)
      throw Fault{ProblemKind::Domain, "wait_group_events is given an event that is not pending"};
  }
}

void barrier(Scope scope, Calls calls) {
  Machine& machine = calls[0].machine;
  const uint64_t flags = uniform(calls, 0).bits;
  machine.memory.fence(scope, flags);
  const auto has_scope = [&](MemoryScope named) {
    return calls[0].in.size() > 1 && uniform(calls, 1).bits == static_cast<uint64_t>(named);
  };
  if ((flags & (InGlobal | InImages)) == InImages || has_scope(MemoryScope::WorkItem) ||
      (scope == Scope::Group && has_scope(MemoryScope::SubGroup)))
    machine.sensitivities.caveat = {calls[0].site,
                                    "has a barrier that orders less than the race detector assumes"};
}

CollectiveBody find_body(std::string_view name, Scope scope, const Overload& overload) {
  if (name == "barrier") return [scope](Calls calls) { barrier(scope, calls); };
  if (name == "wait_group_events") return wait_for_events;
  if (name == "async_work_group_copy" || name == "async_work_group_strided_copy")
    return async_copy(overload.pointee.size());
  if (name.size() == overload.name.size()) return {};
  if (name == "all" || name == "any") return vote(name == "all");
  if (name == "broadcast") return broadcast(overload.parameters[0].lanes, scope);
  if (name == "shuffle" || name == "shuffle_xor") return exchange(name == "shuffle_xor");
  if (name.starts_with("reduce_") || name.starts_with("scan_"))
    return name.find("logical") == std::string_view::npos ? reduction(name, overload) : nullptr;
  return {};
}

}  // namespace

std::optional<Gathering> find_collective_builtin(const Overload& overload) {
  std::string_view name = overload.name;
  const Scope scope = name.starts_with("sub_group_") ? Scope::SubGroup : Scope::Group;
  if (scope == Scope::SubGroup || name.starts_with("work_group_"))
    name.remove_prefix(name.find("group_") + 6);
  CollectiveBody body = find_body(name, scope, overload);
  if (!body) return std::nullopt;
  return Gathering{overload.name, scope, std::move(body)};
}

}  // namespace clobber::machine
