#include <algorithm>
#include <set>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

constexpr Wide longest_buffer = 512;
constexpr size_t most_resources = 12;

/// A function of a work-item's index, with its result for every index. A compiler that runs work-items side
/// by side must work out whether neighbours' results are equal, consecutive, strided or none of these.
struct Series {
  Value value;
  std::vector<Wide> results;
};

Wide wrap(Wide number, Scalar scalar) {
  const Wide low = full_range(scalar).low;
  return ((number - low) & (power_of_two(bits_of(scalar)) - 1)) + low;
}

Range range_of(const std::vector<Wide>& numbers) {
  return {std::ranges::min(numbers), std::ranges::max(numbers)};
}

void cast(Builder& b, Series& series, Scalar scalar) {
  series.value = convert(b, series.value, {scalar});
  for (Wide& result : series.results) result = wrap(result, scalar);
  series.value.range = range_of(series.results);
}

/// Applies `op number`, in an unsigned type if it would overflow. The number may be hidden in a parameter.
void apply(Builder& b, Series& series, std::string_view op, Wide number, Wide (*compute)(Wide, Wide)) {
  ElementType type = promoted(series.value.type);
  const auto fits = [&](Wide n) { return wrap(n, type.scalar) == n; };
  if (!fits(number) ||
      !std::ranges::all_of(series.results, [&](Wide n) { return fits(compute(n, number)); })) {
    type.scalar = unsigned_of_size(size_of(type.scalar));
    cast(b, series, type.scalar);
    number = wrap(number, type.scalar);
  }
  for (Wide& result : series.results) result = wrap(compute(result, number), type.scalar);
  const bool hidden = b.kernel.resources.size() < most_resources && b.random.chance(20);
  const Value operand =
      hidden ? read(b, add_parameter(b, type, Range{number, number})) : literal(type, number);
  series.value = infix(type, range_of(series.results), "$ $ $", {series.value, op, operand});
}

/// It passes zero or an end of some type between two work-items, and its results lie close together.
Series draw_series(Builder& b, const std::string& index, unsigned count) {
  const ElementType type = promoted({b.integer_scalar()});
  b.use(type);
  Series series{{fill("($)$", {type, index}), type, up_to(count - 1), Uniformity::Item, Binding::Prefix},
                std::vector<Wide>(count)};
  std::iota(series.results.begin(), series.results.end(), 0);
  if (b.random.chance(45))
    apply(b, series, "*", b.random.pick({-1, -1, -2, 2, 3, 4}), [](Wide x, Wide y) { return x * y; });
  const Scalar narrow = b.allows("narrow-integers") && b.random.chance(50)
                            ? b.random.pick({Scalar::Char, Scalar::UChar})
                            : b.integer_scalar();
  const Wide edge = b.random.chance(50) ? 0 : full_range(narrow).high + 1;
  const Wide offset = edge - b.random.pick_from(series.results);
  if (offset != 0) apply(b, series, "+", offset, [](Wide x, Wide y) { return x + y; });
  cast(b, series, narrow);
  switch (b.random.below(8)) {
    case 0: apply(b, series, ">>", b.random.between(1, 3), [](Wide x, Wide y) { return x >> y; }); break;
    case 1: apply(b, series, "^", b.random.between(1, 7), [](Wide x, Wide y) { return x ^ y; }); break;
    case 2: apply(b, series, "/", b.random.between(2, 5), [](Wide x, Wide y) { return x / y; }); break;
    case 3: apply(b, series, "+", b.random.between(1, 40), [](Wide x, Wide y) { return x + y; }); break;
    default: break;
  }
  if (series.value.range.high - series.value.range.low < longest_buffer) return series;
  if (b.random.chance(50)) {
    apply(b, series, "&", b.random.pick({15, 63, 127}), [](Wide x, Wide y) { return x & y; });
  } else {
    apply(b, series, "%", b.random.pick({16, 37, 100}), [](Wide x, Wide y) { return x % y; });
  }
  return series;
}

/// The element of a new buffer that the series picks. The subscript may be negative.
Place element(Builder& b, const Value& index, ElementType type, Access access) {
  const Wide low = index.range.within(up_to(longest_buffer)) ? 0 : index.range.low;
  Place buffer =
      add_buffer(b, type, static_cast<unsigned>(index.range.high - low + 1), access, {}, Sharing::None);
  if (low == 0) return subscript(buffer, index);
  if (low > 0 || index.range.high < 0)
    return subscript(buffer, infix(index.type, {}, "$ - $", {index, literal(index.type, low)}));
  buffer.text = fill("($ + $)", {buffer.text, -low});
  return subscript(buffer, index);
}

ElementType small(ElementType type) { return type.size() > 16 ? ElementType{type.scalar} : type; }

std::optional<Value> id_leaf(Builder& b, const Want& want) {
  if (want.most != Uniformity::Item || b.subscripts > 1) return std::nullopt;
  const Series series = b.random.chance(50)
                            ? draw_series(b, b.kernel.local_index, b.kernel.shape.group_size())
                            : draw_series(b, b.kernel.global_index, b.kernel.shape.items());
  if (b.kernel.resources.size() >= most_resources || b.random.chance(35)) return series.value;
  return read(b, element(b, series.value, small(want.type), Access::Read));
}

/// If no two work-items get the same result, each owns the element that it picks.
bool id_store(Builder& b) {
  if (b.pure() || b.kernel.resources.size() >= most_resources) return false;
  const Series series = draw_series(b, b.kernel.global_index, b.kernel.shape.items());
  if (std::set(series.results.begin(), series.results.end()).size() < series.results.size()) {
    absorb(b, series.value);
    return true;
  }
  const ElementType drawn = small(b.number_type());
  const ElementType type = is_floating(drawn.scalar) ? uint_type : drawn;
  const Place own = element(b, series.value, type, Access::Write);
  update(b, own, b.expression(type));
  b.kernel.places.push_back(own);
  return true;
}

}  // namespace

void add_ids(Rules& rules) {
  rules.leaves.push_back({"id-arithmetic", 4, id_leaf});
  rules.statements.push_back({"id-arithmetic", 4, id_store});
}

}  // namespace clobber::gen
