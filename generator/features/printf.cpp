#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// A conversion specification for a value of the type.
std::string specification(Builder& b, ElementType type) {
  constexpr std::array lengths{"hh", "h", "hl", "l"};
  const unsigned size = size_of(type.scalar);
  const bool bare = type.lanes == 1 && (size == 4 || is_floating(type.scalar));
  const char* letter = is_floating(type.scalar) ? "f"
                       : is_signed(type.scalar) ? b.random.pick({"d", "i"})
                                                : b.random.pick({"u", "x", "X", "o"});
  return fill("%$$$$$", {b.random.pick({"", "", "", "6", "-4", "012"}),
                         is_floating(type.scalar) ? b.random.pick({".0", ".2", ""}) : "",
                         type.lanes > 1 ? fill("v$", {type.lanes}) : "",
                         bare ? "" : lengths.at(bit_width(size) - 1), letter});
}

void print_line(Builder& b) {
  std::string format = b.name("line");
  std::string arguments;
  for (unsigned n = b.random.between(0, 3); n > 0; --n) {
    ElementType type = b.number_type();
    if (type.scalar == Scalar::Half) type.scalar = Scalar::Float;
    if (type.lanes > 1 && !b.take("printf-vectors")) type.lanes = 1;
    const Value value = b.expression({type, Uniformity::Item, 1});
    format += " " + specification(b, type);
    // Adding 0 turns -0 into 0.
    arguments +=
        is_floating(type.scalar) ? fill(", $ + $", {value, literal({type.scalar}, 0)}) : ", " + value.text;
  }
  if (b.random.chance(25)) {
    format += " %s %c%%";
    arguments += fill(R"(, "text", 'a' + (int)$)", {bounded(b, up_to(15))});
  }
  b.line(R"(printf("$\n"$);)", {format, arguments});
}

/// A device's buffer for printed text is small, so in a larger launch one work-item prints.
bool print(Builder& b) {
  if (b.pure() || b.control().repeats > 8 || b.control().rarity > 2) return false;
  const unsigned items = b.kernel.shape.items();
  if (b.functions.size() == 1 && items * b.control().repeats <= 32) {
    print_line(b);
  } else {
    branch(b, {fill("$ == $", {b.kernel.global_index, b.random.below(items)})}, [&] { print_line(b); });
  }
  return true;
}

}  // namespace

void add_printf(Rules& rules) { rules.statements.push_back({"printf", 7, print}); }

}  // namespace clobber::gen
