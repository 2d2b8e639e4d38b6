#include "reducer/pass.hpp"

#include <array>

namespace clobber {

// Each is defined in passes/, in the file of its name.
namespace passes {
Propose launches, shapes, buffers, options, dead_code, unexecuted, slice, statements, unused, effects,
    control_flow, operands, constants, initialisers, variables, assignments, merge, calls, parameters, fields,
    flatten, types, qualifiers, formats, punctuation, lines, brackets, tokens;
}

namespace {

constexpr size_t launch_pass_count = 2;
constexpr auto table = std::to_array<Pass>({
    {"launches", passes::launches, 0, 0.05},
    {"shapes", passes::shapes, 0, 0.3},
    {"buffers", passes::buffers, 0, 0.4},
    {"options", passes::options, 0, 0.5},
    {"dead code", passes::dead_code, 0.03, 0.005},
    {"unexecuted code", passes::unexecuted, 0.8, 0.05},
    {"slice", passes::slice, 0.2, 0.08},
    {"statements", passes::statements, 1, 0.03},
    {"unused declarations", passes::unused, 0.3, 0.01},
    {"effects", passes::effects, 1, 0.05},
    {"control flow", passes::control_flow, 1, 0.1},
    {"operands", passes::operands, 1, 0.05},
    {"constants", passes::constants, 1, 0.1},
    {"initialisers", passes::initialisers, 0.5, 0.03},
    {"variables", passes::variables, 0.15, 0.03},
    {"assignments", passes::assignments, 0.2, 0.1},
    {"merge variables", passes::merge, 0.5, 0.3},
    {"inline calls", passes::calls, 0.1, 0.1},
    {"parameters", passes::parameters, 0.05, 0.02},
    {"fields", passes::fields, 0.1, 0.05},
    {"flatten", passes::flatten, 0.3, 0.2},
    {"types", passes::types, 0.3, 0.15},
    {"qualifiers", passes::qualifiers, 0.3, 0.1},
    {"formats", passes::formats, 0.3, 0.1},
    {"punctuation", passes::punctuation, 0, 0.0002},
    {"lines", passes::lines, 1, 0.05},
    {"brackets", passes::brackets, 1, 0.1},
    {"tokens", passes::tokens, 1, 0.2},
});

}  // namespace

std::span<const Pass> all_passes() { return table; }
std::span<const Pass> launch_passes() { return all_passes().first(launch_pass_count); }

}  // namespace clobber
