#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

constexpr size_t most_helpers = 4;

/// The type of one of the caller's objects, so that it has something to pass, or else a new one.
Type pointee_type(Builder& b) {
  std::vector<Type> types;
  for (const Place& place : b.function().places) {
    if (place.owned && place.access == Access::Write && place.type.scalars() <= 32)
      types.push_back(place.type);
  }
  Type type = !types.empty() && b.random.chance(75) ? b.random.pick_from(types) : object_type(b);
  while (type.extents.size() > 1) type = type.item();
  return type;
}

Helper::Parameter draw_parameter(Builder& b, const Helper& helper) {
  Place place{.text = b.name("a"), .unread = true};
  if (!helper.pure && b.take("pointer-parameters", 50)) {
    place.type = pointee_type(b);
    if (!place.type.is_array() && b.random.chance(15)) place.space = Space::Global;
    if (!place.type.is_array()) {
      place.text = "*" + place.text;
      place.binding = Binding::Prefix;
    }
    return {place, true};
  }
  place.type = !helper.pure && b.take("struct-by-value", 45) ? record_type(b) : b.number_type();
  place.owned = true;
  if (helper.collective && place.type.is_number() && b.random.chance(35))
    place.uniformity = Uniformity::Group;
  if (place.type.is_number() && b.random.chance(60)) place.access = Access::Read;
  if (place.type.is_number()) b.use(place.type.element);
  return {place, false};
}

std::string declaration(Builder& b, const Helper::Parameter& parameter) {
  const Place& place = parameter.place;
  if (!parameter.pointer) return place.type.declare(place.text);
  if (place.type.is_array()) return b.pointer_type(place.type.item(), place.space, place.access) + place.text;
  return b.pointer_type(place.type, place.space, place.access) + address(place).text;
}

/// The sink leaves as the result, or else through a pointer or an output buffer.
void start_helper(Builder& b, const Helper& helper) {
  Function& function = b.function();
  for (const Helper::Parameter& parameter : helper.parameters) function.places.push_back(parameter.place);
  function.sink = declare_variable(b, uint_type, Uniformity::Item);
  function.places.back().owned = false;
  if (helper.result == Type(uint_type)) {
    function.hand_over = [text = fill("return $;", {function.sink.text})] { return text; };
    return;
  }
  const auto pointer = std::ranges::find(helper.parameters, true, &Helper::Parameter::pointer);
  Place carrier;
  if (helper.result) {
    carrier = declare_variable(b, *helper.result, Uniformity::Item);
    function.places.back().owned = false;
  } else {
    carrier = pointer != helper.parameters.end() ? pointer->place : add_output(b, uint_type);
  }
  function.hand_over = [&b, carrier, text = helper.result ? fill("return $;", {carrier.text}) : "return;"] {
    update(b, descend(b, carrier, {.access = Access::Write}), read(b, b.function().sink));
    return text;
  };
}

std::string qualifiers(Builder& b, const Helper& helper, const std::string& parameters) {
  const auto plain = [](const Helper::Parameter& p) {
    return !p.pointer && p.place.type.is_number() && p.place.type.element.scalar != Scalar::Half;
  };
  const bool launchable =
      !helper.result && std::ranges::all_of(helper.parameters, plain) && !mentions(parameters, "size_t");
  if (launchable && b.take("kernel-calls")) return "kernel ";
  if (b.take("noinline", 70)) return "__attribute__((noinline)) ";
  if (!b.take("function-attributes", 70)) return "";
  return b.random.pick(
      {"static ", "static inline ", "__attribute__((always_inline)) ", "__attribute__((overloadable)) "});
}

/// Takes the finished function off the stack, with what its text turned out to need.
void define_helper(Builder& b, Helper& helper, const Phase& entry) {
  const Function& function = b.function();
  std::vector<std::string> parameters;
  parameters.reserve(helper.parameters.size());
  for (const Helper::Parameter& parameter : helper.parameters)
    parameters.push_back(declaration(b, parameter));
  // A global pointer may lead into one of the buffers, which `restrict` would deny.
  const bool aliased = std::ranges::any_of(
      helper.parameters, [](const Helper::Parameter& p) { return p.place.space == Space::Global; });
  for (const Resource& resource : b.kernel.resources) {
    if (!mentions(function.body, resource.name)) continue;
    constexpr std::string_view qualifier = "restrict ";
    std::string& text = parameters.emplace_back(resource.declaration);
    if (const size_t at = text.find(qualifier); aliased && at != std::string::npos)
      text.erase(at, qualifier.size());
    helper.resources.push_back(resource.name);
  }
  for (size_t i = 0; i < entry.size(); ++i) {
    if (!mentions(function.body, b.kernel.shared[i].name)) continue;
    helper.entry.push_back({i, entry[i]});
    helper.exit.push_back({i, function.returned[i]});
  }
  helper.barriers = function.barriers;
  helper.nested_barriers = function.nested_barriers;
  helper.repeats = function.most_repeats;
  b.define("$$ $($) {\n$}",
           {qualifiers(b, helper, join(parameters)), helper.result ? helper.result->name() : "void",
            helper.name, join(parameters), function.body});
  b.functions.pop_back();
}

Helper write_helper(Builder& b, const std::optional<ElementType>& pure_result) {
  Helper helper{.name = b.name("f"), .result = pure_result, .pure = pure_result.has_value()};
  helper.collective =
      !helper.pure && b.allows("barrier-in-helper") && can_synchronise(b) && b.random.chance(70);
  for (unsigned n = b.random.between(1, 3); n > 0; --n)
    helper.parameters.push_back(draw_parameter(b, helper));
  if (!helper.pure && b.random.chance(b.allows("kernel-calls") ? 35 : 70)) {
    helper.result = b.take("struct-results", 50) ? record_type(b)
                    : b.random.chance(60)        ? uint_type
                                                 : b.number_type();
  }

  const Phase callers = b.kernel.phase;
  pin_phase(b);
  const Phase entry = b.kernel.phase;
  b.functions.push_back({.role = helper.pure ? Function::Role::Pure : Function::Role::Procedure,
                         .control = {.divergent = !helper.collective,
                                     .rarity = b.control().rarity,
                                     .barrier_features = {"barrier-in-helper"}},
                         .returned = Phase(entry.size()),
                         .repeat_limit = affordable_rounds(b, 16)});
  start_helper(b, helper);
  statements(b, helper.pure ? 2 : 3);
  if (helper.collective && b.function().barriers == 0 && can_synchronise(b)) {
    meet(b);
    if (b.random.chance(60)) b.statement();
  }
  close_scope(b, 0);
  const std::string last = b.function().hand_over();
  if (helper.result) b.line(last);
  merge(b.function().returned, b.kernel.phase);
  define_helper(b, helper, entry);
  b.kernel.phase = callers;
  return b.kernel.helpers.emplace_back(helper);
}

std::string argument(Builder& b, const Helper::Parameter& parameter) {
  const Place& formal = parameter.place;
  if (!parameter.pointer && formal.type.is_number()) {
    return storable(b, b.expression({formal.type.element, formal.uniformity, b.random.below(2)}),
                    formal.type.element)
        .text;
  }
  const auto passable = [&](const Place& place) {
    return varies(place) && place.space == formal.space && place.claims.empty();
  };
  auto place = parameter.pointer ? find_place(b, {.access = Access::Write,
                                                  .matches = is_type(formal.type),
                                                  .accepts = passable,
                                                  .addressable = true})
                                 : find_place(b, {.matches = is_type(formal.type)});
  while (!place || (parameter.pointer && !place->addressable)) {
    place = formal.space == Space::Global ? add_output(b, formal.type)
                                          : declare_variable(b, formal.type, Uniformity::Item);
  }
  return parameter.pointer && !formal.type.is_array() ? address(*place).text : place->text;
}

std::string call_text(Builder& b, const Helper& helper) {
  std::vector<std::string> arguments;
  arguments.reserve(helper.parameters.size());
  for (const Helper::Parameter& parameter : helper.parameters) arguments.push_back(argument(b, parameter));
  arguments.insert(arguments.end(), helper.resources.begin(), helper.resources.end());
  b.function().most_repeats = std::max(b.function().most_repeats, b.control().repeats * helper.repeats);
  return fill("$($)", {helper.name, join(arguments)});
}

bool callable(Builder& b, const Helper& helper) {
  if (affordable_rounds(b, helper.repeats) < helper.repeats || (helper.collective && b.divergent()))
    return false;
  const bool settled = std::ranges::all_of(
      helper.entry, [&](const Claim& claim) { return b.kernel.phase[claim.array].leads_to(claim.mode); });
  const unsigned barriers = helper.barriers + (settled ? 0 : 1);
  return barriers == 0 || can_synchronise(b, barriers);
}

/// A helper that may be called here, or a new one.
std::optional<Helper> choose_helper(Builder& b, const std::optional<ElementType>& pure_result) {
  std::vector<unsigned> weights;
  weights.reserve(b.kernel.helpers.size() + 1);
  for (const Helper& helper : b.kernel.helpers)
    weights.push_back(helper.pure == pure_result.has_value() && callable(b, helper) ? 2 : 0);
  weights.push_back(b.kernel.helpers.size() < most_helpers && b.functions.size() < 3 && b.budget > 0 &&
                            !b.control().dead && b.control().rarity <= 4
                        ? 1
                        : 0);
  const auto index = b.random.weighted(weights);
  if (!index) return std::nullopt;
  return *index < b.kernel.helpers.size() ? b.kernel.helpers[*index] : write_helper(b, pure_result);
}

bool call_statement(Builder& b) {
  const auto helper = b.pure() ? std::nullopt : choose_helper(b, std::nullopt);
  if (!helper) return false;
  // A barrier for one array may free another, so all are settled before any is claimed.
  for (int pass = 0; pass < 2; ++pass) {
    for (const Claim& claim : helper->entry) acquire(b, claim);
  }
  const std::string call = call_text(b, *helper);
  if (helper->barriers > 0) {
    note_synchronisation(b, helper->barriers);
    if (b.control().nesting == 0) b.function().nested_barriers += helper->nested_barriers;
  }
  for (const Claim& claim : helper->exit) b.kernel.phase[claim.array] = claim.mode;
  if (!helper->result) {
    b.line("$;", {call});
    return true;
  }
  const Place result{.text = b.name("r"), .type = *helper->result, .unread = true, .owned = true};
  b.line("$ = $;", {result.type.declare(result.text), call});
  b.function().places.push_back(result);
  return true;
}

std::optional<Value> call_expression(Builder& b, const Want& want) {
  if (want.most != Uniformity::Item || b.subscripts > 0) return std::nullopt;
  const auto helper = choose_helper(b, want.type);
  if (!helper) return std::nullopt;
  const ElementType type = helper->result->element;
  return Value{call_text(b, *helper), type, b.stored_range(type.scalar)};
}

}  // namespace

void add_helpers(Rules& rules) {
  rules.statements.push_back({"helpers", 16, call_statement});
  rules.operators.push_back({"helpers", 1, call_expression});
}

}  // namespace clobber::gen
