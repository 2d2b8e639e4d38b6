#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// A block sees copies of the variables that it names, and cannot capture an array. The evaluator does not
/// model blocks, so only crash-only programs have them.
bool block(Builder& b) {
  if (b.language < 200 || b.functions.size() > 1) return false;
  Function inside{.role = Function::Role::Pure, .control = {.divergent = true, .dead = true}};
  for (Place place : b.function().places) {
    if (!place.type.is_number() || !place.claims.empty()) continue;
    place.addressable = false;
    inside.places.push_back(place);
  }
  const ElementType from = b.number_type();
  const ElementType to = b.number_type();
  const Value parameter{b.name("a"), from, b.stored_range(from.scalar)};
  b.functions.push_back(inside);
  add_alias(b, parameter);
  const Value first = convert(b, parameter, to);
  const Value result = convert(b, arithmetic(b, '+', first, b.expression(to)), to);
  b.functions.pop_back();

  const std::string name = b.name("block");
  const Binding spare_parentheses = b.random.chance(35) ? Binding::Infix : Binding::Postfix;
  const Value body =
      compose(to, {}, spare_parentheses, "^$($ $) { return @; }",
              {b.random.chance(50) ? to.name() : "", from, parameter, fill("($)$", {to, result})});
  b.line("$ (^$$)($) = $;", {to, b.random.chance(50) ? "const " : "", name, from, body});
  for (unsigned calls = b.random.between(1, 2); calls > 0; --calls) {
    const char* pattern = b.random.chance(35) ? "($)(@)" : "$(@)";
    declare_value(b, {fill(pattern, {name, storable(b, b.expression(from), from)}), to, result.range});
  }
  return true;
}

}  // namespace

void add_blocks(Rules& rules) { rules.statements.push_back({"blocks", 20, block}); }

}  // namespace clobber::gen
