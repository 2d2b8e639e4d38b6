#include <algorithm>

#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

bool is_object(const Type& type) { return !type.is_array(); }

std::optional<Place> find_target(Builder& b, const std::function<bool(const Type&)>& matches) {
  auto writable =
      b.random.chance(75)
          ? find_place(b,
                       {.access = Access::Write, .matches = matches, .accepts = varies, .addressable = true})
          : std::nullopt;
  if (writable) return writable;
  auto readable = find_place(b, {.matches = matches, .addressable = true});
  if (readable) readable->access = Access::Read;
  return readable;
}

/// Another object that one pointer may stand for, in `space` unless that is Generic.
Place alternative(Builder& b, const Place& first, Space space) {
  const auto compatible = [&](const Place& place) {
    const bool same_space = space == Space::Generic ? place.space != Space::Constant : place.space == space;
    return same_space && place.text != first.text && (first.access == Access::Read || varies(place));
  };
  const auto found = find_place(
      b,
      {.access = first.access, .matches = is_type(first.type), .accepts = compatible, .addressable = true});
  if (found) return *found;
  if (space != Space::Private && space != Space::Generic) return first;
  const Place fresh = declare_variable(b, first.type, Uniformity::Item);
  return fresh.addressable ? fresh : first;
}

/// What a pointer called `name` leads to, if it may point to any of `targets`.
Place pointee(Builder& b, const std::string& name, const std::vector<Place>& targets, Space space) {
  Place place{.text = "*" + name,
              .type = targets.front().type,
              .space = space,
              .access = targets.front().access,
              .binding = Binding::Prefix,
              .unread = true};
  for (const Place& target : targets) {
    place.claims.insert(place.claims.end(), target.claims.begin(), target.claims.end());
    if (target.range)
      place.range = hull(place.range.value_or(b.stored_range(place.type.element.scalar)), *target.range);
  }
  return place;
}

/// Reads or changes something through a new pointer, so that the pointer matters.
void go_through(Builder& b, const Place& place) {
  const Place part = descend(b, place, {.access = place.access});
  if (place.access == Access::Read) return absorb(b, read(b, part));
  update(b, part, b.expression(part.type.element));
}

Space pointer_space(Builder& b, const Place& target) {
  return target.space != Space::Constant && b.take("generic-pointers", 70) ? Space::Generic : target.space;
}

bool declare_pointer(Builder& b) {
  const auto target =
      find_target(b, b.random.chance(30) ? &Type::is_number : std::function<bool(const Type&)>(is_object));
  if (!target) return false;
  const Space space = pointer_space(b, *target);
  const std::string type = b.pointer_type(target->type, space, target->access);
  const std::string name = b.name("p");
  std::vector<Place> targets{*target};
  if (b.take("pointer-choice", 65)) {
    targets.push_back(alternative(b, *target, space));
    const std::string cast = space == Space::Generic ? "(" + type + ")" : "";
    b.line("$$ = $ ? $$ : $$;", {type, name, condition(b, Uniformity::Item), cast, address(targets[0]), cast,
                                 address(targets[1])});
  } else {
    b.line("$$ = $;", {type, name, address(*target)});
  }
  const Place place = pointee(b, name, targets, space);
  b.function().places.push_back(place);
  if (b.random.chance(85)) go_through(b, place);
  return true;
}

/// Null, or from the generic address space back to a named one, which gives null if it was another.
bool maybe_null(Builder& b) {
  if (!can_nest(b) || !b.allows("conditionals")) return false;
  const auto target = find_target(b, is_object);
  if (!target) return false;
  const std::string name = b.name("p");
  Space space = target->space;
  std::vector<Place> targets{*target};
  if (space < Space::Constant && b.take("generic-pointers", 70)) {
    targets.push_back(alternative(b, *target, space));
    const std::string cast = "(" + b.pointer_type(target->type, Space::Generic, target->access) + ")";
    b.line("$$ = to_$($ ? $$ : $$);",
           {b.pointer_type(target->type, space, target->access), name, name_of(space),
            condition(b, Uniformity::Item), cast, address(targets[0]), cast, address(targets[1])});
  } else {
    b.line("$$ = $ ? $ : 0;", {b.pointer_type(target->type, space, target->access), name,
                               condition(b, Uniformity::Item), address(*target)});
  }
  b.features.use("conditionals");
  branch(b, {b.random.chance(50) ? name : name + " != 0"},
         [&] { go_through(b, pointee(b, name, targets, space)); });
  return true;
}

bool pointer_array(Builder& b) {
  const auto target = find_target(b, is_object);
  if (!target) return false;
  const Space space = pointer_space(b, *target);
  std::vector<Place> targets{*target};
  std::vector<std::string> addresses{address(*target).text};
  for (unsigned n = b.random.between(1, 2); n > 0; --n) {
    targets.push_back(alternative(b, *target, space));
    addresses.push_back(address(targets.back()).text);
  }
  const std::string name = b.name("p");
  b.line("$$[$] = {$};",
         {b.pointer_type(target->type, space, target->access), name, targets.size(), join(addresses)});
  go_through(b, pointee(b, fill("$[@]", {name, bounded(b, up_to(targets.size() - 1))}), targets, space));
  return true;
}

bool pointer_walk(Builder& b) {
  const auto short_row = [&](const Type& type) {
    return type.is_array() && !type.item().is_array() &&
           affordable_rounds(b, type.extents.front()) == type.extents.front();
  };
  if (!can_nest(b)) return false;
  const auto array = find_target(b, short_row);
  if (!array) return false;
  const unsigned count = array->type.extents.front();
  const Place first = subscript(*array, 0);
  const Space space = pointer_space(b, first);
  const std::string type = b.pointer_type(first.type, space, first.access);
  const std::string name = b.name("p");
  // The bounds are computed once, since the body may change what the array's subscripts read.
  const std::string start = b.name("p");
  b.line("$$ = $;", {type, start, array->text});
  if (b.random.chance(70)) {
    b.line("for ($$ = $; $ $ $ + $; $++) {",
           {type, name, start, name, b.random.pick({"<", "!="}), start, count, name});
  } else {
    b.line("for ($$ = $ + $; $ - $ > 0;) {", {type, name, start, count, name, start});
    b.line("  --$;", {name});
  }
  loop_body(b, {.rounds = count}, [&] { go_through(b, pointee(b, name, {first}, space)); });
  b.line("}");
  return true;
}

/// Any bytes make an unsigned integer, and one that is no 3-vector has no padding.
bool byte_access(Builder& b) {
  const auto dense = [](const Type& type) {
    return type.record == nullptr && is_unsigned(type.element.scalar) && type.element.lanes != 3 &&
           type.size() <= 256;
  };
  const auto target = b.allows("narrow-integers") ? find_target(b, dense) : std::nullopt;
  if (!target) return false;
  const Type byte({Scalar::UChar});
  const std::string name = b.name("bytes");
  const std::string type = b.pointer_type(byte, target->space, target->access);
  b.line("$$ = ($)$;", {type, name, type, target->type.is_array() ? target->text : address(*target).text});
  Place bytes{.text = name,
              .type = byte.array_of(target->type.size()),
              .space = target->space,
              .access = target->access,
              .claims = target->claims};
  go_through(b, subscript(bytes, bounded(b, up_to(target->type.size() - 1))));
  return true;
}

}  // namespace

void add_pointers(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"pointers", 8, declare_pointer},
                                                   {"pointer-choice", 2, maybe_null},
                                                   {"pointer-arrays", 4, pointer_array},
                                                   {"pointer-walks", 5, pointer_walk},
                                                   {"byte-access", 4, byte_access}});
}

}  // namespace clobber::gen
