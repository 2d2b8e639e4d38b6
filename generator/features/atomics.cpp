#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// Each gives the same final value in any order, if it is the only one that a location sees.
constexpr std::array commutative{"add", "sub", "xor", "min", "max", "or", "and"};
/// cl_khr_int64_base_atomics has only these.
constexpr unsigned long_operations = 2;

bool is_word(const Type& type) { return type == Type(uint_type); }

std::string atomic_call(Builder& b, unsigned operation, const Place& target) {
  const bool wide = size_of(target.type.element.scalar) == 8;
  const char* family = wide ? "atom" : "atomic";
  if (operation < 2 && b.random.chance(35))
    return fill("$_$($)", {family, operation == 0 ? "inc" : "dec", address(target)});
  return fill("$_$($, @)",
              {family, commutative.at(operation), address(target), b.expression(target.type.element)});
}

/// All groups update a buffer that nothing reads.
bool counter(Builder& b) {
  if (b.pure()) return false;
  const bool wide = b.allows("long-integers") && b.take("long-atomics", 60);
  const ElementType type{wide ? b.random.pick({Scalar::ULong, Scalar::Long})
                              : b.random.pick({Scalar::UInt, Scalar::Int})};
  const Place target =
      descend(b, add_buffer(b, type, b.random.pick({1U, 4U, 7U}), Access::Write), {.access = Access::Write});
  b.line("$;", {atomic_call(b, b.random.below(wide ? long_operations : commutative.size()), target)});
  return true;
}

bool histogram(Builder& b) {
  if (!b.allows("barriers")) return false;
  const auto array = shared_array(
      b, [](const SharedArray& shared) { return is_word(shared.slot); }, [] { return uint_type; });
  if (!array) return false;
  Mode mode = b.kernel.phase[*array];
  if (mode.kind != Mode::Kind::Atomic) mode = {Mode::Kind::Atomic, b.random.below(commutative.size())};
  if (!b.kernel.phase[*array].leads_to(mode) && !can_synchronise(b)) return false;
  acquire(b, {*array, mode});
  const Place bin = slot_at(b, *array, bounded(b, up_to(b.kernel.shape.group_size() - 1)));
  b.line("$;", {atomic_call(b, mode.variant, bin)});
  return true;
}

/// No other work-item can touch a place that this one may write, so the old value is certain.
bool owned_atomic(Builder& b) {
  if (b.pure()) return false;
  const auto shareable = [](const Place& place) {
    return place.space == Space::Local || place.space == Space::Global;
  };
  auto target =
      find_place(b, {.access = Access::Write, .matches = is_word, .accepts = shareable, .addressable = true});
  if (!target) target = add_output(b, uint_type);
  Value old{"", uint_type, full_range(Scalar::UInt)};
  if (b.random.chance(50)) {
    old.text = atomic_call(b, b.random.below(commutative.size()), *target);
  } else if (b.random.chance(50)) {
    old.text = fill("atomic_xchg($, @)", {address(*target), b.expression(uint_type)});
  } else {
    old.text = fill("atomic_cmpxchg($, $ & $, @)",
                    {address(*target), target->text, b.random.pick({"~1u", "~0u"}), b.expression(uint_type)});
  }
  declare_value(b, old);
  return true;
}

bool c11_atomic(Builder& b) {
  if (b.pure()) return false;
  const bool own = b.random.chance(50);
  const ElementType type = b.random.pick({uint_type, int_type});
  const std::string buffer = add_buffer(b, type, own ? b.kernel.shape.items() : 4, Access::Write).text;
  b.kernel.resources.back().declaration = fill("global atomic_$ *$", {type, buffer});
  const bool ordered = b.language == 200 || b.device.has("__opencl_c_atomic_order_acq_rel");
  const std::string order =
      fill("memory_order_$, memory_scope_device", {ordered && b.random.chance(50) ? "acq_rel" : "relaxed"});
  const std::string operation =
      own && b.random.chance(30) ? "exchange" : fill("fetch_$", {b.random.pick_from(commutative)});
  const std::string call = fill("atomic_$_explicit($ + $, @, $)",
                                {operation, buffer, own ? Piece(b.kernel.global_index) : bounded(b, up_to(3)),
                                 b.expression(type), order});
  if (own) {
    declare_value(b, {call, type, full_range(type.scalar)});
  } else {
    b.line("$;", {call});
  }
  return true;
}

}  // namespace

void add_atomics(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"atomics", 4, counter},
                                                   {"histograms", 7, histogram},
                                                   {"atomic-results", 5, owned_atomic},
                                                   {"c11-atomics", 5, c11_atomic}});
}

}  // namespace clobber::gen
