#include "generator/core/program.hpp"

#include <algorithm>

#include "generator/core/flow.hpp"
#include "generator/core/inputs.hpp"
#include "generator/core/operations.hpp"
#include "generator/core/places.hpp"
#include "generator/core/shared.hpp"
#include "generator/litmus/litmus.hpp"

namespace clobber::gen {
namespace {

/// Keeps a launch cheap for the evaluator and for drivers that interpret.
constexpr uint64_t rounds_per_launch = 4096;

std::string choose_options(Builder& b) {
  std::vector<std::string> options;
  if (b.take("opencl-c-2")) {
    const bool third =
        b.features.requested("sub-groups") || !b.device.has_language(200) || b.random.chance(50);
    b.language = third && b.device.has_language(300) ? 300 : 200;
    options.push_back(fill("-cl-std=CL$.0", {b.language / 100}));
  } else if (b.device.version < 120 || b.random.chance(20)) {
    if (b.device.has_language(120)) options.emplace_back("-cl-std=CL1.2");
  }
  if (b.take("opt-disable")) options.emplace_back("-cl-opt-disable");
  if (b.take("debug-info")) options.emplace_back("-g");
  if (b.take("math-options")) options.emplace_back(b.random.pick({"-cl-mad-enable", "-cl-denorms-are-zero"}));
  return join(options, " ");
}

/// The sink is a variable that is stored at the end, or else the output itself.
void start_body(Builder& b) {
  Function& function = b.function();
  const Place output = add_output(b, uint_type);
  if (b.random.chance(25)) {
    function.sink = output;
    function.hand_over = [] { return "return;"; };
    b.kernel.places.push_back(output);
  } else {
    function.sink = declare_variable(b, uint_type, Uniformity::Item);
    function.places.back().owned = false;
    function.hand_over = [&b, output] {
      b.line("$ = $;", {output.text, b.function().sink.text});
      return "return;";
    };
  }
  const unsigned variables =
      b.features.used("large-kernel") ? b.random.between(8, 24) : b.random.between(0, 2);
  for (unsigned n = 0; n < variables; ++n)
    declare_variable(b, b.random.chance(40) ? object_type(b) : b.number_type(), Uniformity::Item);
  if (b.allows("barriers") && b.random.chance(85)) shared_numbers(b);
}

/// Local memory ends with the kernel, so each work-item reads a slot of it.
void absorb_local_arrays(Builder& b) {
  for (size_t i = 0; i < b.kernel.shared.size(); ++i) {
    if (b.kernel.shared[i].space != Space::Local) continue;
    const Mode mode = b.kernel.phase[i];
    const bool readable = mode.kind != Mode::Kind::Mixed && mode.kind != Mode::Kind::Atomic;
    if (!readable && b.divergent()) continue;
    if (!readable) acquire(b, {i, {Mode::Kind::Read}});
    absorb(b, own_slot(b, i, mode.kind == Mode::Kind::Owned ? mode.variant : b.random.below(slot_variants)));
  }
}

void finish_body(Builder& b) {
  absorb_local_arrays(b);
  for (Place& place : b.function().places) {
    if (!place.owned || !place.type.is_integer() || b.kernel.resources.size() > 12) continue;
    if (!b.random.chance(place.type.is_scalar() ? 20 : 70)) continue;
    b.line("$ = $;", {add_output(b, place.type).text, place.text});
    place.owned = false;
  }
  close_scope(b, 0);
  b.function().hand_over();
}

std::string attributes(Builder& b) {
  if (!b.take("kernel-attributes")) return "";
  const Size3& local = b.kernel.shape.local;
  if (b.random.chance(20))
    return fill("__attribute__((vec_type_hint($)))\n", {b.random.pick({"int", "uint", "float"})});
  return fill(
      "__attribute__(($($, $, $)))\n",
      {b.random.chance(80) ? "reqd_work_group_size" : "work_group_size_hint", local[0], local[1], local[2]});
}

/// Later launches may have fewer groups than the first.
void add_launches(Builder& b, const std::string& kernel, const std::vector<Resource>& parameters,
                  Case& test_case) {
  const Shape& shape = b.kernel.shape;
  const unsigned count = shape.items() > 256 || b.features.used("long-loops") ? 2 : 4;
  for (unsigned n = 0; n < count; ++n) {
    Launch launch{
        fill("$ run $", {kernel, n + 1}), kernel, shape.dimensions, {1, 1, 1}, shape.local, shape.offset, {}};
    for (unsigned d = 0; d < shape.dimensions; ++d) {
      const bool fewer = n > 0 && b.random.chance(20);
      launch.global.at(d) =
          shape.local.at(d) * (fewer ? 1 + b.random.below(shape.groups.at(d)) : shape.groups.at(d));
    }
    for (const Resource& parameter : parameters) launch.arguments.push_back(parameter.argument());
    test_case.launches.push_back(std::move(launch));
  }
}

void write_kernel(Builder& b, const std::string& name, unsigned size, Case& test_case) {
  b.kernel = {.shape = draw_shape(b)};
  b.functions = {
      Function{.repeat_limit = std::clamp<uint64_t>(rounds_per_launch / b.kernel.shape.items(), 6, 100)}};
  b.budget = static_cast<int>(size);
  define_indices(b);
  start_body(b);
  while (b.budget > 0) b.statement();
  finish_body(b);

  std::string prologue;
  std::vector<Resource> parameters;
  for (const Resource& resource : b.kernel.resources) {
    if (!mentions(b.function().body, resource.name)) continue;
    if (resource.argument) {
      parameters.push_back(resource);
    } else {
      prologue += "  " + resource.definition + "\n";
    }
  }
  b.random.shuffle(parameters);
  std::vector<std::string> declarations(parameters.size());
  std::ranges::transform(parameters, declarations.begin(), &Resource::declaration);
  b.define("$kernel void $($) {\n$$}",
           {attributes(b), name, join(declarations), prologue, b.function().body});
  add_launches(b, name, parameters, test_case);
}

void state_requirements(Builder& b, Case& test_case) {
  std::vector<std::string>& extensions = test_case.requirements.extensions;
  for (const std::string& name : b.features.used_names()) {
    const std::string_view needs = feature_table.at(feature_index(name)).needs;
    if (!needs.starts_with("cl_")) continue;
    extensions.emplace_back(needs);
    test_case.source += fill("#pragma OPENCL EXTENSION $ : enable\n", {needs});
  }
  test_case.requirements.images = b.features.used("images");
}

void write_random_kernels(Builder& b, unsigned size, Case& test_case) {
  if (size == 0) size = b.take("large-kernel") ? b.random.between(40, 90) : b.random.between(5, 20);
  if (b.features.requested("large-kernel")) b.take("large-kernel");
  if (b.take("several-kernels")) {
    size = (size + 1) / 2;
    write_kernel(b, "first", size, test_case);
  }
  write_kernel(b, "k", size, test_case);
}

}  // namespace

Case write_program(Builder& b, unsigned size) {
  Case test_case;
  test_case.build_options = choose_options(b);
  if (!write_litmus_kernels(b, test_case)) write_random_kernels(b, size, test_case);
  state_requirements(b, test_case);
  test_case.source += b.program;
  return test_case;
}

}  // namespace clobber::gen
