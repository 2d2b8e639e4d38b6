#include "generator/core/rows.hpp"
#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

Uniformity new_uniformity(Builder& b) {
  return !b.divergent() && b.random.chance(b.allows("barriers") ? 25 : 10) ? Uniformity::Group
                                                                           : Uniformity::Item;
}

bool declare_constant(Builder& b) {
  const ElementType type = b.number_type();
  declare_value(b, b.expression(type, new_uniformity(b)));
  return true;
}

bool declare_number(Builder& b) {
  const ElementType type = b.number_type();
  declare_variable(b, type, new_uniformity(b));
  return true;
}

bool declare_aggregate(Builder& b) {
  if (b.budget < 1) return false;
  const Type type = object_type(b);
  declare_variable(b, type, new_uniformity(b));
  return true;
}

bool declare_large_array(Builder& b) {
  const ElementType item{b.number_type().scalar};
  const unsigned count = affordable_rounds(b, b.random.between(9, 64));
  if (count < 9 || b.control().dead) return false;
  declare_row(b, item, count);
  return true;
}

/// Between its two uses the variable is live, yet undefined for some work-items.
bool late_initialisation(Builder& b) {
  if (!can_nest(b)) return false;
  const Value test = declare_value(b, condition(b, branch_uniformity(b)));
  const Place variable{.text = b.name("v"), .type = b.number_type()};
  b.line("$;", {variable.type.declare(variable.text)});
  branch(b, test, [&] { assign(b, variable, b.expression(variable.type.element)); });
  statements(b, 2);
  branch(b, test, [&] { absorb(b, variable); });
  return true;
}

/// A value that nothing has read is never simply overwritten.
bool assignment(Builder& b) {
  const auto place = find_place(b, {.access = Access::Write});
  if (!place) return false;
  const Value value = b.expression(place->type.element, place->uniformity);
  const bool overwrite = !place->unread && place->text != b.function().sink.text && b.random.chance(25);
  (overwrite ? assign : update)(b, *place, value);
  return true;
}

bool accumulate(Builder& b) {
  absorb(b, b.expression(ElementType{b.number_type().scalar}));
  return true;
}

bool store_output(Builder& b) {
  const ElementType type = b.number_type();
  if (b.pure() || is_floating(type.scalar) || b.kernel.resources.size() > 10) return false;
  const Place output = add_output(b, type);
  update(b, output, b.expression(type));
  return true;
}

/// The variable appears once in the statement, so nothing is unsequenced.
bool side_effect(Builder& b) {
  const auto wraps = [](const Type& type) { return type.is_number() && is_unsigned(type.element.scalar); };
  const auto place = find_place(b, {.access = Access::Write, .matches = wraps, .accepts = [](const Place& p) {
                                      return p.type.is_number() && varies(p);
                                    }});
  if (!place) return false;
  const Value old = read(b, *place);
  Value effect = b.random.chance(30) ? postfix(old.type, old.range, "($ += @)",
                                               {old, literal({old.type.scalar}, b.random.between(2, 99))})
                 : b.random.chance(50)
                     ? prefix(old.type, old.range, "$$", {b.random.pick({"++", "--"}), old})
                     : postfix(old.type, old.range, "$$", {tight(old), b.random.pick({"++", "--"})});
  effect.uniformity = Uniformity::Item;
  if (b.random.chance(50)) {
    effect = infix(promoted(old.type), old.range, "$ ? $ : $",
                   {condition(b, Uniformity::Item), effect, literal(old.type, 1)});
  }
  declare_value(b, convert(b, effect, old.type));
  return true;
}

bool declare_flag(Builder& b) {
  const std::string name = b.name("flag");
  const Value test = condition(b, new_uniformity(b));
  if (b.random.chance(60)) {
    b.line("bool $ = @;", {name, test});
    add_alias(b, {"(int)" + name, int_type, up_to(1), test.uniformity, Binding::Prefix});
  } else {
    const std::string tag = b.name("E");
    const Range range{-b.random.pick({0, 1, 200}), b.random.pick({1, 255, 70000})};
    b.define("enum $ { $_low = $, $_high = $ };", {tag, tag, range.low, tag, range.high});
    b.line("enum $ $ = $ ? $_low : $_high;", {tag, name, test, tag, tag});
    add_alias(b, {"(int)" + name, int_type, range, test.uniformity, Binding::Prefix});
  }
  b.function().places.back().owned = true;
  return true;
}

bool copy_record(Builder& b) {
  const auto target = find_place(b, {.access = Access::Write, .matches = &Type::is_record});
  if (!target) return false;
  if (target->unread) absorb(b, *target);
  // Two parts of one object might overlap inexactly, or be one and the same.
  const auto elsewhere = [&](const Place& place) { return !mentions(target->text, place.text); };
  const auto source =
      find_place(b, {.matches = is_type(target->type), .most = target->uniformity, .accepts = elsewhere});
  if (source) {
    b.line("$ = $;", {target->text, source->text});
  } else if (b.take("compound-literals")) {
    b.line("$ = ($)$;",
           {target->text, target->type.name(), initialiser(b, target->type, target->uniformity)});
  } else {
    b.line("$ = $;", {target->text, declare_variable(b, target->type, target->uniformity).text});
  }
  return true;
}

/// A parameter is the work-item's own copy, so it may be changed.
bool record_argument(Builder& b) {
  if (!b.at_top() || b.features.used("struct-arguments")) return false;
  const Type type = record_type(b);
  if (type.size() > 256) return false;
  const std::string name = add_parameter(b, type).text;
  b.function().places.push_back({.text = name, .type = type, .unread = true, .owned = true});
  return true;
}

bool record_output(Builder& b) {
  if (b.pure() || b.kernel.resources.size() > 10) return false;
  const Place output = add_output(b, record_type(b));
  b.kernel.places.push_back(output);
  const Place part = descend(b, output, {.access = Access::Write});
  update(b, part, b.expression(part.type.element));
  return true;
}

}  // namespace

void add_variables(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{{}, 18, declare_constant},
                                                   {{}, 8, declare_number},
                                                   {{}, 45, assignment},
                                                   {{}, 10, accumulate},
                                                   {{}, 3, store_output},
                                                   {{}, 10, declare_aggregate},
                                                   {"large-arrays", 5, declare_large_array},
                                                   {"late-initialisation", 4, late_initialisation},
                                                   {"side-effects", 4, side_effect},
                                                   {"bools-and-enums", 4, declare_flag},
                                                   {"struct-copies", 8, copy_record},
                                                   {"struct-arguments", 8, record_argument},
                                                   {"struct-buffers", 2, record_output}});
}

}  // namespace clobber::gen
