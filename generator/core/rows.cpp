#include "generator/core/rows.hpp"

#include <algorithm>

#include "generator/core/flow.hpp"
#include "generator/core/inputs.hpp"
#include "generator/core/operations.hpp"
#include "generator/core/places.hpp"

namespace clobber::gen {
namespace {

/// A case spells out every element of every buffer.
constexpr unsigned most_elements = 1536;

std::optional<Place> known_row(Builder& b, unsigned steps, Access access) {
  const auto long_enough = [steps](const Type& type) {
    return type.is_array() && type.item().is_scalar() && type.extents.front() >= steps;
  };
  return find_place(b, {.access = access, .matches = long_enough, .accepts = [access](const Place& place) {
                          return access == Access::Read || varies(place);
                        }});
}

/// Often with room for a stride or an offset.
unsigned row_length(Builder& b, unsigned steps) {
  const unsigned stride = steps > 32 ? 1 : b.random.pick({1U, 1U, 1U, 2U, steps > 16 ? 1U : 4U});
  return stride * steps + b.random.pick({0U, 1U, 3U, 4U});
}

/// The work-item's own part of a new buffer.
Place own_row(Builder& b, ElementType item, unsigned count, Access access) {
  Place row = add_buffer(b, item, count * b.kernel.shape.items(), access, {}, Sharing::None);
  row.text = fill("($ + $ * $)", {row.text, b.kernel.global_index, count});
  row.type = Type(item).array_of(count);
  row.uniformity = Uniformity::Item;
  return row;
}

Place source_row(Builder& b, ElementType item, unsigned steps) {
  if (const auto known = b.random.chance(40) ? known_row(b, steps, Access::Read) : std::nullopt)
    return *known;
  const unsigned count = row_length(b, steps);
  const bool own = count * b.kernel.shape.items() <= most_elements && b.random.chance(50);
  return b.kernel.places.emplace_back(own ? own_row(b, item, count, Access::Read)
                                          : add_buffer(b, item, count, Access::Read));
}

std::optional<Place> target_row(Builder& b, ElementType item, unsigned steps) {
  if (auto known = b.random.chance(60) ? known_row(b, steps, Access::Write) : std::nullopt) return known;
  const unsigned count = row_length(b, steps);
  // The sign of a floating zero is not certain, so it must not reach a buffer.
  const bool global =
      !b.pure() && !is_floating(item.scalar) && count * b.kernel.shape.items() <= most_elements;
  if (b.take("arrays", global ? 40 : 100)) return declare_row(b, item, count);
  if (!global) return std::nullopt;
  return b.kernel.places.emplace_back(own_row(b, item, count, Access::Write));
}

/// Forwards or backwards, with a stride and an offset, which may be known only at run time.
Place element(Builder& b, const Place& row, const Value& index) {
  const unsigned last = row.type.extents.front() - 1;
  const auto reach = static_cast<unsigned>(index.range.high);
  if ((reach | 1) <= last && b.random.chance(8))
    return subscript(row, infix(int_type, {}, b.random.pick({"$ ^ 1", "$ / 2"}), {index}));
  const unsigned stride = b.random.chance(50) ? 1 : b.random.between(1, std::min(last / reach, 4U));
  const unsigned slack = last - stride * reach;
  Value at = stride == 1 ? index : infix(int_type, {}, "$ * $", {stride, index});
  if (slack >= 3 && b.random.chance(30)) {
    at = infix(int_type, {}, "@ + $",
               {at, b.random.chance(60) ? secret(b, Uniformity::Group) : bounded(b, up_to(slack))});
  } else if (const unsigned offset = b.random.between(0, std::min(slack, 5U))) {
    at = infix(int_type, {}, "@ + $", {at, offset});
  }
  return subscript(row, b.random.chance(20) ? infix(int_type, {}, "$ - $", {last, at}) : at);
}

}  // namespace

Place declare_row(Builder& b, ElementType item, unsigned count) {
  Place array{.text = b.name("v"), .type = Type(item).array_of(count), .unread = true, .owned = true};
  const Value i{b.name("i"), int_type, up_to(count - 1)};
  b.use(item);
  b.line("$;", {array.type.declare(array.text)});
  b.line("for (int $ = 0; $ < $; $++) {", {i, i, count, i});
  loop_body(b, {.rounds = count}, [&] {
    add_alias(b, i);
    const Value value = second_operand(b, {item, Uniformity::Item, b.random.below(2)});
    assign(b, subscript(array, i),
           b.random.chance(40) ? value : arithmetic(b, '+', value, convert(b, i, item)));
  });
  b.line("}");
  b.function().places.push_back(array);
  return array;
}

bool can_add_rows(Builder& b) { return b.kernel.resources.size() <= 16; }

Elements elements_at(Builder& b, const Value& index, unsigned targets) {
  const auto steps = static_cast<unsigned>(index.range.high + 1);
  const ElementType usual{b.number_type().scalar};
  const auto item = [&] { return b.random.chance(65) ? usual : ElementType{b.integer_scalar()}; };
  Elements elements;
  std::vector<Place> rows;
  for (unsigned n = 0; n < targets; ++n) {
    if (n == 0 || b.random.chance(50)) {
      if (const auto row = target_row(b, item(), steps)) rows.push_back(*row);
    }
    if (!rows.empty()) elements.targets.push_back(element(b, rows.back(), index));
  }
  for (unsigned n = b.random.between(1, 3); n > 0; --n) {
    const bool again = !rows.empty() && b.random.chance(40);
    const Place row = again ? b.random.pick_from(rows) : rows.emplace_back(source_row(b, item(), steps));
    elements.sources.push_back(read(b, element(b, row, index)));
  }
  return elements;
}

}  // namespace clobber::gen
