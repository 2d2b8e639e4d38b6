#include "generator/core/shared.hpp"

#include "generator/core/inputs.hpp"
#include "generator/core/places.hpp"

namespace clobber::gen {
namespace {

constexpr size_t most_arrays = 3;

/// Each variant numbers the group's work-items in another order.
std::string permuted_index(Builder& b, unsigned variant) {
  const unsigned size = b.kernel.shape.group_size();
  const std::string& index = b.kernel.local_index;
  if (variant == 0) return index;
  if (variant == 1) return fill("$ - $", {size - 1, index});
  return size % 4 == 2 || size % 16 == 0 ? fill("$ ^ 1", {index}) : fill("($ + 1) % $", {index, size});
}

Place whole_array(Builder& b, size_t array) {
  const SharedArray& shared = b.kernel.shared[array];
  return {
      .text = shared.base, .type = shared.slot.array_of(b.kernel.shape.group_size()), .space = shared.space};
}

SharedArray local_array(Builder& b, const Type& slot) {
  const unsigned size = b.kernel.shape.group_size();
  const std::string name = b.name("shared");
  Resource resource{name, b.pointer_type(slot, Space::Local, Access::Write) + name};
  if (b.take("local-arguments", 70)) {
    const Argument argument =
        slot.is_number() ? Argument{ArgumentKind::Local, slot.element, size}
                         : Argument{ArgumentKind::Local, {Scalar::UChar}, uint64_t{size} * slot.size()};
    resource.argument = [argument] { return Argument(argument); };
  } else {
    resource.definition = fill("local $;", {slot.array_of(size).declare(name)});
  }
  b.kernel.resources.push_back(resource);
  b.kernel.local_bytes += uint64_t{size} * slot.size();
  return {name, name, slot, Space::Local};
}

SharedArray global_array(Builder& b, const Type& slot) {
  const std::string name = add_buffer(b, slot, b.kernel.shape.items(), Access::Write).text;
  return {name, fill("($ + $ * $)", {name, b.kernel.group_index, b.kernel.shape.group_size()}), slot,
          Space::Global};
}

/// Lets ordinary reads and assignments use the array whenever its mode allows.
void publish(Builder& b, size_t array) {
  b.kernel.places.push_back(own_slot(b, array, 0));
  b.kernel.places.push_back(own_slot(b, array, b.random.between(1, slot_variants - 1)));
  Place readable = whole_array(b, array);
  readable.access = Access::Read;
  readable.uniformity = Uniformity::Group;
  readable.claims = {{array, {Mode::Kind::Read}}};
  b.kernel.places.push_back(readable);
}

std::optional<size_t> add_array(Builder& b, const std::function<Type()>& make_slot) {
  if (!b.at_top() || b.kernel.shared.size() >= most_arrays) return std::nullopt;
  if (!b.allows("local-memory") && !b.allows("global-sharing")) return std::nullopt;
  const Type slot = make_slot();
  const bool fits =
      b.kernel.local_bytes + uint64_t{b.kernel.shape.group_size()} * slot.size() <= b.device.local_memory / 2;
  const bool local = fits && b.take("local-memory", b.allows("global-sharing") ? 55 : 100);
  if (!local && !b.take("global-sharing")) return std::nullopt;

  const size_t array = b.kernel.shared.size();
  b.kernel.shared.push_back(local ? local_array(b, slot) : global_array(b, slot));
  b.kernel.phase.push_back({local ? Mode::Kind::Owned : Mode::Kind::Fresh});
  if (local) {
    const std::string own = own_slot(b, array, 0).text;
    b.line("$ = $;", {own, slot.is_record() ? declare_variable(b, slot, Uniformity::Item).text
                                            : initialiser(b, slot, Uniformity::Item)});
  }
  publish(b, array);
  return array;
}

}  // namespace

std::optional<size_t> shared_array(Builder& b, const std::function<bool(const SharedArray&)>& matches,
                                   const std::function<Type()>& slot) {
  if (b.pure()) return std::nullopt;
  const auto existing = [&] { return b.random.weighted(b.kernel.shared, matches); };
  if (!existing() || b.random.chance(15)) add_array(b, slot);
  return existing();
}

std::optional<size_t> shared_numbers(Builder& b) {
  return shared_array(
      b, [](const SharedArray& array) { return array.slot.is_number(); }, [&] { return b.number_type(); });
}

Place slot_at(Builder& b, size_t array, const Piece& index) {
  return subscript(whole_array(b, array), index);
}

Place own_slot(Builder& b, size_t array, unsigned variant) {
  Place slot = slot_at(b, array, permuted_index(b, variant));
  slot.claims = {{array, {Mode::Kind::Owned, variant}}};
  return slot;
}

}  // namespace clobber::gen
