#include <algorithm>
#include <bit>

#include "generator/core/program.hpp"

namespace clobber::gen {
namespace {

uint64_t draw_group_size(Builder& b) {
  const uint64_t most = std::clamp<uint64_t>(b.device.max_group_size, 1, 8192);
  if (b.features.requested("long-loops") ||
      (b.allows("long-loops") && !b.features.requested("large-groups"))) {
    return std::min<uint64_t>(most, b.allows("tiny-groups") ? 2 : b.allows("odd-groups") ? 3 : 4);
  }
  if (b.allows("large-groups") && !b.features.requested("tiny-groups")) {
    const uint64_t size = std::min(most, b.random.pick<uint64_t>({128, 256, 256, 512, 512, 1024, most}));
    return b.allows("odd-groups") && size > 128 ? size - b.random.between(1, 60) : std::bit_floor(size);
  }
  if (b.allows("tiny-groups")) return std::min<uint64_t>(most, b.random.between(1, 2));
  if (b.allows("odd-groups"))
    return std::min(most, b.random.pick<uint64_t>({3, 5, 6, 7, 9, 12, 15, 17, 18, 20, 24, 33, 36, 65}));
  return std::min(most, b.random.pick<uint64_t>({4, 4, 8, 8, 8, 16, 16, 16, 32, 32, 64}));
}

uint64_t draw_divisor(Random& random, uint64_t number) {
  std::vector<uint64_t> divisors;
  for (uint64_t d = 1; d * d <= number; ++d) {
    if (number % d == 0) divisors.push_back(d);
  }
  return random.pick_from(divisors);
}

/// `id(0) + size(0) * (id(1) + ...)`, where `$` in the patterns stands for the dimension.
std::string flattened(const Shape& shape, const std::function<std::string(unsigned)>& id,
                      std::string_view size) {
  std::string text = id(shape.dimensions - 1);
  for (unsigned d = shape.dimensions - 1; d-- > 0;)
    text = fill("($ + $ * $)", {id(d), fill(size, {d}), text});
  return text;
}

/// Either the expression itself, or a variable of some type that holds it.
std::string define_index(Builder& b, const std::string& name, const std::string& expression, unsigned count) {
  if (b.random.chance(expression.size() < 20 ? 15 : 3)) return expression;
  std::string type = b.random.pick({"uint", "uint", "int", "int", "size_t", "size_t"});
  const ElementType other{b.integer_scalar()};
  if (b.random.chance(25) && count - 1 <= full_range(other.scalar).high) {
    b.use(other);
    type = other.name();
  }
  const std::string declaration = type + " " + name;
  b.kernel.resources.push_back({name, declaration, fill("$ = $;", {declaration, expression})});
  return name;
}

}  // namespace

Shape draw_shape(Builder& b) {
  Shape shape;
  // The evaluator knows which work-items share a sub-group only in one dimension.
  if (!b.features.requested("sub-groups") && b.take("several-dimensions"))
    shape.dimensions = b.random.pick({2U, 2U, 3U});
  shape.local[0] = draw_group_size(b);
  for (unsigned d = 1; d < shape.dimensions; ++d) {
    shape.local.at(d) = draw_divisor(b.random, shape.local[0]);
    shape.local[0] /= shape.local.at(d);
    if (b.random.chance(30)) std::swap(shape.local[0], shape.local.at(d));
  }
  const bool offset = b.take("global-offset");
  for (unsigned d = 0; d < shape.dimensions; ++d) {
    shape.local.at(d) = std::clamp<uint64_t>(b.device.max_item_sizes.at(d), 1, shape.local.at(d));
    shape.offset.at(d) = offset ? b.random.pick({1, 3, 16, 100, 250, 70000}) : 0;
  }
  for (unsigned d = 0; d < shape.dimensions && shape.items() <= 256 && !b.allows("long-loops"); ++d) {
    shape.groups.at(d) = shape.items() > 32 ? b.random.pick({1, 2, 2}) : b.random.pick({1, 2, 2, 2, 3, 3, 4});
  }
  const unsigned size = shape.group_size();
  if (size <= 2) b.take("tiny-groups");
  if (size >= 128) b.take("large-groups");
  if (!std::has_single_bit(size)) b.take("odd-groups");
  return shape;
}

void define_indices(Builder& b) {
  const Shape& shape = b.kernel.shape;
  const auto query = [](std::string_view pattern) {
    return [pattern](unsigned d) { return fill(pattern, {d, d}); };
  };
  const bool linear = b.language >= 200 && b.random.chance(40);
  const char* global_id =
      shape.offset[0] != 0 ? "(get_global_id($) - get_global_offset($))" : "get_global_id($)";
  const std::string global =
      linear ? "get_global_linear_id()" : flattened(shape, query(global_id), "get_global_size($)");
  const std::string local =
      linear ? "get_local_linear_id()" : flattened(shape, query("get_local_id($)"), "get_local_size($)");
  const std::string group = flattened(shape, query("get_group_id($)"), "get_num_groups($)");
  b.kernel.global_index = define_index(b, "gid", global, shape.items());
  b.kernel.local_index = define_index(b, "lid", local, shape.group_size());
  b.kernel.group_index = define_index(b, "group", group, shape.items());
}

}  // namespace clobber::gen
